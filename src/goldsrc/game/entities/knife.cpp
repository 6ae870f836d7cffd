#include "goldsrc/game/entities/knife.hpp"

#include "goldsrc/game/entities/world_frame.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

Trace sweep_world(const WorldFrame& frame, Hull hull, const Vec3f& start, const Vec3f& end) {
  static thread_local Scene scratch;
  const Box range = Box{start, start}.including(end).grown(half_size(hull) + Vec3{1, 1, 1});
  return sweep(gather(frame, frame.whole, {r(range.min), r(range.max)}, scratch), hull, start, end);
}

// After a near miss, the game looks for the surface that the hull met.
Trace find_surface(const WorldFrame& frame, const Vec3f& eyes, Trace hit) {
  const Vec3f far = r(eyes + 2 * r(hit.end - eyes));
  if (const Trace ahead = sweep_world(frame, Hull::point, eyes, far); ahead.fraction < 1) return ahead;
  const double top = frame.rules.has_cs_entities ? kTallHead : 18;
  double nearest = INFINITY;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vec3 offset{(corner & 4U) != 0 ? 16.0 : -16.0, (corner & 2U) != 0 ? 16.0 : -16.0,
                      (corner & 1U) != 0 ? top : -18.0};
    const Trace aside = sweep_world(frame, Hull::point, eyes, r(far + offset));
    const double distance = length(r(aside.end - eyes));
    if (aside.fraction == 1 || distance >= nearest) continue;
    nearest = distance;
    hit = aside;
  }
  return hit;
}

}  // namespace

Trace aim_blow(const WorldFrame& frame, double reach) {
  const Vec3f eyes = r(frame.player->position + Vec3{0, 0, frame.player->eye});
  const Vec3f end = r(eyes + axes_of(frame.level.build, frame.view).forward * reach);
  if (const Trace line = sweep_world(frame, Hull::point, eyes, end); line.fraction < 1) return line;
  const Trace near = sweep_world(frame, Hull::ducked, eyes, end);
  const bool is_cycler = frame.level.owns(near.entity) && frame.get(near.entity).kind == EntityKind::cycler;
  return near.fraction == 1 || is_cycler ? near : find_surface(frame, eyes, near);
}

void strike(WorldFrame& frame, int slot, double amount) {
  const bool was_whole = health_left(frame.level, frame.state, slot).has_value();
  damage(frame, slot, amount);
  if (was_whole && !health_left(frame.level, frame.state, slot))
    frame.events.broken = static_cast<Slot>(slot);
}

std::optional<double> health_left(const Level& level, const WorldState& state, int slot) {
  if (!level.owns(slot)) return std::nullopt;
  const EntityKind kind = level.entities[slot].kind;
  const Blueprint& keys = level.blueprint(level.entities[slot]);
  if (kind != EntityKind::breakable && !(kind == EntityKind::crate && keys.has_flag(kCrateBreaks)))
    return std::nullopt;
  const EntityState& brush = entity_in(level, state, slot);
  if (brush.solidity != Solidity::solid || keys.has_flag(kBreaksOnlyWhenFired) ||
      keys.amount == kUnbreakableGlass)
    return std::nullopt;
  return brush.health;
}

void wield_knife(WorldFrame& frame, int buttons) {
  Gear& gear = frame.player->gear;
  if ((buttons & kSlash.button) == 0 && gear.last_blow != 0) {
    gear.last_blow = gear.last_wait = 0;
    gear.slash_wait = std::max(gear.slash_wait, 0.0F);
  }
  const KnifeBlow& blow = (buttons & kStab.button) != 0 && gear.stab_wait <= 0 ? kStab : kSlash;
  if ((buttons & blow.button) == 0 || !is_knife_ready(*frame.player, blow)) return;
  const Trace hit = aim_blow(frame, blow.reach);
  const std::size_t lands = hit.fraction < 1 ? 1 : 0;
  // Slashes that stay held keep an even pace.
  const bool keeps_pace = gear.last_blow != 0 && gear.slash_wait != -1 && frame.now > gear.last_blow;
  const double late = keeps_pace ? frame.now - gear.last_blow - gear.last_wait : 0;
  gear.slash_wait = gear.last_wait = r(r(blow.slash_wait[lands]) - late);
  gear.stab_wait = r(blow.stab_wait[lands]);
  gear.last_blow = r(frame.now);
  if (lands == 1) strike(frame, hit.entity, blow.damage);
}

}  // namespace strafeopt::goldsrc
