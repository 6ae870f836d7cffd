#include "engine/goldsrc/splice/resumption.hpp"

#include "engine/goldsrc/inputs.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "hltas/text/bulk.hpp"
#include "hltas/text/read.hpp"
#include "hltas/text/write.hpp"

namespace strafeopt::goldsrc {
namespace {

// An action without a count clears what is left of an earlier one, and `l` does nothing without a strafe.
std::string hand_over(const hltas::Game& game, int msec) {
  using namespace hltas;
  const AutoActions& pilot = game.pilot;
  const Steering& steering = pilot.steering;
  if (game.frames_to_lose > 0) return lost_frames_text(game.frames_to_lose, game.player);
  std::string text;
  if (steering.camera.overrides_yaw()) text += "target_yaw_override " + decimal(steering.view.yaw) + '\n';
  if (steering.camera.overrides_pitch()) text += "pitch_override " + decimal(steering.view.pitch) + '\n';
  Bulk bulk{.keys = static_cast<std::uint16_t>(game.client.held & kDuckKey), .seconds = seconds_of(msec)};
  Actions& actions = bulk.actions;
  for (std::size_t kind = 0; kind < actions.size(); ++kind) actions[kind].on = pilot.last[kind].times > 0;
  if (actions[kLeaveGround].on || actions[kAutoJump].on || actions[kDucktap].on) {
    actions[kLeaveGround].on = true;
    actions[kAutoJump].on = !actions[kDucktap].on;
  }
  // Only on a script's first frame does this setting act at once.
  const bool leans = game.frames > 0 && game.settings.roll_angle.value_or(0) != 0;
  if (text.empty() && actions == Actions{} && !pilot.next_is_zero && !leans) return text;
  return "// strafeopt: this frame ends what the lines above left running.\n" + text +
         format_bulk(bulk, leans ? "sv_rollangle 0" : "");
}

// The search knows no roll, no teleport that keeps momentum, and no frame that grows by a millisecond.
void simplify_game(Resumption& from, double roll_angle) {
  hltas::Game& game = from.game;
  const auto add = [](std::string& commands, const std::string& command) {
    commands += (commands.empty() ? "" : ";") + command;
  };
  if (game.settings.roll_angle.value_or(0) != 0) {
    add(from.first_commands, "sv_rollangle 0");
    game.settings.roll_angle = 0;
  }
  if (roll_angle != 0) add(from.last_commands, "sv_rollangle " + hltas::decimal(r(roll_angle)));
  if (game.teleports_keep_momentum()) {
    const std::string name(hltas::kTeleportSwitchNames[hltas::kKeepsMomentum]);
    add(from.first_commands, name + " 0");
    add(from.last_commands, name + " 1");
    game.teleport_switches[hltas::kKeepsMomentum] = false;
  }
  if (game.remainder > 0.5) {
    add(from.first_commands, "_bxt_reset_frametime_remainder");
    game.remainder = 0;
  }
  from.rest.settings = game.settings;
}

}  // namespace

Scenario remainder_of(const Scenario& scenario, const SimState& state, const Progress& progress) {
  Scenario rest = scenario;
  rest.start = state.player;
  rest.start_world = state.world;
  rest.opening = {};
  Goal& goal = rest.goal;
  rest.world = begin_here(scenario.world, rest.start_world);
  if (rest.world != scenario.world) {
    rest.map = rest.world->level->source->file;
    if (!goal.level.empty()) aim_at_next_map(goal, *rest.world, rest.start_world);
  }
  if (progress.timer_start > 0) goal.entity = {EntityGoal::Kind::press, goal.entity->finish};
  goal.waypoints.erase(goal.waypoints.begin(), goal.waypoints.begin() + progress.waypoint);
  goal.max_fall_damage -= progress.fall_damage;
  goal.required &= ~TechniqueSet{progress.techniques.used};
  if (goal.objective) goal.objective->frames -= progress.frame;
  return rest;
}

Resumption resume_after(const Scenario& scenario, std::string text, const std::string& file) {
  if (!text.ends_with('\n')) text += '\n';
  std::optional<double> roll_angle;
  for (;;) {
    const hltas::Script script = hltas::read_script(text, file);
    Referee referee(scenario);
    const hltas::Game game = hltas::play_script(
        scenario, script,
        [&](const Frame& frame, const hltas::Game&, std::size_t) { return referee.see(frame); });
    if (!roll_angle) roll_angle = game.settings.roll_angle.value_or(0);
    const std::string more = hand_over(game, scenario.zero_ms ? 0 : scenario.frame_ms);
    if (more.empty() || referee.verdict() != Verdict::running) {
      Scenario rest = remainder_of(scenario, SimState{game.player, game.world_state}, referee.progress());
      rest.start_yaw = game.pilot.steering.view.yaw;
      Resumption from{std::move(text), game, std::move(rest), referee.verdict()};
      simplify_game(from, *roll_angle);
      return from;
    }
    text += more;
  }
}

}  // namespace strafeopt::goldsrc
