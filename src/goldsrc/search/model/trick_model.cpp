#include "goldsrc/search/model/trick_model.hpp"

#include <bit>

#include "goldsrc/game/movement/duck.hpp"
#include "goldsrc/search/model/menu.hpp"

namespace strafeopt::goldsrc {
namespace {

// What the legs may do in each part of a measured jump.
std::vector<Control::Legs> legs_for_jump(JumpKind kind, const SearchState& state) {
  using enum Control::Legs;
  const JumpLog& log = state.progress.jump;
  const bool falls = state.player.velocity.z < 0;
  if (log.take_offs == take_offs_in(kind)) return falls ? std::vector{stand, duck} : std::vector{stand};
  if (log.take_offs > 0) return falls ? std::vector{jump, stand, duck_jump} : std::vector{jump};
  if (log.phase == JumpLog::Phase::starting || state.player.ducking) return {stand};
  return {stand, kind == JumpKind::count_jump ? ducktap : jump};
}

double seconds_to_fall(double rise, double height, double gravity) {
  return (rise + std::sqrt(std::max(0.0, rise * rise + 2 * gravity * height))) / gravity;
}

}  // namespace

TrickModel::TrickModel(const Scenario& scenario, double urge)
    : transition_(std::make_shared<Transition>(scenario)),
      estimator_(transition_->scenario, transition_->sprint, Optimism::bold),
      urge_(urge) {}

void TrickModel::controls(const State& state, int frames, std::vector<Control>& out) const {
  const Goal& goal = transition_->scenario.goal;
  if (!goal.measures_jump()) return list_controls(*transition_, estimator_, state, frames, false, out);
  std::vector<Control> steering;
  list_controls(*transition_, estimator_, state, frames, true, steering);
  for (const Control::Legs legs : legs_for_jump(goal.objective->jump, state)) {
    for (Control control : steering) {
      if (control.legs != steering.front().legs) continue;
      control.legs = legs;
      out.push_back(control);
    }
  }
}

Outcome TrickModel::advance(State& state, const Control& control, int frames) const {
  const Scenario& scenario = transition_->scenario;
  Outcome outcome;
  Vec3 before;
  while (outcome.frames < frames && outcome.status == Status::running) {
    before = state.player.position;
    transition_->step_frame(state, control, outcome);
  }
  const bool jumps = scenario.goal.measures_jump();
  if (outcome.status == Status::running) {
    outcome.cost = (jumps ? -expected_distance(state) : estimator_.estimate(state)) +
                   urge_ * pace().cost_unit * tricks_to_go(state, control);
  } else if (outcome.status == Status::finished && jumps) {
    outcome.cost = -score_of(scenario.goal, scenario.settings, state.progress, before, state.player);
  }
  return outcome;
}

Place TrickModel::place(const State& state) const {
  const Scenario& scenario = transition_->scenario;
  Place place = place_of(scenario, state);
  const std::uint64_t done = state.progress.techniques.used & scenario.goal.required;
  place.tag ^= static_cast<std::uint32_t>(scramble(done << 8U | state.progress.jump.take_offs));
  return place;
}

Control TrickModel::vary(Control control, Random random) const { return vary_control(control, random); }

// A player who is on course for an edgebug has had to slow down for it, and must not lose out for that.
double TrickModel::tricks_to_go(const State& state, const Control& control) const {
  const Goal& goal = transition_->scenario.goal;
  const TechniqueSet wanted = goal.required | (wants_edgebug(goal) ? bit_of(Technique::edgebug) : 0);
  const TechniqueSet missing = wanted & ~TechniqueSet{state.progress.techniques.used};
  const double count = std::popcount(missing);
  if (control.steer != Control::Steer::edgebug || (missing & bit_of(Technique::edgebug)) == 0) return count;
  const auto aim = transition_->driver.edge_aim(transition_->scenario.scene(), state.player, control);
  if (!aim) return count;
  const double speed = horizontal_length(state.player.velocity);
  const double seconds = aim->frames * transition_->driver.rules().tau;
  const Sprint& sprint = transition_->sprint;
  const bool is_in_reach = aim->speed * aim->speed < speed * speed + sprint.air_gain * seconds / 3 + speed &&
                           aim->speed > speed - sprint.brake_rate * seconds / 2;
  return is_in_reach ? count - 0.9 : count;
}

// Were the player to take off at once, as often as is still needed, and strafe straight on.
double TrickModel::expected_distance(const State& state) const {
  const Scenario& scenario = transition_->scenario;
  const Objective& objective = *scenario.goal.objective;
  const Sprint& sprint = transition_->sprint;
  const Player& player = state.player;
  const JumpLog& log = state.progress.jump;
  const double gravity = std::max(1.0, scenario.settings.gravity * player.gravity_scale);
  const bool flies = log.phase == JumpLog::Phase::in_air;
  const double height = flies ? player.position.z - half_height(player.hull()) - log.take_off.z : 0;
  const auto sped_up = [&](double speed, double seconds) {
    return std::sqrt(speed * speed + sprint.air_gain * seconds);
  };
  const auto covered = [&](double speed, double seconds) {
    return (speed + 4 * sped_up(speed, seconds / 2) + sped_up(speed, seconds)) / 6 * seconds;
  };
  double speed = horizontal_length(player.velocity);
  const int to_come = take_offs_in(objective.jump) - log.take_offs;
  if (to_come == 0) {
    const double left = seconds_to_fall(player.velocity.z, height + (player.ducked ? 0 : kDuckLift), gravity);
    const Vec3 ahead = player.velocity * (covered(speed, left) / std::max(speed, 1.0));
    return kPlayerWidth + horizontal_length(player.position + ahead - log.take_off);
  }

  const double hop = objective.jump == JumpKind::count_jump ? seconds_to_fall(0, kDuckLift, gravity)
                                                            : seconds_to_fall(sprint.jump_speed, 0, gravity);
  const double lead = to_come > 1 ? hop : flies ? seconds_to_fall(player.velocity.z, height, gravity) : 0;
  // Speed over the cap is worse than none: the jump is slowed for it.
  const double cap = scenario.settings.bhop_cap ? scenario.settings.cap_speed() : kUnlimited;
  speed = speed > cap && log.take_offs > 0 ? 2 * cap - speed - 1 : std::min(cap, sped_up(speed, lead));
  const double tired =
      player.stamina > 1000 * lead ||
              (objective.jump == JumpKind::bunnyhop && scenario.settings.jump_stamina() > 0)
          ? tired_share(std::max(
                0.0, (to_come > 1 ? scenario.settings.jump_stamina() : player.stamina) - 1000 * lead))
          : 1;
  const double flight = seconds_to_fall(sprint.jump_speed * tired, kDuckLift, gravity);
  const double left = (objective.frames - state.progress.frame) * scenario.frame_ms / 1000.0;
  return kPlayerWidth + covered(speed, flight) - 1000 * std::max(0.0, lead + flight - left);
}

}  // namespace strafeopt::goldsrc
