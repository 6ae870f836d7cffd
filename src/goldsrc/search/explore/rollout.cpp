#include "goldsrc/search/explore/rollout.hpp"

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "goldsrc/search/explore/errands.hpp"
#include "goldsrc/search/steering/use_key.hpp"

namespace strafeopt::goldsrc {

Rollout::Rollout(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms,
                 SearchState& state, const Maneuver& move, std::shared_ptr<WorldForecast> forecast)
    : transition_(transition),
      scenario_(transition.scenario),
      rules_(rules),
      state_(state),
      player_(state.player),
      move_(move),
      world_(*scenario_.world, transition.stepper, rules, state.world, std::move(forecast)),
      steering_(transition, rules, move, player_),
      first_medium_(medium_of(player_)),
      first_waypoint_(state.progress.waypoint),
      has_flown_(first_medium_ == Medium::air) {
  if (const auto& goal = scenario_.goal.entity; goal && goal->kind != EntityGoal::Kind::touch) {
    const bool is_free = goal->kind == EntityGoal::Kind::timer && state.progress.timer_start == 0;
    const bool is_last = state.progress.waypoint == std::ssize(scenario_.goal.waypoints);
    if (is_free || is_last)
      watch(is_free ? goal->start.slots : goal->finish.slots, is_free ? move.press_frame : 0);
  }
  if (move.press_frame != UINT16_MAX) {
    watch(mechanisms.buttons, move.press_frame);
    watch(mechanisms.breakables, move.press_frame);
  }
}

// A record's run finds the course as the map made it.
bool Rollout::is_too_early(Slot slot) const {
  const Goal& goal = scenario_.goal;
  return slot != kNoEntity && goal.is_timed() && state_.progress.timer_start == 0 &&
         !goal.entity->start.has(slot) && !goal.entity->on_way_to_start.has(slot);
}

// It turns only while the key is held.
bool Rollout::is_wheel(Slot slot) const {
  return slot != kNoEntity && scenario_.world->level->entities[slot].kind == EntityKind::wheel &&
         !scenario_.goal.level.empty();
}

void Rollout::watch(std::span<const Slot> buttons, int first_frame) {
  const double range =
      kUseReach + (length(player_.velocity) + 500) * move_.frames * scenario_.frame_ms * 0.001;
  for (const Slot slot : buttons) {
    if (is_too_early(slot)) continue;
    const EntityState& button = placed_in(*scenario_.world->level, state_.world, slot);
    if (Box{button.box.min, button.box.max}.distance(player_.position) < range)
      buttons_.push_back({slot, first_frame});
  }
}

Command Rollout::step() {
  const bool is_on_errand = has_errand(move_, player_);
  if (is_on_errand) world_.now();
  Command command = steering_.next(state_, world_);
  if (is_on_errand) run_errand(scenario_, state_, move_, outcome_.frames, command);
  const bool presses = !buttons_.empty() && move_.errand != Maneuver::Errand::drive && press(command);
  const Player before = player_;
  const Events& events = events_ = is_on_errand || transition_.hand_driver
                                       ? world_.step_fully(player_, command)
                                       : world_.step(player_, command);
  outcome_.frames += command.msec <= scenario_.frame_ms ? 1 : command.msec / scenario_.frame_ms;
  state_.pass_time(command.msec);
  if (events.has(kHitWall | kHitRamp)) state_.touch(events.contact, 0);
  const bool is_beyond_limits =
      transition_.hand_driver && !transition_.follow_by_hand(state_, before, command, events);
  const Verdict verdict =
      is_beyond_limits ? Verdict::foul : judge(scenario_.goal, state_.progress, player_, events);
  if (verdict == Verdict::running && !is_too_early(events.pressed) && !is_too_early(events.broken)) {
    // A pane is broken in passing.
    const bool is_done = presses && ((command.buttons & kUse) != 0 || move_.kind == Maneuver::Kind::rest);
    conclude_frame(events, is_done && !is_wheel(events.pressed));
    return command;
  }
  is_over_ = true;
  world_.now();
  outcome_.status = verdict == Verdict::reached ? Status::finished : Status::dead;
  if (verdict == Verdict::reached) outcome_.cost = final_cost(before.position, command);
  return command;
}

int Rollout::plain_frames() {
  if (is_far_below_target() || steering_.has_crashed(player_) || has_errand(move_, player_)) return 0;
  int end = move_.frames;
  for (const Button& button : buttons_) {
    if (button.first_frame > outcome_.frames) end = std::min(end, button.first_frame);
  }
  return std::min(end - outcome_.frames, steering_.plain_frames(player_));
}

// A press is judged from where the frame is expected to end, with more slack for one who ducks.
double Rollout::press_reach() const {
  return kUseReach + (player_.ducked || player_.ducking ? 21 : 5) +
         (length(player_.velocity) + 1000) * rules_.tau;
}

bool Rollout::needs_ground(Slot button) const {
  const auto& goal = scenario_.goal.entity;
  return goal && goal->is_strict && state_.progress.timer_start == 0 && goal->start.has(button) &&
         !transition_.hand_driver;
}

void Rollout::pass_frames(int count) {
  world_.skip(count);
  events_.flags = 0;
  outcome_.frames += count;
  state_.progress.frame += count;
  if (state_.progress.timer_start > 0) state_.progress.timer_ms += count * scenario_.frame_ms;
  conclude_frame({}, false);
}

void Rollout::conclude_frame(const Events& events, bool must_end) {
  if ((is_far_below_target() && state_.contact_ms == 0) || steering_.has_crashed(player_))
    outcome_.status = Status::dead;
  is_over_ = outcome_.status == Status::dead || ends(events) || must_end;
  if (!is_over_) return;
  world_.now();
  if (player_.on_ground()) state_.forget_ramp();
}

// From the ground, only a jump is sure not to.
bool Rollout::may_end_on_ground(const Command& command) {
  if (player_.on_ground()) return (command.buttons & ~player_.buttons & kJump) == 0 || player_.climbing;
  SimState trial{player_, world_.now()};
  transition_.stepper.step(*scenario_.world, rules_, trial.player, trial.world, command);
  return trial.player.on_ground();
}

// Tries the press on a copy, so that the key is held only when it works.
bool Rollout::press(Command& command) {
  for (const auto [slot, first_frame] : buttons_) {
    if (outcome_.frames < first_frame) continue;
    const Level& level = *scenario_.world->level;
    const EntityKind kind = level.blueprints[slot].kind;
    const bool is_brush = kind == EntityKind::breakable || kind == EntityKind::crate;
    if (const Gear& gear = player_.gear;
        is_brush && gear.carries(Tool::crowbar) && gear.tool != Tool::crowbar) {
      if (!gear.has(kCharging)) command.draws = Tool::crowbar;
      continue;
    }
    if (command.msec <= rules_.msec &&
        world_.least_distance(slot, player_.position) > press_reach() + (is_brush ? player_.eye : 0))
      continue;
    if (needs_ground(slot) && !may_end_on_ground(command)) continue;
    world_.now();
    auto pressed = (is_brush ? knifing : pressing)(scenario_, player_, state_.world, command, slot);
    if (!pressed) continue;
    if (transition_.hand_driver) pressed = transition_.hand_driver->looking(state_.hands, *pressed);
    SimState trial{player_, state_.world};
    const Events events =
        transition_.stepper.step(*scenario_.world, rules_, trial.player, trial.world, *pressed);
    const auto& goal = scenario_.goal.entity;
    const bool is_start = goal && state_.progress.timer_start == 0 && goal->start.has(slot);
    const bool works = is_brush
                           ? health_left(level, trial.world, slot) != health_left(level, state_.world, slot)
                           : events.pressed == slot;
    if (!works && transition_.hand_driver) {
      // A hand takes some frames to turn to it.
      pressed->buttons &= command.buttons | kForward | kBack | kMoveLeft | kMoveRight;
      command = *pressed;
      return false;
    }
    if (!works || (is_start && !goal->is_started_by(trial.player, events))) continue;
    command = *pressed;
    return true;
  }
  return false;
}

double Rollout::final_cost(const Vec3& before, const Command& command) const {
  const Goal& goal = scenario_.goal;
  if (goal.is_timed()) return state_.progress.timer_ms * 0.001;
  return (state_.elapsed_ms -
          (goal.reach ? 1 - goal.reach->entry_fraction(before, player_.position) : 0) * command.msec) *
         0.001;
}

bool Rollout::is_far_below_target() const {
  return move_.is_strict() && move_.kind == Maneuver::Kind::travel && player_.velocity.z < -kLostFall &&
         player_.position.z - 18 < move_.target.z - kLostDepth;
}

bool Rollout::ends(const Events& events) {
  // A flight that has slid along a ramp this long has become a surf.
  constexpr int kSurfMs = 40;
  const int frames = outcome_.frames;
  const Medium medium = medium_of(player_);
  ramp_ms_ = events.has(kHitRamp) ? ramp_ms_ + scenario_.frame_ms : 0;
  has_flown_ = has_flown_ || medium == Medium::air || events.has(kJumped | kDucktapped);
  if (frames >= move_.frames || events.has(kTeleported | kJumpbugged) ||
      state_.progress.waypoint != first_waypoint_)
    return true;
  if (medium == Medium::air)
    return move_.kind == Maneuver::Kind::hold ? first_medium_ == Medium::ladder
                                              : ramp_ms_ >= kSurfMs && first_medium_ != Medium::air;
  if (medium != first_medium_) return true;
  if (move_.kind == Maneuver::Kind::hold) return false;
  return has_flown_ || (move_.take_off == Maneuver::TakeOff::none && move_.kind == Maneuver::Kind::travel &&
                        frames >= move_.run_frames);
}

}  // namespace strafeopt::goldsrc
