#pragma once

#include <algorithm>

#include "core/vec3.hpp"

namespace strafeopt {

// An axis-aligned box; its bounds belong to it.
struct Box {
  Vec3 min;
  Vec3 max;

  constexpr bool contains(const Vec3& p) const {
    return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y && p.z >= min.z && p.z <= max.z;
  }
  constexpr bool overlaps(const Box& other) const {
    return min.x <= other.max.x && max.x >= other.min.x && min.y <= other.max.y && max.y >= other.min.y &&
           min.z <= other.max.z && max.z >= other.min.z;
  }
  constexpr Vec3 centre() const { return (min + max) * 0.5; }
  constexpr Box grown(const Vec3& by) const { return {min - by, max + by}; }
  constexpr Box moved(const Vec3& by) const { return {min + by, max + by}; }
  constexpr Box including(const Vec3& p) const {
    return {{std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)},
            {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)}};
  }
  constexpr Vec3 nearest(const Vec3& p) const {
    return {std::clamp(p.x, min.x, max.x), std::clamp(p.y, min.y, max.y), std::clamp(p.z, min.z, max.z)};
  }
  double distance(const Vec3& p) const { return length(p - nearest(p)); }

  // The fraction of the straight path from `from` to `inside` that lies before the box.
  constexpr double entry_fraction(const Vec3& from, const Vec3& inside) const {
    const Vec3 face = nearest(from);
    double fraction = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (face[axis] == from[axis]) continue;
      fraction = std::max(fraction, (face[axis] - from[axis]) / (inside[axis] - from[axis]));
    }
    return fraction;
  }
};

}  // namespace strafeopt
