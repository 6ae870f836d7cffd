#pragma once

#include <optional>
#include <vector>

#include "core/box.hpp"

namespace strafeopt::stance {

// A rectangle, with a ledge's top, a water's level or a surface's loudness.
struct Zone {
  Box area;
  double value = 0;
};

// What carries a player at one point.
struct Footing {
  // Of the feet. A swimmer's hang a fixed depth below the surface.
  double height = 0;
  // The rise for each metre along x and y.
  Vec3 gradient;
  bool wet = false;
  bool deep = false;

  double steepness() const;
  // Positive uphill.
  double slope_along(const Vec3& direction) const;
};

struct Terrain {
  // Heights at the corners of equal cells that fill `area`, in rows of rising y.
  Box area{{0, 0, 0}, {100, 100, 0}};
  std::vector<std::vector<double>> heights{{0, 0}, {0, 0}};
  std::vector<Zone> ledges;
  std::vector<Zone> waters;
  std::vector<Zone> surfaces;
  std::vector<Vec3> listeners;
  // Where a mount waits.
  std::optional<Vec3> mount;

  bool contains(const Vec3& p) const { return area.contains(horizontal(p)); }
  Footing footing(const Vec3& p, double swim_depth) const;
  double loudness(const Vec3& p) const;
  // Horizontal; infinite without listeners.
  double listener_distance(const Vec3& p) const;
};

}  // namespace strafeopt::stance
