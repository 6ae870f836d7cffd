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

std::vector<Vec3> clip_outline(const std::vector<Vec3>& outline, const Vec3& normal, double distance) {
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3& from = outline[i];
    const Vec3& to = outline[(i + 1) % outline.size()];
    const double before = dot(normal, from) - distance;
    const double after = dot(normal, to) - distance;
    if (before >= 0) kept.push_back(from);
    if (before * after < 0) kept.push_back(from + (to - from) * (before / (before - after)));
  }
  if (kept.size() < 3) kept.clear();
  return kept;
}

std::vector<Vec3> crop_outline(std::vector<Vec3> outline, const Box& box) {
  for (int axis = 0; axis < 2; ++axis) {
    Vec3 normal;
    normal[axis] = 1;
    outline = clip_outline(clip_outline(outline, normal, box.min[axis]), -normal, -box.max[axis]);
  }
  return outline;
}

}  // namespace strafeopt
