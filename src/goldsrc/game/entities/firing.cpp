#include <fmt/core.h>

#include "core/text.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

// Far beyond any working map, and well within a thread's stack.
constexpr int kDeepestFiring = 200;
constexpr int kMostFirings = 100'000;

}  // namespace

FiringGuard::FiringGuard(WorldFrame& frame, const EntityState& entity) : frame_(frame) {
  if (++frame.depth <= kDeepestFiring && ++frame.firings <= kMostFirings) return;
  const Blueprint& keys = frame.keys(entity);
  throw InputError(
      {frame.level.source->file},
      fmt::format(
          "the map's entities fire in a circle without end, through the {} '{}'; this would crash the game",
          one_line(keys.classname), one_line(frame.level.names[keys.name])),
      "mend the map, or set world.moving = false");
}

void fire(WorldFrame& frame, Name name, const Message& message) {
  for (const Slot slot : frame.level.named[name]) {
    if (frame.get(slot).name == name) use(frame, slot, message);
  }
}

void fire_targets(WorldFrame& frame, const EntityState& entity, Slot activator, Signal signal) {
  const Name kill_target = frame.keys(entity).kill_target;
  if (entity.delay != 0 && (entity.target != 0 || kill_target != 0)) {
    EntityState& delay = create(frame, EntityKind::delay, entity);
    delay.target = entity.target;
    delay.signal = signal;
    delay.activator = activator == kThePlayer ? kThePlayer : kNobody;
    return think_at(delay, Think::act, frame.now + entity.delay);
  }
  for (const Slot slot : frame.level.named[kill_target]) {
    if (frame.get(slot).name == kill_target) doom(frame, frame.edit(slot));
  }
  fire(frame, entity.target, {activator, entity.slot, signal});
}

void use(WorldFrame& frame, int slot, const Message& message) {
  const EntityState& seen = frame.get(slot);
  if (seen.kind == EntityKind::inert || seen.kind == EntityKind::wall || frame.skips(seen)) return;
  const FiringGuard guard(frame, seen);
  EntityState& entity = frame.edit(slot);
  switch (entity.kind) {
    case EntityKind::door:
      return use_door(frame, entity, message);
    case EntityKind::button:
      return use_button(frame, entity, message);
    case EntityKind::button_target:
      return use_button_target(frame, entity, message);
    case EntityKind::plat:
      return use_plat(frame, entity, message);
    case EntityKind::train:
      return use_train(frame, entity);
    case EntityKind::rotor:
      return use_rotor(frame, entity);
    case EntityKind::breakable:
      return shatter(frame, entity);
    case EntityKind::wall_toggle:
      return use_wall_toggle(frame, entity, message);
    case EntityKind::conveyor:
      entity.speed = -entity.speed;
      return;
    case EntityKind::equip:
    case EntityKind::strip:
      return use_outfitter(frame, entity, message);
    case EntityKind::unmodelled:
      entity.has_acted = true;
      return;
    default:
      return entity.kind < EntityKind::relay ? use_trigger(frame, entity, message)
                                             : use_logic(frame, entity, message);
  }
}

void touch(WorldFrame& frame, int slot) {
  const EntityState& entity = frame.get(slot);
  if (entity.is_doomed) return;
  frame.now = r(frame.state.clock);
  frame.events.note_touch(entity.slot);
  switch (entity.kind) {
    case EntityKind::door:
      return touch_door(frame, slot);
    case EntityKind::button:
      return touch_button(frame, slot);
    case EntityKind::rotor:
      return touch_rotor(frame, slot);
    case EntityKind::breakable:
      return touch_breakable(frame, slot);
    default:
      return touch_trigger(frame, slot);
  }
}

void think(WorldFrame& frame, EntityState& entity) {
  switch (entity.think) {
    case Think::nothing:
      return;
    case Think::end_glide:
      return end_glide(frame, entity);
    case Think::end_swing:
      return end_swing(frame, entity);
    case Think::go_home:
      return travel(frame, entity, Phase::returning, frame.keys(entity).home);
    case Think::depart:
      return depart(frame, entity);
    case Think::speed_up:
      return speed_up(frame, entity);
    case Think::slow_down:
      return slow_down(frame, entity);
    case Think::hold:
      return hold(entity);
    case Think::use_self:
      return use_rotor(frame, entity);
    case Think::shatter:
      return shatter(frame, entity);
    case Think::vanish:
      return vanish(frame, entity);
    case Think::act:
      return logic_acts(frame, entity);
  }
}

void arrive(WorldFrame& frame, EntityState& entity) {
  if (entity.kind == EntityKind::door) return door_arrives(frame, entity);
  if (entity.kind == EntityKind::button) return button_arrives(frame, entity);
  if (entity.kind == EntityKind::plat) return plat_arrives(frame, entity);
  train_arrives(frame, entity);
}

void block(WorldFrame& frame, EntityState& entity) {
  if (entity.kind == EntityKind::door) return block_door(frame, entity);
  if (entity.kind == EntityKind::plat) return block_plat(frame, entity);
  if (entity.kind == EntityKind::train) return block_train(frame, entity);
  if (entity.kind == EntityKind::rotor) harm(frame, entity.damage, &entity);
}

}  // namespace strafeopt::goldsrc
