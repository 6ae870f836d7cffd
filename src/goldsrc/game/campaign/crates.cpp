// What others do to a func_pushable. Its top speed is its `speed`, its wetness its `count`, its grip its
// `wait`, and its base velocity its `destination`. The `height` of its keys is its lift in water.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum CrateTriggerFlag : int { kPushesOnce = 1, kForCrates = 4 };

// The share of the player's velocity that the crate takes; nothing if the player cannot move it.
std::optional<double> share_of_player(const WorldFrame& frame, const EntityState& crate, Bump bump) {
  const Player& player = *frame.player;
  const bool is_anniversary = frame.level.build == Build::anniversary;
  const bool pushes =
      is_anniversary ? (player.buttons & kUse) == 0 : (player.buttons & (kForward | kUse)) != 0;
  if ((bump == Bump::push && !pushes) || (!player.on_ground() && crate.count == 0)) return std::nullopt;
  const double share = player.on_ground() ? 1 : r(0.1);
  return is_anniversary && bump == Bump::pull ? share * 15 * frame.events.msec * 0.001 : share;
}

void push_from_trigger(WorldFrame& frame, EntityState& crate, int slot) {
  const Blueprint& keys = frame.level.blueprints[slot];
  const Vec3f push = r(keys.speed * keys.direction);
  crate.is_eager = true;
  if (!keys.has_flag(kPushesOnce)) {
    crate.destination = std::exchange(crate.has_acted, true) ? r(crate.destination + push) : push;
    return;
  }
  crate.velocity = r(crate.velocity + push);
  if (crate.velocity.z > 0) crate.is_grounded = false;
  doom(frame, frame.edit(slot));
}

}  // namespace

void bump_crate(WorldFrame& frame, int slot, Slot bumper, Bump bump) {
  const bool by_player = bumper == kThePlayer;
  const EntityState* other = by_player || !frame.level.owns(bumper) ? nullptr : &frame.get(bumper);
  const Vec3 push = by_player ? frame.player->velocity : other != nullptr ? other->velocity : Vec3f{};
  const bool stands_on_it = by_player ? frame.player->ground == slot
                                      : other != nullptr && other->is_grounded && other->partner == slot;
  if (stands_on_it) {
    if (frame.get(slot).count == 0) return;
    EntityState& crate = frame.edit(slot);
    crate.velocity.z = r(crate.velocity.z + push.z * 0.1);
    return;
  }
  const auto share = by_player ? share_of_player(frame, frame.get(slot), bump) : 0.25;
  if (!share) return;
  EntityState& crate = frame.edit(slot);
  Vec3 flat = r(horizontal(crate.velocity) + horizontal(push) * *share);
  const bool has_boost = bump == Bump::pull && frame.level.build != Build::anniversary;
  if (const double speed = horizontal_length(flat); !has_boost && speed > crate.speed)
    flat = flat * (crate.speed * (1 / speed));
  crate.velocity = r(with_z(flat, crate.velocity.z));
  crate.is_eager = true;
  if (!by_player || (bump == Bump::pull && !has_boost)) return;
  frame.player->velocity = r(with_z(crate.velocity, frame.player->velocity.z));
  if (has_boost && horizontal_length(flat) > frame.settings->max_speed) frame.events.flags |= kBoosted;
}

void use_crate(WorldFrame& frame, EntityState& crate, const Message& message) {
  if (message.activator != kThePlayer || frame.player == nullptr) {
    if (frame.keys(crate).has_flag(kCrateBreaks)) shatter(frame, crate);
    return;
  }
  frame.has_seen_player = true;
  if (frame.player->velocity != Vec3f{}) bump_crate(frame, crate.slot, kThePlayer, Bump::pull);
}

void wake_crates(WorldFrame& frame, const SolidExtent& range, bool lose_ground) {
  for (const Slot slot : frame.level.crates) {
    const EntityState& seen = placed_in(frame.level, frame.state, slot);
    if (seen.solidity != Solidity::solid || seen.box.is_apart_from(range)) continue;
    EntityState& crate = frame.edit(slot);
    crate.is_eager = true;
    if (lose_ground) crate.is_grounded = false;
  }
}

bool is_pushed_by(const WorldFrame& frame, const EntityState& crate, const EntityState& pusher,
                  const SolidExtent& reach) {
  if (crate.solidity != Solidity::solid) return false;
  if (crate.is_grounded && crate.partner == pusher.slot) return true;
  const SolidExtent& box = crate.box;
  return box.min.x < reach.max.x && box.min.y < reach.max.y && box.min.z < reach.max.z &&
         box.max.x > reach.min.x && box.max.y > reach.min.y && box.max.z > reach.min.z &&
         sweep_box(frame, sweeper_of(frame, crate), crate.origin, crate.origin).started_solid;
}

bool shove_crate(WorldFrame& frame, EntityState& crate, const EntityState& pusher, const Vec3f& move) {
  crate.is_grounded = false;
  crate.is_eager = true;
  const Trace hit =
      sweep_box(frame, sweeper_of(frame, crate, pusher.slot), crate.origin, r(crate.origin + move));
  if (hit.fraction != 0) crate.origin = hit.end;
  place(frame, crate);
  touch_triggers_with(frame, crate);
  if (hit.entity != kNobody && hit.entity != 0) bump_crate(frame, crate.slot, hit.entity, Bump::push);
  if (frame.level.owns(hit.entity) && frame.get(hit.entity).kind == EntityKind::crate)
    bump_crate(frame, hit.entity, crate.slot, Bump::push);
  return !sweep_box(frame, sweeper_of(frame, crate), crate.origin, crate.origin).started_solid;
}

void touch_triggers_with(WorldFrame& frame, EntityState& crate) {
  boost::container::small_vector<Slot, 4> touched;
  for (const EntityState* trigger : filed_within(frame, crate.box, Solidity::trigger)) {
    if (trigger->kind < EntityKind::trigger_multiple) continue;
    const Body body = as_met_by_box(frame, *trigger, bounds_of(frame.level, crate));
    if (frame.whole.contents_of(body, Hull::point, crate.origin) == kSolid) touched.push_back(trigger->slot);
  }
  for (const Slot slot : touched) {
    const EntityState& trigger = frame.get(slot);
    if (trigger.is_doomed || crate.is_doomed || frame.skips(trigger)) continue;
    frame.now = r(frame.state.clock);
    const Blueprint& keys = frame.keys(trigger);
    const EntityKind kind = trigger.kind;
    if (kind == EntityKind::trigger_multiple && trigger.listens && keys.has_flag(kForCrates))
      activate_trigger(frame, slot, crate.slot);
    if (kind == EntityKind::hurt && frame.keys(crate).has_flag(kCrateBreaks))
      dose_from(frame, slot, crate.slot);
    if (kind == EntityKind::friction) crate.wait = keys.amount;
    if (kind == EntityKind::push) push_from_trigger(frame, crate, slot);
  }
}

}  // namespace strafeopt::goldsrc
