#include "goldsrc/search/model/transition.hpp"

#include "goldsrc/lanes/healers.hpp"

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/search/steering/use_key.hpp"

namespace strafeopt::goldsrc {

Transition::Transition(const Scenario& given, std::span<const Command> given_script)
    : scenario(given),
      script(given_script.begin(), given_script.end()),
      sprint(scenario),
      driver(scenario),
      stepper(scenario.scene(), scenario.settings),
      hand_driver(scenario.player_limits
                      ? std::optional(HandDriver(scenario, *scenario.player_limits, driver.key_move()))
                      : std::nullopt) {}

SearchState Transition::start() const {
  SearchState state{.player = scenario.start,
                    .hands = Hands::looking_at(scenario.start_yaw),
                    .world = without_bystanders(*scenario.world, scenario.start_world)};
  const Vec3f& p = state.player.position;
  const Vec3f below = trace(scenario.scene(), state.player.hull(), p, r(p - Vec3{0, 0, 256})).normal;
  if (below.z > 0) state.touch(below, 0);
  return state;
}

Command Transition::command_for(const Scene& near, const SearchState& state, const Control& control) const {
  const Player& player = state.player;
  const Command ideal = driver.command(near, player, control);
  if (!hand_driver) return ideal;
  const bool is_view_set =
      player.climbing || player.water_level >= 2 || ideal.side != 0 || ideal.yaw == control.heading;
  return is_view_set ? hand_driver->looking(state.hands, ideal)
                     : hand_driver->strafing(state.hands, player, ideal, control.heading);
}

bool Transition::follow_by_hand(SearchState& state, const Player& before, const Command& command,
                                const Events& events) const {
  state.hands.follow(command, events);
  return !scenario.player_limits || breach_by_feet(*scenario.player_limits, *scenario.world, state.world,
                                                   before, state.player, events) == nullptr;
}

void Transition::run_command(SearchState& state, const Command& command, Outcome& outcome,
                             bool is_plain) const {
  Player& player = state.player;
  const Player before = player;
  const Events events =
      is_plain ? stepper.step_plainly(*scenario.world, driver.rules(), player, state.world, command)
               : stepper.step(*scenario.world, driver.rules(), player, state.world, command);
  state.pass_time(command.msec);
  if (events.has(kHitWall | kHitRamp)) state.touch(events.contact, 0);
  if (player.on_ground()) state.forget_ramp();

  const Verdict verdict = hand_driver && !follow_by_hand(state, before, command, events)
                              ? Verdict::foul
                              : judge(scenario.goal, state.progress, player, events);
  if (verdict == Verdict::running) return;
  outcome.status = verdict == Verdict::reached ? Status::finished : Status::dead;
  if (verdict != Verdict::reached) return;
  if (const auto& objective = scenario.goal.objective) {
    outcome.cost = objective->cost(objective->value(player, scenario.settings));
  } else {
    const double unspent =
        scenario.goal.reach ? 1 - scenario.goal.reach->entry_fraction(before.position, player.position) : 0;
    outcome.cost = (state.elapsed_ms - unspent * command.msec) / scenario.frame_ms;
  }
}

Command Transition::with_last_press(const SearchState& state, const Command& command) const {
  const auto& goal = scenario.goal.entity;
  if (!goal || goal->kind == EntityGoal::Kind::touch) return command;
  for (const Slot button : goal->finish.slots) {
    auto pressed = pressing(scenario, state.player, state.world, command, button);
    if (!pressed) continue;
    if (hand_driver) pressed = hand_driver->looking(state.hands, *pressed);
    SimState trial{state.player, state.world};
    Progress after = state.progress;
    const Events events = step(*scenario.world, scenario.settings, trial, *pressed);
    if (judge(scenario.goal, after, trial.player, events) == Verdict::reached) return *pressed;
  }
  return command;
}

void Transition::step_frame(SearchState& state, const Control& control, Outcome& outcome) const {
  ++outcome.frames;
  if (control.steer == Control::Steer::scripted)
    return run_command(state, script[control.script_index()], outcome);
  if (driver.needs_zero_frame(state.player, control))
    run_command(state, Driver::zero_frame(control), outcome);
  if (outcome.status != Status::running) return;
  const bool probes = control.seeks_ladder() || control.legs == Control::Legs::jumpbug;
  const Scene& near = probes ? stepper.scene_at(state.player.position) : scenario.scene();
  const bool is_plain = Driver::suits_squad(control) && state.player.water_level < 2;
  const Command command = with_last_press(state, command_for(near, state, control));
  run_command(state, command, outcome, is_plain && (command.buttons & kUse) == 0);
}

std::vector<Command> Transition::commands(std::span<const Control> controls) const {
  SearchState state = start();
  state.world = scenario.start_world;
  std::vector<Command> result;
  const auto run = [&](const Command& command) {
    result.push_back(command);
    const Events events = step(*scenario.world, scenario.settings, state.player, state.world, command);
    state.hands.follow(command, events);
    return judge(scenario.goal, state.progress, state.player, events) == Verdict::running;
  };
  for (const Control& control : controls) {
    const bool is_scripted = control.steer == Control::Steer::scripted;
    if (driver.needs_zero_frame(state.player, control) && !run(Driver::zero_frame(control))) break;
    if (!run(is_scripted ? script[control.script_index()]
                         : with_last_press(state, command_for(scenario.scene(), state, control))))
      break;
  }
  return result;
}

Box Transition::path_of(const SearchState& state, int frames) const {
  const Player& player = state.player;
  const Vec3 p = player.position;
  const double seconds = frames * driver.rules().tau;
  const double swerve = 1 + (player.on_ground() ? 1 : 0.75) * sprint.turn_rate * seconds * seconds;
  const Vec3 end = p + player.velocity * seconds;
  const double drop = scenario.settings.gravity * player.gravity_scale * seconds * seconds / 2;
  Box path = Box{p, p}
                 .including(end)
                 .including(end - Vec3{0, 0, drop})
                 .grown({swerve, swerve, state.slides() ? 2 + swerve : 2.5});
  // Space for a jump or a ducktap.
  if (player.velocity.z <= 0 && !state.slides())
    path.max.z += std::max(18.0, (sprint.jump_speed + 2.0) * seconds);
  return path;
}

bool Transition::find_region(FreeRegion& region, const SearchState& state, bool ducked,
                             const Box& within) const {
  if (!is_at_rest(state.world)) return false;
  const Vec3 p = state.player.position;
  // A fast player's region is longer when the scene is taken from some way ahead.
  const auto& near = stepper.surroundings(Box{p, p}.grown({100, 100, 80}).nearest(within.centre()));
  const Box known = near.box.grown({-17, -17, -40});
  region.reset({known.nearest(within.min), known.nearest(within.max)});
  const Hull hull = ducked ? Hull::ducked : Hull::standing;
  if (!carve_free_region(region, near.scene, hull, p,
                         state.slides() ? FreeRegion::Face::steep : FreeRegion::Face::floor))
    return false;
  for (const Trigger& trigger : near.scene.triggers) {
    if (trigger.is_healer && !avoid_healer(region, *scenario.world, trigger.body.entity, hull, p, {}))
      return false;
  }
  exclude_goal(region, state);
  // Where `with_last_press` may act.
  if (const auto& goal = scenario.goal.entity)
    region.exclude(goal->finish.box.grown({kUseReach + 24, kUseReach + 24, kUseReach + 24}), p);
  return true;
}

void Transition::exclude_goal(FreeRegion& region, const SearchState& state) const {
  const Goal& goal = scenario.goal;
  const Vec3 p = state.player.position;
  if (const Box* box = next_box(goal, state.progress)) region.exclude(*box, p);

  for (const Box& box : goal.keep_out) region.exclude(box, p);
}

}  // namespace strafeopt::goldsrc
