#include "formats/free_position.hpp"

#include <limits>

namespace strafeopt::goldsrc {
namespace {

// The gap that the game keeps between the player and a surface.
constexpr double kNudge = 0.03125;
constexpr int kMostNudges = 2048;

std::optional<Vec3f> first_free_along(const Scene& scene, Hull hull, const Vec3& from, const Vec3& way) {
  const auto at = [&](int nudges) { return r(from + way * (nudges * kNudge)); };
  const auto is_free = [&](int nudges) { return !scene.inside_solid(hull, at(nudges)); };
  int clear = 1;
  while (clear <= kMostNudges && !is_free(clear)) clear *= 2;
  if (clear > kMostNudges) return std::nullopt;
  for (int blocked = clear / 2; clear - blocked > 1;) {
    const int middle = (blocked + clear) / 2;
    (is_free(middle) ? clear : blocked) = middle;
  }
  return at(is_free(clear + 1) ? clear + 1 : clear);
}

}  // namespace

std::optional<Vec3f> nearest_free_position(const Scene& scene, Hull hull, const Vec3f& stuck) {
  std::optional<Vec3f> nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const double z : {1, 0, -1}) {
    for (const double y : {0, 1, -1}) {
      for (const double x : {0, 1, -1}) {
        const auto found = first_free_along(scene, hull, stuck, {x, y, z});
        if (!found || length(*found - stuck) >= least) continue;
        least = length(*found - stuck);
        nearest = found;
      }
    }
  }
  return nearest;
}

std::optional<Vec3f> free_position_in(const Scene& scene, const Box& bounds, const Vec3f& wanted) {
  if (!scene.inside_solid(Hull::standing, wanted)) return wanted;
  std::optional<Vec3f> nearest = nearest_free_position(scene, Hull::standing, wanted);
  const Vec3 size = bounds.max - bounds.min;
  for (int cells = 16; !nearest && cells <= 128; cells *= 2) {
    for (int cell = 0; cell < cells * cells * cells; ++cell) {
      const auto along = [&](int stride) {
        const int index = cell / stride % cells;
        return (index + 0.5) / cells;
      };
      const Vec3f place =
          r(bounds.min + Vec3{size.x * along(1), size.y * along(cells), size.z * along(cells * cells)});
      if (nearest && length(place - wanted) >= length(*nearest - wanted)) continue;
      if (!scene.inside_solid(Hull::standing, place)) nearest = place;
    }
  }
  return nearest;
}

}  // namespace strafeopt::goldsrc
