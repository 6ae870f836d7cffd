#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum ButtonFlag : int { kButtonToggles = 32, kByTouch = 256 };

bool can_be_released(const Blueprint& keys, const EntityState& button) {
  return button.phase == Phase::away && keys.has_flag(kButtonToggles) && keys.wait != -1;
}

// Half-Life aims at the nearest part of the entity, and Counter-Strike at its middle.
double aim_at(const WorldFrame& frame, const EntityState& entity, const Vec3f& forward) {
  const Player& player = *frame.player;
  const Vec3 half = frame.keys(entity).size() * 0.5;
  const Vec3 way = r(r(entity.box.min + half) - r(player.position + Vec3{0, 0, player.eye}));
  if (frame.rules.has_cs_entities) return r(dot(unit(way), forward));
  return r(dot(toward(r(way - Box{-half, half}.nearest(way))), forward));
}

}  // namespace

void press_use_key(WorldFrame& frame, bool is_new) {
  const Vec3f forward = axes_of(frame.level.build, frame.view).forward;
  double best_aim = r(0.7);
  Slot best = kNobody;
  for (const Slot slot : frame.level.usable) {
    const EntityState& entity = frame.get(slot);
    if (entity.solidity == Solidity::absent || !is_within(entity.box, frame.player->position, kUseReach))
      continue;
    if (const double aim = aim_at(frame, entity, forward); aim > best_aim) {
      best_aim = aim;
      best = slot;
    }
  }
  if (best == kNobody) return;
  const Blueprint& keys = frame.level.blueprints[best];
  if (!is_new && !keys.is_steady()) return;
  if (keys.kind != EntityKind::button || !keys.has_flag(kByTouch)) frame.events.pressed = best;
  use(frame, best, {kThePlayer, kThePlayer, Signal::set, 1});
}

void touch_button(WorldFrame& frame, int slot) {
  if (frame.level.blueprints[slot].has_flag(kByTouch)) frame.events.pressed = static_cast<Slot>(slot);
  if (!frame.get(slot).listens) return;
  EntityState& button = frame.edit(slot);
  const Blueprint& keys = frame.keys(button);
  button.activator = kThePlayer;
  if (is_locked(frame, button)) return;
  if (button.phase == Phase::home) {
    button.listens = false;
    travel(frame, button, Phase::leaving, keys.away);
  } else if (can_be_released(keys, button)) {
    button.listens = false;
    fire_targets(frame, button, button.activator);
    travel(frame, button, Phase::returning, keys.home);
  }
}

void use_button(WorldFrame& frame, EntityState& button, const Message& message) {
  const Blueprint& keys = frame.keys(button);
  if (keys.has_flag(kByTouch) || button.phase == Phase::leaving || button.phase == Phase::returning) return;
  button.activator = message.activator;
  if (can_be_released(keys, button)) return travel(frame, button, Phase::returning, keys.home);
  if (button.phase == Phase::home && !is_locked(frame, button))
    travel(frame, button, Phase::leaving, keys.away);
}

void strike_button(WorldFrame& frame, int slot) {
  const Blueprint& keys = frame.level.blueprints[slot];
  const bool is_home = frame.get(slot).phase == Phase::home;
  if (keys.health <= 0 || (!is_home && !can_be_released(keys, frame.get(slot)))) return;
  EntityState& button = frame.edit(slot);
  button.listens = false;
  button.activator = kThePlayer;
  if (!is_home) return travel(frame, button, Phase::returning, keys.home);
  if (!is_locked(frame, button)) travel(frame, button, Phase::leaving, keys.away);
}

void button_arrives(WorldFrame& frame, EntityState& button) {
  const Blueprint& keys = frame.keys(button);
  if (button.phase == Phase::leaving) {
    if (is_locked(frame, button)) return;
    button.phase = Phase::away;
    if (keys.has_flag(kButtonToggles) || keys.wait == -1) {
      button.listens = keys.has_flag(kByTouch);
    } else {
      think_after(button, Think::go_home, keys.wait);
    }
    return fire_targets(frame, button, button.activator);
  }
  button.phase = Phase::home;
  if (keys.has_flag(kButtonToggles)) fire_targets(frame, button, button.activator);
  const Name target = button.target;
  for (const Slot slot : frame.level.named[target]) {
    const EntityState& other = frame.get(slot);
    if (other.kind == EntityKind::multisource && other.name == target)
      use(frame, slot, {button.activator, button.slot});
  }
  button.listens = keys.has_flag(kByTouch);
}

void use_button_target(WorldFrame& frame, EntityState& button, const Message& message) {
  const bool was_on = button.phase == Phase::away;
  if (!message.switches(was_on)) return;
  button.phase = was_on ? Phase::home : Phase::away;
  fire(frame, button.target, {message.activator, button.slot, was_on ? Signal::off : Signal::on});
}

}  // namespace strafeopt::goldsrc
