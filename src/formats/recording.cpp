#include "formats/recording.hpp"

#include <utility>

#include "hltas/play/console.hpp"

namespace strafeopt::goldsrc {
namespace {

// Timers and the like are not recorded, so those stay the simulator's own.
void adopt(Player& player, const RecordedState& state, const Ruleset& rules) {
  player.position = state.position;
  player.velocity = state.velocity;
  player.stuck = false;
  if (player.ducked != state.ducked) player.eye = state.ducked ? 12 : rules.standing_eye;
  player.ducked = state.ducked;
}

void adopt_start(Player& player, const RecordedFrame& frame, const RecordedState& state,
                 const Ruleset& rules) {
  adopt(player, state, rules);
  if (state.ducking && !player.ducking) player.duck_timer = 1000;
  player.ducking = state.ducking;
  // The base velocity is already this frame's: it is neither to be released nor added to by a conveyor.
  player.base_velocity = state.base_velocity;
  player.pushed = true;
  player.ground = kNoEntity;
  player.punch_pitch = frame.punch.y;
  player.punch_roll = frame.punch.z;
  player.friction_scale = frame.friction_scale;
  player.gravity_scale = frame.gravity_scale;
}

}  // namespace

Shadow::Shadow(const Scenario& scenario, bool each_frame)
    : settings(scenario.settings),
      player(scenario.start),
      world(scenario.start_world),
      world_(scenario.world),
      each_frame_(each_frame) {
  auto scene = std::make_shared<Scene>(scenario.scene());
  scene->triggers.clear();
  without_triggers_ = std::move(scene);
}

void Shadow::prepare(const RecordedFrame& frame) {
  const hltas::Effects effects = hltas::read_console(frame.console);
  effects.apply_to(settings);
  effects.outfit(player.gear, settings, true);
  const bool first = !std::exchange(started_, true);
  // Much harms and heals the player that is not modelled.
  player.health = frame.health.value_or(player.health);
  if (!frame.before) return;
  if (first) {
    const Player given = std::exchange(player, starting_player({}, {}, frame.before->ducked));
    player.health = given.health;
    player.gear = given.gear;
    if (!player.ducked) player.eye = settings.rules().standing_eye;
  }
  if (first && frame.before->ducking) player.buttons = kDuck;
  if (first || each_frame_ || effects.moves_player() || effects.free_position)
    adopt_start(player, frame, *frame.before, settings.rules());
}

Player Shadow::attempt(const RecordedFrame& frame, const Settings& with) const {
  Player result = player;
  if (frame.before) {
    Scene scratch;
    const bool has_moved = &scene_around(*world_, player, world, scratch) == &scratch;
    step(has_moved ? scratch : *without_triggers_, with, result, frame.command);
  } else {
    WorldState after = world;
    step(*world_, with, result, after, frame.command);
  }
  return result;
}

Player Shadow::advance(const RecordedFrame& frame) {
  Player result = player;
  WorldState after = world;
  events = step(*world_, settings, result, after, frame.command);
  const bool triggered = frame.before && events.has(kTeleported | kPushed | kCarried);
  const Player compared = triggered ? attempt(frame, settings) : result;
  player = result;
  world = std::move(after);
  if (each_frame_ && !triggered) adopt(player, frame.after, settings.rules());
  return compared;
}

}  // namespace strafeopt::goldsrc
