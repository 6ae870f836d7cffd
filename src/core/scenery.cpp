#include "core/scenery.hpp"

#include <numbers>

namespace strafeopt {

std::vector<Vec3> box_outline(const Box& box) {
  const double top = box.max.z;
  return {with_z(box.min, top), {box.max.x, box.min.y, top}, box.max, {box.min.x, box.max.y, top}};
}

std::vector<Vec3> circle_outline(const Vec3& centre, double radius) {
  constexpr int kCorners = 48;
  std::vector<Vec3> outline;
  outline.reserve(kCorners);
  for (int corner = 0; corner < kCorners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / kCorners;
    outline.push_back(centre + radius * Vec3{r(std::cos(angle)), r(std::sin(angle)), 0});
  }
  return outline;
}

}  // namespace strafeopt
