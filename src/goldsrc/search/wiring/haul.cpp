#include "goldsrc/search/wiring/haul.hpp"

#include "goldsrc/game/entities/changes.hpp"

namespace strafeopt::goldsrc {

Box box_of_crate(const Level& level, const WorldState& world, Slot crate) {
  const SolidExtent& box = entity_in(level, world, crate).box;
  return {box.min, box.max};
}

Vec3 Haul::way_left(const Level& level, const WorldState& world) const {
  const Box box = box_of_crate(level, world, crate);
  const Vec3 end = to.nearest(box.centre());
  return horizontal(end - box.nearest(end));
}

float Haul::seconds_left(const Level& level, const WorldState& world) const {
  // Slow enough that a push outweighs the walk round the crate.
  constexpr double kHaulSpeed = 40;
  return static_cast<float>(length(way_left(level, world)) / kHaulSpeed);
}

Vec3 main_axis(const Vec3& way) {
  return std::abs(way.x) >= std::abs(way.y) ? Vec3{std::copysign(1.0, way.x), 0, 0}
                                            : Vec3{0, std::copysign(1.0, way.y), 0};
}

Vec3 pushing_spot(const Box& crate, const Vec3& axis) {
  const double half = std::abs(dot(crate.max - crate.min, axis)) / 2;
  return with_z(crate.centre() - axis * (half + 20), crate.min.z);
}

}  // namespace strafeopt::goldsrc
