#include "goldsrc/theory/bounds/bound.hpp"

#include <utility>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/theory/bounds/detour.hpp"
#include "goldsrc/theory/bounds/ramp_reach.hpp"
#include "goldsrc/theory/bounds/survey.hpp"
#include "goldsrc/theory/pushes.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kLongestBoundedRun = 1'000'000;
constexpr double kFrameRounding = 1e-6;
// Stands in for any greater distance, and keeps a box's arithmetic finite.
constexpr double kBeyondAnyWorld = 1e12;

frame::Rules rules_of(const Settings& settings, double tau) {
  const double swim_speed = 0.8 * settings.speed_limit();
  return {.tau = tau,
          .gravity = settings.gravity,
          .max_velocity = settings.max_velocity,
          .air = air_push(settings, tau, settings.speed_limit()),
          .ground = ground_push(settings, tau, settings.speed_limit()),
          .swim = ground_push(settings, tau, swim_speed),
          .stop_speed = settings.stop_speed,
          .friction_loss = settings.friction * std::min(1.0, settings.edge_friction) * tau,
          .jump_speed = settings.rules().jump_speed(),
          // Two keys at 200, counted once along the ladder and once up it, and 200 more off its foot.
          .ladder_speed = 601,
          .water_jump_across = 50,
          .water_jump_up = 225,
          // A step (one more in water), a duck, and three snaps to the ground.
          .free_height = settings.step_size + 1 + 18 + 3 * 2,
          .rounding = kFrameRounding};
}

bool is_plain_start(const Scenario& scenario) {
  const Player& start = scenario.start;
  const Settings& settings = scenario.settings;
  return !settings.long_jump && settings.friction >= 0 && settings.edge_friction >= 0 &&
         start.gravity_scale == 1 && start.friction_scale == 1 && start.base_velocity == Vec3f{} &&
         start.water_jump_timer == 0;
}

// The envelope of a scenario, which meets each part of the world only once a run could have come that far.
class Frontier {
 public:
  explicit Frontier(const Scenario& scenario)
      : scenario_(scenario),
        split_(split_frame(scenario.frame_ms)),
        rules_(rules_of(scenario.settings, split_.tau)),
        envelope_(scenario.start.position, scenario.start.velocity) {}

  const frame::Envelope& envelope() const { return envelope_; }
  bool near_water() const { return near_.terrain.water; }

  // The most horizontal speed now, which is less than the envelope's if one ramp is all that was within
  // reach.
  double speed_after(int frames) const {
    const auto on_ramp = most_speed_on_lone_ramp(scenario_, rules_of(scenario_.settings, split_.tau),
                                                 first_normal_, frames * split_.parts);
    return std::min(envelope_.speed, on_ramp.value_or(kUnlimited));
  }

  // False once the proof fails.
  bool advance() {
    for (int part = 0; part < split_.parts; ++part) {
      look_ahead();
      if (near_.lawless || near_.normal_excess > 1e-3) return false;
      rules_.rounding = kFrameRounding + 4 * near_.normal_excess;
      envelope_.advance(rules_, near_.terrain);
    }
    return envelope_.full_speed < kBeyondAnyWorld;
  }

 private:
  void look_ahead() {
    survey_next_frame();
    // Frames that take no time can repeat a change of height without end.
    if (scenario_.zero_ms && (near_.terrain.floor || near_.terrain.water)) {
      envelope_.height = {-kBeyondAnyWorld, kBeyondAnyWorld};
      survey_next_frame();
    }
  }

  void survey_next_frame() {
    frame::Envelope worst = envelope_;
    worst.advance(rules_, {true, true, true, true, true, true});
    const Vec3 start = scenario_.start.position;
    // Friction feels for an edge and water for a ledge, but neither can add speed.
    const double radius = std::min(worst.distance, kBeyondAnyWorld) + 1;
    const Box box{{start.x - radius, start.y - radius, std::max(worst.height.low, -kBeyondAnyWorld) - 1},
                  {start.x + radius, start.y + radius, std::min(worst.height.high, kBeyondAnyWorld) + 1}};
    if (surveyed_ && surveyed_->contains(box.min) && surveyed_->contains(box.max)) return;
    surveyed_ = box.grown((box.max - box.min) * 0.02);
    near_ = survey(scenario_.scene(), *surveyed_);
    if (first_normal_ == Vec3{}) first_normal_ = near_.normal;
  }

  const Scenario& scenario_;
  FrameSplit split_;
  frame::Rules rules_;
  frame::Envelope envelope_;
  std::optional<Box> surveyed_;
  Survey near_;
  // Of the first face to come within reach.
  Vec3 first_normal_;
};

// The most that `sign` times the objective can be.
double most_value(const Scenario& scenario, const frame::Envelope& e, double sign) {
  const Objective& objective = *scenario.goal.objective;
  const Vec3 along = objective.direction * sign;
  switch (objective.kind) {
    case Objective::Kind::speed:
      return sign > 0 ? e.speed : 0;
    case Objective::Kind::height:
      return e.height.most(sign);
    case Objective::Kind::energy:
      return (sign > 0 ? e.full_speed * e.full_speed / 2 : 0) +
             e.height.most(sign * scenario.settings.gravity);
    case Objective::Kind::position:
      return dot(horizontal(scenario.start.position), along) + horizontal_length(along) * e.distance +
             e.height.most(along.z);
    case Objective::Kind::velocity:
      return std::min(e.full_speed, horizontal_length(along) * e.speed + e.vertical_speed.most(along.z));
    case Objective::Kind::jump_distance:
      break;
  }
  return kUnlimited;
}

std::optional<double> bound_on_value(const Scenario& scenario) {
  const Objective& objective = *scenario.goal.objective;
  if (scenario.goal.measures_jump()) return std::nullopt;
  // A last frame of 0 ms can still jump or duck, which leaves only the horizontal speed bounded.
  if (scenario.zero_ms && objective.kind != Objective::Kind::speed) return std::nullopt;
  const double sign = objective.minimize ? -1 : 1;
  Frontier frontier(scenario);
  double most_so_far = most_value(scenario, frontier.envelope(), sign);
  double most = most_so_far;
  for (int frame = 0; frame < objective.frames + (scenario.zero_ms ? 1 : 0); ++frame) {
    if (!frontier.advance()) return std::nullopt;
    most = most_value(scenario, frontier.envelope(), sign);
    most_so_far = std::max(most_so_far, most);
  }
  if (objective.kind == Objective::Kind::speed && sign > 0) most = frontier.speed_after(objective.frames);
  // Adding zero turns -0 into 0.
  return sign * (scenario.zero_ms ? most_so_far : most) + 0.0;
}

double horizontal_gap(const Box& a, const Box& b) {
  const auto gap = [&](int axis) {
    return std::max({0.0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]});
  };
  return horizontal_length({gap(0), gap(1), 0});
}

double shortest_way(const Scenario& scenario) {
  const Box start{scenario.start.position, scenario.start.position};
  double way = 0;
  Box from = start;
  for (const Box& waypoint : scenario.goal.waypoints)
    way += horizontal_gap(std::exchange(from, waypoint), waypoint);
  return std::max(way + horizontal_gap(from, *scenario.goal.reach),
                  horizontal_gap(start, *scenario.goal.reach));
}

// The share of a frame that passes before a value, going from `before` to `after`, is at least `need`.
double share_until(double before, double after, double need) {
  return before >= need ? 0 : after >= need ? (need - before) / (after - before) : kUnlimited;
}

std::optional<double> bound_on_frames(const Scenario& scenario) {
  const Box& goal = *scenario.goal.reach;
  const double way = shortest_way(scenario);
  Frontier frontier(scenario);
  for (int frame = 0; frame < kLongestBoundedRun; ++frame) {
    const frame::Envelope before = frontier.envelope();
    if (!frontier.advance()) return std::nullopt;
    const frame::Envelope& after = frontier.envelope();
    const double share = std::max({share_until(before.distance, after.distance, way),
                                   share_until(before.height.high, after.height.high, goal.min.z),
                                   share_until(-before.height.low, -after.height.low, -goal.max.z)});
    if (share > 1) continue;
    // A waypoint may be met after the goal's box is entered, and a frame of 0 ms may come first.
    const bool whole_frames = !scenario.goal.waypoints.empty() || scenario.zero_ms;
    return frame + (whole_frames ? 0 : share);
  }
  return std::nullopt;
}

// The frames that the way round the walls takes, or those until the proof of that fails.
double frames_round_walls(const Scenario& scenario) {
  const double way = shortest_detour(*scenario.world, scenario.start.position, *scenario.goal.reach);
  if (way == 0) return 0;
  Frontier frontier(scenario);
  for (int frame = 0; frame < kLongestBoundedRun; ++frame) {
    // A swimmer's move is not traced along its length, and can cut through a wall.
    if (!frontier.advance() || frontier.near_water()) return frame;
    // The fraction of the last frame is left out: its straight path may cut a corner.
    if (frontier.envelope().distance >= way) return frame;
  }
  return kLongestBoundedRun;
}

}  // namespace

std::optional<double> proved_bound(const Scenario& scenario) {
  // The proof takes the world to hold still until the player comes near something that reacts.
  const bool is_still = is_at_rest(without_bystanders(*scenario.world, scenario.start_world));
  if (!(scenario.goal.reach || scenario.goal.objective) || !is_plain_start(scenario) || !is_still)
    return std::nullopt;
  if (scenario.goal.objective) return bound_on_value(scenario);
  const auto straight = bound_on_frames(scenario);
  return straight ? std::optional(std::max(*straight, frames_round_walls(scenario))) : std::nullopt;
}

}  // namespace strafeopt::goldsrc
