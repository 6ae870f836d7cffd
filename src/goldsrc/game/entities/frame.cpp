#include "goldsrc/game/campaign/campaign_frame.hpp"

#include <utility>
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/game/entities/moved.hpp"
#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {
namespace {

// Returns whether it is a belt.
bool ride_ground(WorldFrame& frame, Move& move) {
  Player& player = move.player;
  std::optional<Conveyor> belt;
  if (const Conveyor* found = conveyor_under(frame.whole, player)) belt = *found;
  if (belt && frame.level.owns(player.ground)) belt->speed = frame.get(player.ground).speed;
  ride_moving_ground(move, belt ? &*belt : nullptr);
  return belt.has_value();
}

void take_speed_of_ground(WorldFrame& frame, const Move& move, bool is_on_belt) {
  Player& player = move.player;
  if (!leaps_from_ground(move)) return;
  if (is_on_belt) player.velocity = r(player.velocity + player.base_velocity);
  if (frame.rules.has_cs_entities && frame.level.owns(player.ground)) {
    const EntityState& ground = frame.get(player.ground);
    if (ground.kind == EntityKind::train) player.velocity = r(player.velocity + ground.velocity);
  }
}

void touch_impacts(WorldFrame& frame, const Impacts& impacts) {
  for (const auto& [entity, velocity] : impacts) {
    if (!frame.level.owns(entity) || frame.get(entity).solidity != Solidity::solid) continue;
    const Vec3f kept = std::exchange(frame.player->velocity, velocity);
    touch(frame, entity);
    frame.player->velocity = kept;
  }
}

void look(WorldFrame& frame, double pitch, const Command& command) {
  if (frame.events.has(kViewTurned)) return;
  const double yaw = command.yaw * kDegreesPerStep;
  frame.view = r(Vec3{pitch, yaw > 180 ? yaw - 360 : yaw, 0});
  frame.body_angles = r(Vec3{-pitch / 3, frame.view.y, 0});
}

// False if the player is stuck.
bool move_piece(WorldFrame& frame, const Command& command, const FrameSplit& split, double time,
                Moved& moved) {
  static thread_local Scene scratch;
  Player& player = *frame.player;
  const Scene& scene =
      gather(frame, *frame.near.scene, sight_from(player.position), scratch, frame.near.reach);
  auto core =
      frame.near.core ? std::make_optional<SceneCore>(scene, player.hull(), *frame.near.core) : std::nullopt;
  player.stuck =
      core ? core->inside_solid(player.position) : scene.inside_solid(player.hull(), player.position);
  if (player.stuck) return false;
  Move move = begin_move(scene, *frame.settings, player, frame.events, command.buttons, split);
  move.impacts = &moved.impacts;
  move.core = core ? &*core : nullptr;
  move.wishes = frame.near.wishes;
  Gear& gear = player.gear;
  moved.fresh = command.buttons & ~(gear.has(kJustArrived) ? gear.held_at_change : player.buttons);
  frame.now = time;
  const bool is_on_belt = ride_ground(frame, move);
  breathe(frame);
  if (gear.conditions != 0) {
    if (gear.has(kPoisoned)) suffer_poison(frame);
    move.is_driving = gear.has(kDriving);
    if (move.is_driving) drive(frame, command.buttons, moved.fresh);
    gear.set(kJustArrived, false);
  }
  const bool has_left_controls = move.is_driving && !gear.has(kDriving);
  if (!has_left_controls) take_speed_of_ground(frame, move, is_on_belt);
  moved.falling = player.on_ground() || has_left_controls ? 0 : -player.velocity.z;
  move_player(move, command);
  moved.pitch = move.pitch;
  return true;
}

void conclude_piece(WorldFrame& frame, const Command& command, const FrameSplit& split, double time,
                    const Moved& moved) {
  const Settings& settings = *frame.settings;
  Player& player = *frame.player;
  Gear& gear = player.gear;
  frame.now = time;
  // So that states which differ in nothing else are equal.
  if (player.water_level < 3) player.next_gasp = player.gasps = 0;
  look(frame, moved.pitch, command);
  touch_triggers(frame);
  touch_impacts(frame, moved.impacts);
  frame.now = time;
  if (!frame.rules.has_cs_entities) {
    if (gear.drawing <= 0 && ((command.buttons & kUse) != 0 || gear.tool != Tool::none))
      use_hands(frame, command.buttons, moved.fresh);
  } else {
    if ((moved.fresh & kUse) != 0 && gear.drawing <= 0) press_use_key(frame, true);
    if (holds_knife(settings, player) && gear.drawing <= 0) wield_knife(frame, command.buttons);
  }
  if (!gear.is_idle()) gear.count_down(split.tau);
  if (gear.speed == settings.weapon_speed) gear.speed = 0;
  suffer_fall(frame, moved.falling);
}

// `given` is null unless the player has moved already.
void run_frame(const World& world, const Surroundings& near, const Settings& settings, Player& player,
               WorldState& state, const Command& command, const Moved* given, Events& events) {
  WorldFrame frame{*world.level, world.scene, near, settings.rules(), state, &player, events};
  frame.auto_switch = settings.auto_switch;
  frame.settings = &settings;
  if (command.draws != Tool::none) player.gear.draw(command.draws);
  const FrameSplit split = split_frame(command.msec);
  const double dt = command.msec * 0.001;
  double time = dt + state.clock - command.msec / 1000.0;
  for (int piece = 0; piece < split.parts; ++piece) {
    time += split.tau;
    if (Moved moved; given != nullptr || move_piece(frame, command, split, r(time), moved))
      conclude_piece(frame, command, split, r(time), given != nullptr ? *given : moved);
  }
  frame.is_player_tall = is_tall(frame.rules, player);
  give_turns(frame, dt);
  state.clock += dt;
  if (state.tour && events.has(kLeftLevel)) follow_change(world, frame);
}

}  // namespace

Events step(const World& world, const Surroundings& near, const Settings& settings, Player& player,
            WorldState& state, const Command& command) {
  Events events = events_of(command);
  run_frame(world, near, settings, player, state, command, nullptr, events);
  return events;
}

void finish_step(const World& world, const Surroundings& near, const Settings& settings, Player& player,
                 WorldState& state, const Command& command, const Moved& moved, Events& events) {
  run_frame(world, near, settings, player, state, command, &moved, events);
}

void set_off_from_afar(const World& world, const Settings& settings, SimState& state, int slot) {
  Events unused;
  WorldFrame frame{*world.level, world.scene,   {&world.scene}, settings.rules(),
                   state.world,  &state.player, unused,         r(state.world.clock)};
  const Blueprint& keys = world.level->blueprints[slot];
  if (keys.kind == EntityKind::button) {
    EntityState& button = frame.edit(slot);
    button.activator = kThePlayer;
    return travel(frame, button, Phase::leaving, keys.away);
  }
  // A change is followed only at the end of a frame.
  EntityState& delay = create(frame, EntityKind::delay, world.level->entities[0]);
  delay.target = keys.kind == EntityKind::change_level ? keys.name : keys.target;
  delay.activator = kThePlayer;
  think_at(delay, Think::act, frame.now);
}

const Scene& scene_around(const World& first, const Player& player, WorldState state, Scene& scratch) {
  const World& world = world_in(first, state);
  return world.level ? scene_around(world, world.scene, player, std::move(state), scratch) : world.scene;
}

const Scene& scene_around(const World& world, const Scene& cut, const Player& player, WorldState state,
                          Scene& scratch) {
  Events unused;
  const WorldFrame frame{*world.level, world.scene, {&world.scene}, ruleset_of(world.level->build),
                         state,        nullptr,     unused};
  return gather(frame, cut, sight_from(player.position), scratch);
}

}  // namespace strafeopt::goldsrc
