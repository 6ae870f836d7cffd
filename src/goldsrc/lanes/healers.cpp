#include "goldsrc/lanes/healers.hpp"

namespace strafeopt::goldsrc {

// The twin of the test in `dose_from`, where the time is a float.
int resting_frames(const Level& level, const WorldForecast::Glimpse& glimpse, Slot slot, double dt) {
  const EntityState& healer = entity_in(level, glimpse.earlier, slot);
  const double clock = glimpse.earlier.clock + glimpse.frames_since * dt;
  const double rounding = 0x1p-23 * std::abs(healer.ready) + 1e-9;
  if (healer.kind != EntityKind::hurt || clock - rounding <= healer.last) return 0;
  return static_cast<int>(std::ceil(std::clamp(healer.ready - rounding - clock, 0.0, 1.0) / dt));
}

bool may_touch(const FreeRegion& region, const EntityState& healer) {
  return region.box.grown({18, 18, 38}).overlaps({healer.box.min, healer.box.max});
}

bool avoid_healer(FreeRegion& region, const World& world, Slot healer, Hull hull, const Vec3& p,
                  const Vec3& step) {
  const EntityState& entity = world.level->entities[healer];
  return avoid_moving_body(region, world.scene, body_of(*world.level, entity, nullptr),
                           {entity.origin, entity.origin}, 0, hull, p, step);
}

}  // namespace strafeopt::goldsrc
