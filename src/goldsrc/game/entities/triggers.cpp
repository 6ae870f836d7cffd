#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum TriggerFlag : int { kOnce = 1, kNotForPlayers = 2, kSparesPlayers = 8 };

// A trigger that the player is in, and its place in the order.
struct Contact {
  std::uint64_t order = UINT64_MAX;
  int slot = kNobody;
  const Trigger* shape = nullptr;
};

Contact next_contact(const WorldFrame& frame, std::uint64_t after) {
  const Player& player = *frame.player;
  const Scene& scene = scene_on_way(frame, player.position);
  Contact first;
  if (scene.triggers.empty() && awake_in(frame.state).empty()) return first;
  const auto consider = [&](const Contact& contact) {
    if (contact.order > after && contact.order < first.order) first = contact;
  };
  const SolidExtent box = player_box(frame);
  const auto is_inside = [&](const Body& body) {
    return scene.contents_of(as_met_by_player(frame, body), player_hull(frame), player.position) == kSolid;
  };
  for (const Trigger& trigger : scene.triggers) {
    const int slot = trigger.body.entity;
    if (!frame.level.owns(slot)) {
      if (touches(scene, player, trigger)) consider({UINT64_MAX - INT16_MAX + slot, kNobody, &trigger});
    } else if (!frame.level.entities[slot].box.is_apart_from(box) && is_inside(trigger.body) &&
               !is_awake(frame.state, slot)) {
      consider({frame.get(slot).filed, slot});
    }
  }
  for (const EntityHandle& entity : awake_in(frame.state)) {
    if (entity->solidity == Solidity::trigger && !entity->box.is_apart_from(box) &&
        is_inside(body_of(frame.level, *entity, frame.whole.nodes.data())))
      consider({entity->filed, entity->slot});
  }
  return first;
}

std::uint64_t placings_in(const WorldFrame& frame) {
  return frame.state.changes ? frame.state.changes->placings : frame.level.placings;
}

bool was_last_in_cell(const WorldFrame& frame, std::uint64_t filed, std::uint64_t placings) {
  return std::none_of(frame.level.entities.begin(), frame.level.entities.end(),
                      [&](const EntityState& first) {
                        const EntityState& other = frame.get(first.slot);
                        return other.solidity == Solidity::trigger && other.filed > filed &&
                               other.filed <= ((filed & ~kPlacingBits) | placings);
                      });
}

void touch_teleport(WorldFrame& frame, const EntityState& trigger) {
  const EntityState* target = first_named(frame, trigger.target);
  if (target == nullptr || is_locked(frame, trigger)) return;
  teleport(*frame.player, frame.events, target->origin);
  frame.view = frame.body_angles = target->angles;
  frame.events.flags |= kViewTurned;
  frame.events.view_pitch = target->angles.x;
  frame.events.view_yaw = target->angles.y;
}

void touch_push(WorldFrame& frame, int slot, const Blueprint& keys) {
  Player& player = *frame.player;
  const Vec3f push = r(keys.speed * keys.direction);
  frame.events.flags |= kPushed;
  if (!keys.has_flag(kOnce)) return add_base_velocity(player, push);
  player.velocity = r(player.velocity + push);
  if (player.velocity.z > 0) player.ground = kNoEntity;
  doom(frame, frame.edit(slot));
}

void touch_hurt(WorldFrame& frame, int slot, const Blueprint& keys) {
  if (keys.has_flag(kSparesPlayers)) return;
  if (keys.damage > 0) frame.events.flags |= kHurt | kHurtCounted;
  dose_from(frame, slot, kThePlayer);
}

// Its `amount` is the damagetype.
void dose_player(WorldFrame& frame, const Blueprint& keys, double dose) {
  constexpr int kPassesArmor = 32 | 16384;
  constexpr int kPoisons = 131072;
  if (dose < 0) return heal(frame, -dose);
  const int type = frame.rules.has_cs_entities ? 0 : static_cast<int>(keys.amount);
  (type & kPassesArmor) != 0 ? harm_past_armor(frame, dose) : harm(frame, dose);
  if ((type & kPoisons) == 0) return;
  frame.player->gear.set(kPoisoned, true);
  frame.player->gear.doses = 0;
}

void change_level(WorldFrame& frame, int slot) {
  const bool is_ignored =
      frame.rules.has_cs_entities && frame.level.source->hosting.server != Server::training;
  if (frame.player == nullptr || is_ignored || frame.get(slot).last == frame.now) return;
  frame.has_seen_player = true;
  EntityState& change = frame.edit(slot);
  const Blueprint& keys = frame.keys(change);
  change.last = r(frame.now);
  if (!is_in_transition(frame, keys.other_name, player_box(frame))) return;
  if (!frame.events.has(kLeftLevel)) {
    frame.events.flags |= kLeftLevel;
    frame.events.exit = change.slot;
    frame.events.next_map = &keys.next_map;
    if (keys.message != 0) send_messenger(frame, keys);
  }
  fire_targets(frame, change, kThePlayer);
}

}  // namespace

void activate_trigger(WorldFrame& frame, int slot, Slot activator) {
  if (const EntityState& seen = frame.get(slot); seen.due > frame.now || is_locked(frame, seen)) return;
  EntityState& trigger = frame.edit(slot);
  fire_targets(frame, trigger, activator);
  if (trigger.wait > 0) return think_at(trigger, Think::nothing, frame.now + trigger.wait);
  trigger.listens = false;
  think_at(trigger, Think::vanish, frame.now + 0.1);
}

void dose_from(WorldFrame& frame, int slot, Slot victim) {
  if (const EntityState& seen = frame.get(slot); seen.ready > frame.now && frame.now != seen.last) return;
  EntityState& trigger = frame.edit(slot);
  const Blueprint& keys = frame.keys(trigger);
  const double dose = r(keys.damage * 0.5);
  victim == kThePlayer ? dose_player(frame, keys, dose) : damage(frame, victim, dose);
  trigger.last = r(frame.now);
  trigger.ready = r(frame.now + 0.5);
  if (trigger.target == 0) return;
  fire_targets(frame, trigger, victim);
  if (keys.has_flag(kOnce)) trigger.target = 0;
}

void touch_triggers(WorldFrame& frame) {
  for (Contact contact = next_contact(frame, 0); contact.order != UINT64_MAX;
       contact = next_contact(frame, contact.order)) {
    if (contact.shape != nullptr) {
      set_off(*frame.player, frame.events, *contact.shape);
      continue;
    }
    const FiringGuard guard(frame, frame.get(contact.slot));
    const std::uint64_t placed = placings_in(frame);
    touch(frame, contact.slot);
    // The game notes which trigger is next before it touches one. So after a cell's last, it misses any that
    // this touch has filed there.
    if (placings_in(frame) != placed && was_last_in_cell(frame, contact.order, placed))
      contact.order |= kPlacingBits;
  }
}

void touch_trigger(WorldFrame& frame, int slot) {
  const EntityState& trigger = frame.get(slot);
  const Blueprint& keys = frame.keys(trigger);
  const bool takes_players = !keys.has_flag(kNotForPlayers);
  if (trigger.kind == EntityKind::trigger_multiple && trigger.listens && takes_players)
    return activate_trigger(frame, slot, kThePlayer);
  if (trigger.kind == EntityKind::teleport && takes_players) return touch_teleport(frame, trigger);
  if (trigger.kind == EntityKind::change_level && takes_players) return change_level(frame, slot);
  if (trigger.kind == EntityKind::push) return touch_push(frame, slot, keys);
  if (trigger.kind == EntityKind::hurt) return touch_hurt(frame, slot, keys);
  if (trigger.kind == EntityKind::plat_trigger) return touch_plat_trigger(frame, keys);
  if (trigger.kind == EntityKind::armoury) return touch_armoury(frame, slot);
  if (trigger.kind == EntityKind::item) return touch_item(frame, slot);
  if (trigger.kind == EntityKind::gravity) frame.player->gravity_scale = keys.amount;
  if (trigger.kind == EntityKind::friction) frame.player->friction_scale = keys.amount;
}

void use_trigger(WorldFrame& frame, EntityState& trigger, const Message& message) {
  if (trigger.kind == EntityKind::change_level) change_level(frame, trigger.slot);
  if (trigger.kind == EntityKind::trigger_counter && --trigger.count == 0)
    activate_trigger(frame, trigger.slot, message.activator);
  if (trigger.kind != EntityKind::push && trigger.kind != EntityKind::hurt) return;
  trigger.solidity = trigger.solidity == Solidity::trigger ? Solidity::passable : Solidity::trigger;
  place(frame, trigger);
  if (trigger.solidity == Solidity::trigger) ++edit_changes(frame.level, frame.state).retouch;
}

}  // namespace strafeopt::goldsrc
