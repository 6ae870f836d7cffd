#include "topdown/model.hpp"

#include "topdown/game.hpp"
#include "topdown/goal.hpp"

namespace strafeopt::topdown {
namespace {

static_assert(Model<TopDown>);

std::shared_ptr<const TravelField> way_to(const Box& goal, const Scenario& scenario) {
  Box area = goal.including(scenario.start.player.position);
  for (const Box& wall : scenario.walls) area = area.including(wall.min).including(wall.max);
  area = area.grown({2 * kTile, 2 * kTile, 0});
  const double spacing = TravelField::spacing_for(area, 4);
  const auto end = [&](const Vec3& p) {
    return goal.distance(p) <= spacing ? goal.distance(p) : TravelField::kNever;
  };
  const auto leg = [&](const Vec3& from, const Vec3& to) {
    const auto near = [&](const Box& wall) { return wall.distance(from) < kHalfTile - 1; };
    return std::any_of(scenario.walls.begin(), scenario.walls.end(), near) ? TravelField::kNever
                                                                           : length(to - from);
  };
  return std::make_shared<TravelField>(area, spacing, end, leg);
}

}  // namespace

TopDown::TopDown(const Scenario& scenario) : scenario_(&scenario), start_(scenario.start) {
  if (scenario.reach) way_ = way_to(*scenario.reach, scenario);
}

TopDown TopDown::starting_from(const State& state) const {
  TopDown later = *this;
  later.start_ = state;
  return later;
}

Pace TopDown::pace() const {
  const int most = scenario_->max_frames - start_.frame;
  const double expected = std::min(1.0 * most, 30 + 1.3 * kFramesPerSecond * seconds_left(start_));
  return {.hold = 8,
          .max_frames = most,
          .expected_frames = static_cast<int>(expected),
          .cost_unit = 1,
          .frame_work = 14 + 9.0 * static_cast<double>(scenario_->crate_count)};
}

void TopDown::controls(const State& /*state*/, int /*frames*/, std::vector<Control>& controls) const {
  // Opposite keys glide: they give no force, and turn both kinds of damping off.
  controls.insert(controls.end(), {kRight, kLeft, kUp, kDown, kRight | kUp, kRight | kDown, kLeft | kUp,
                                   kLeft | kDown, 0, kLeft | kRight});
}

Snapshot TopDown::stepped(const State& state, Keys keys) const {
  // Box2D moves no body by more than two tiles in a frame, and one within the speed limit by far less.
  const double margin = kTile + std::min(2 * kTile, scenario_->rules.max_speed / kFramesPerSecond);
  std::vector<Box> walls;
  for (const Box& wall : scenario_->walls) {
    const auto near = [&](const Motion& body) { return wall.distance(body.position) < margin; };
    if (near(state.player) ||
        std::any_of(state.crates.begin(), state.crates.begin() + scenario_->crate_count, near)) {
      walls.push_back(wall);
    }
  }
  Game game(*scenario_, state, walls);
  game.step(keys);
  return game.snapshot();
}

Outcome TopDown::advance(State& state, Control keys, int frames) const {
  for (int frame = 1; frame <= frames; ++frame) {
    const State before = state;
    state = stepped(before, keys);
    if (const auto score = arrival(*scenario_, before, state)) {
      return {Status::finished, frame, *score - start_.frame};
    }
  }
  return {Status::running, frames, state.frame - start_.frame + kFramesPerSecond * seconds_left(state)};
}

// Accelerating from the speed that the player has towards `aim`.
double TopDown::seconds_to_run(const Motion& player, const Vec3& aim, double distance) const {
  const double top = scenario_->rules.max_speed;
  const double gain = scenario_->rules.force / scenario_->rules.player_mass;
  const double speed = std::min(top, dot(player.velocity, unit(aim - player.position)));
  const double last = std::sqrt(speed * speed + 2 * gain * distance);
  if (last <= top) return (last - speed) / gain;
  return distance / top + (top - speed) * (top - speed) / (2 * gain * top);
}

double TopDown::seconds_to_deliver(const State& state) const {
  // About what a crate makes under a steady push.
  constexpr double kCrateSpeed = 8;
  double pushing = 0;
  std::optional<double> approach;
  for (const auto& [index, square] : scenario_->deliveries) {
    const Motion& crate = state.crates[index];
    const Vec3 rest = resting_place(scenario_->rules, crate);
    const double distance = (square.distance(crate.position) + 3 * square.distance(rest)) / 4;
    if (distance == 0) continue;
    pushing += distance / kCrateSpeed;
    const Vec3 way = square.centre() - crate.position;
    const Vec3 along = unit(std::abs(way.x) >= std::abs(way.y) ? Vec3{way.x, 0, 0} : Vec3{0, way.y, 0});
    const Vec3 behind = crate.position - along * kTile;
    const double run = seconds_to_run(state.player, crate.position, length(behind - state.player.position));
    approach = std::min(run, approach.value_or(run));
  }
  return pushing + approach.value_or(0);
}

double TopDown::seconds_left(const State& state) const {
  double seconds = seconds_to_deliver(state);
  if (way_) {
    const Vec3 position = state.player.position;
    const double round_walls = way_->at(position);
    const double straight = scenario_->reach->distance(position);
    const bool follows_way = round_walls < TravelField::kNever && straight > kTile;
    const Vec3 aim = follows_way ? way_->ahead(position, 12) : scenario_->reach->nearest(position);
    seconds += seconds_to_run(state.player, aim,
                              round_walls < TravelField::kNever ? std::max(round_walls, straight) : straight);
  }
  return seconds;
}

Place TopDown::place(const State& state) const {
  Vec3 crates;
  for (std::size_t i = 0; i < scenario_->crate_count; ++i) {
    crates = crates + resting_place(scenario_->rules, state.crates[i]);
  }
  const Vec3f shift = r(crates * 0.5);
  const auto& [position, velocity] = state.player;
  return {{position.x / 8, position.y / 8, velocity.x / 24, velocity.y / 24, shift.x, shift.y}};
}

Keys TopDown::vary(Control keys, Random random) const { return keys ^ 1U << random.below(4); }

}  // namespace strafeopt::topdown
