#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

bool touches(const Scene& scene, const Player& player, const Trigger& trigger) {
  const Box reach = Box{player.position, player.position}.grown(half_size(player.hull()) + Vec3{1, 1, 1});
  return reach.overlaps(trigger.bounds.grown({2, 2, 2})) &&
         scene.contents_of(trigger.body, player.hull(), player.position) == kSolid;
}

void add_base_velocity(Player& player, const Vec3& push) {
  player.base_velocity = player.pushed ? r(player.base_velocity + push) : r(push);
  player.pushed = true;
}

void teleport(Player& player, Events& events, const Vec3f& feet) {
  player.position = r(with_z(feet, r(feet.z + half_height(player.hull())) + 1));
  player.velocity = player.base_velocity = {};
  player.ground = kNoEntity;
  events.flags |= kTeleported;
}

void set_off(Player& player, Events& events, const Trigger& trigger) {
  switch (trigger.kind) {
    case Trigger::Kind::push:
      add_base_velocity(player, trigger.vector);
      events.flags |= kPushed;
      break;
    case Trigger::Kind::push_once:
      if ((player.spent_pushes & trigger.once_bit) != 0) break;
      player.spent_pushes |= trigger.once_bit;
      player.velocity = r(player.velocity + trigger.vector);
      events.flags |= kPushed;
      break;
    case Trigger::Kind::gravity:
      player.gravity_scale = trigger.scale;
      break;
    case Trigger::Kind::friction:
      player.friction_scale = trigger.scale;
      break;
    case Trigger::Kind::teleport:
      teleport(player, events, trigger.vector);
      break;
    case Trigger::Kind::hurt:
      events.flags |= kHurt;
      break;
    case Trigger::Kind::event:
      break;
  }
}

const Conveyor* conveyor_under(const Scene& scene, const Player& player) {
  for (const Conveyor& conveyor : scene.conveyors) {
    if (conveyor.entity == player.ground) return &conveyor;
  }
  return nullptr;
}

bool leaps_from_ground(const Move& move) {
  return move.player.on_ground() && move.holds(kJump) && !move.held_before(kJump) &&
         move.player.water_level < 2;
}

void ride_moving_ground(Move& move) {
  const Conveyor* belt = conveyor_under(move.scene, move.player);
  ride_moving_ground(move, belt);
  // Half-Life does this too, but outside its movement code, which is all that a frozen world runs.
  if (belt != nullptr && move.rules().has_cs_entities && leaps_from_ground(move))
    move.player.velocity = r(move.player.velocity + move.player.base_velocity);
}

void ride_moving_ground(Move& move, const Conveyor* belt) {
  Player& player = move.player;
  if (belt != nullptr) {
    add_base_velocity(player, belt->direction * belt->speed);
    move.events.flags |= kConveyed;
  }
  if (!player.pushed) {
    player.velocity = r(player.velocity + r(1 + move.tau / 2) * player.base_velocity);
    player.base_velocity = {};
  }
  player.pushed = false;
}

void touch_triggers(Move& move) {
  for (const Trigger& trigger : move.scene.triggers) {
    if (touches(move.scene, move.player, trigger)) set_off(move.player, move.events, trigger);
  }
}

}  // namespace strafeopt::goldsrc
