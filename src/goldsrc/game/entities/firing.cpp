#include <fmt/core.h>

#include "core/text.hpp"
#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

// Far beyond any working map, and well within a thread's stack.
constexpr int kDeepestFiring = 200;
constexpr int kMostFirings = 100'000;

void act(WorldFrame& frame, EntityState& entity) {
  if (entity.kind == EntityKind::beam) return burn(frame, entity);
  if (entity.kind == EntityKind::script) return end_script(frame, entity);
  if (entity.kind == EntityKind::carried) return swing_again(frame);
  if (entity.kind == EntityKind::reload) frame.events.flags |= kReloaded;
  logic_acts(frame, entity);
}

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
  if (!frame.level.cues.empty()) give_cues(frame, name);
  for (const Slot slot : frame.level.named[name]) {
    if (frame.get(slot).name == name) use(frame, slot, message);
  }
}

void fire_targets(WorldFrame& frame, const EntityState& entity, Slot activator, Signal signal) {
  const Name kill_target = entity.has_own_keys() ? frame.keys(entity).kill_target : 0;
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
  if (entity.is_asleep) {
    entity.has_acted = true;
    return;
  }
  switch (entity.kind) {
    case EntityKind::track:
      return use_track(frame, entity, message);
    case EntityKind::track_train:
      return use_track_train(frame, entity, message);
    case EntityKind::track_change:
      return use_track_change(frame, entity, message);
    case EntityKind::pendulum:
      return use_pendulum(frame, entity);
    case EntityKind::wheel:
      return use_wheel(frame, entity);
    case EntityKind::wheel_door:
      return use_wheel_door(frame, entity, message);
    case EntityKind::charger:
      return use_charger(frame, entity, message);
    case EntityKind::crate:
      return use_crate(frame, entity, message);
    case EntityKind::explosion:
      return explode(frame, entity);
    case EntityKind::beam:
      return use_beam(frame, entity, message);
    case EntityKind::script:
      return use_script(frame, entity);
    case EntityKind::reload:
      return think_at(entity, Think::act, frame.now + entity.wait);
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
    case EntityKind::pendulum:
      return touch_pendulum(frame, entity);
    case EntityKind::crate:
      return bump_crate(frame, slot, kThePlayer, Bump::push);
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
      if (entity.kind == EntityKind::plat) return send_plat(frame, entity, false);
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
      return entity.kind == EntityKind::pendulum ? use_pendulum(frame, entity) : use_rotor(frame, entity);
    case Think::shatter:
      return shatter(frame, entity);
    case Think::vanish:
      return vanish(frame, entity);
    case Think::act:
      return act(frame, entity);
    case Think::perish:
      return doom(frame, entity);
    case Think::find_track:
      return (entity.kind == EntityKind::track_train ? find_track : find_ends)(frame, entity);
    case Think::find_nearest_track:
      return find_nearest_track(frame, entity);
    case Think::steer:
      return steer(frame, entity);
    case Think::end_line:
      return end_line(frame, entity);
    case Think::sway:
      return sway(frame, entity);
    case Think::halt:
      return halt_pendulum(frame, entity, frame.keys(entity).home);
    case Think::let_go:
      return let_go(frame, entity);
    case Think::unwind:
      return unwind(frame, entity);
  }
}

void arrive(WorldFrame& frame, EntityState& entity) {
  if (entity.kind == EntityKind::door) return door_arrives(frame, entity);
  if (entity.kind == EntityKind::button) return button_arrives(frame, entity);
  if (entity.kind == EntityKind::plat) return plat_arrives(frame, entity);
  if (entity.kind == EntityKind::track_change) return track_change_arrives(frame, entity);
  if (entity.kind == EntityKind::train) train_arrives(frame, entity);
}

void block(WorldFrame& frame, EntityState& entity, Slot victim) {
  if (entity.kind == EntityKind::door) return block_door(frame, entity, victim);
  if (entity.kind == EntityKind::plat || entity.kind == EntityKind::track_change)
    return block_plat(frame, entity, victim);
  if (entity.kind == EntityKind::train) return block_train(frame, entity, victim);
  if (entity.kind == EntityKind::track_train) return block_track_train(frame, entity, victim);
  if (entity.kind == EntityKind::pendulum) entity.last = r(frame.now);
  if (entity.kind == EntityKind::rotor) hurt(frame, victim, entity.damage, entity.box);
}

}  // namespace strafeopt::goldsrc
