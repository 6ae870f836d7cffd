#include "stance/terrain.hpp"

#include <limits>

#include "stance/rules.hpp"

namespace strafeopt::stance {

double Footing::steepness() const { return slope_of(length(gradient), 1); }

double Footing::slope_along(const Vec3& direction) const {
  return slope_of(dot(gradient, direction), horizontal_length(direction));
}

Footing Terrain::footing(const Vec3& p, double swim_depth) const {
  const int columns = static_cast<int>(heights[0].size()) - 1;
  const int rows = static_cast<int>(heights.size()) - 1;
  const double width = (area.max.x - area.min.x) / columns;
  const double depth = (area.max.y - area.min.y) / rows;
  const Vec3 inside = area.nearest(p) - area.min;
  const int column = std::min(static_cast<int>(inside.x / width), columns - 1);
  const int row = std::min(static_cast<int>(inside.y / depth), rows - 1);
  const double u = inside.x / width - column;
  const double v = inside.y / depth - row;
  const double corner = heights[row][column];
  const double along_x = heights[row][column + 1] - corner;
  const double along_y = heights[row + 1][column] - corner;
  const double twist = heights[row + 1][column + 1] - corner - along_x - along_y;
  Footing footing{corner + along_x * u + along_y * v + twist * u * v,
                  {(along_x + twist * v) / width, (along_y + twist * u) / depth, 0}};

  for (const Zone& ledge : ledges) {
    if (ledge.area.contains(horizontal(p)) && ledge.value > footing.height) footing = {ledge.value};
  }
  for (const Zone& water : waters) {
    if (!water.area.contains(horizontal(p)) || water.value <= footing.height) continue;
    footing.wet = true;
    if (water.value - swim_depth >= footing.height) footing = {water.value - swim_depth, {}, true, true};
  }
  return footing;
}

double Terrain::loudness(const Vec3& p) const {
  double factor = 1;
  for (const Zone& surface : surfaces) {
    if (surface.area.contains(horizontal(p))) factor = surface.value;
  }
  return factor;
}

double Terrain::listener_distance(const Vec3& p) const {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Vec3& listener : listeners) nearest = std::min(nearest, horizontal_length(listener - p));
  return nearest;
}

}  // namespace strafeopt::stance
