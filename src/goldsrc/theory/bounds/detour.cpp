#include "goldsrc/theory/bounds/detour.hpp"

#include <limits>

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kFloorPlanCells = 256;
constexpr std::size_t kMostCorners = 1000;
constexpr double kEveryHeight = 1e12;

// The squares of a grid that the player's centre cannot enter at any height. All beyond the grid is open.
class FloorPlan {
 public:
  FloorPlan(const Scene& scene, const Box& bounds, const Box& kept_open)
      : cell_(std::max({4.0, (bounds.max.x - bounds.min.x) / kFloorPlanCells,
                        (bounds.max.y - bounds.min.y) / kFloorPlanCells})),
        origin_(horizontal(bounds.min)),
        closed_(static_cast<std::size_t>(kFloorPlanCells) * kFloorPlanCells) {
    for (int y = 0; y < kFloorPlanCells; ++y) {
      for (int x = 0; x < kFloorPlanCells; ++x) {
        // The margin is far wider than anything that a trace can graze.
        const Box column = Box{corner(x, y), corner(x + 1, y + 1)}.grown({1, 1, kEveryHeight});
        closed_[y * kFloorPlanCells + x] = !column.overlaps(kept_open) &&
                                           is_all_solid(scene, Hull::ducked, column) &&
                                           is_all_solid(scene, Hull::standing, column);
      }
    }
  }

  // The only places at which a shortest path can bend.
  std::vector<Vec3> outer_corners() const {
    std::vector<Vec3> corners;
    for (int y = 0; y <= kFloorPlanCells; ++y) {
      for (int x = 0; x <= kFloorPlanCells; ++x) {
        const bool rising = closed(x, y) || closed(x - 1, y - 1);
        const bool falling = closed(x - 1, y) || closed(x, y - 1);
        if (rising != falling) corners.push_back(corner(x, y));
      }
    }
    return corners;
  }

  // May miss a clipped corner, which only shortens the path.
  bool sees(const Vec3& from, const Vec3& to) const {
    const auto samples = static_cast<int>(std::min(2 * length(to - from) / cell_, 4.0 * kFloorPlanCells)) + 1;
    for (int i = 1; i < samples; ++i) {
      if (is_buried(from + (to - from) * (1.0 * i / samples))) return false;
    }
    return true;
  }

 private:
  Vec3 corner(int x, int y) const { return origin_ + Vec3{x * cell_, y * cell_, 0}; }

  bool closed(int x, int y) const {
    return x >= 0 && y >= 0 && x < kFloorPlanCells && y < kFloorPlanCells && closed_[y * kFloorPlanCells + x];
  }

  bool is_buried(const Vec3& point) const {
    const Vec3 p = (point - origin_) * (1 / cell_);
    const auto index = [](double at) { return static_cast<int>(std::floor(at)); };
    for (const double dx : {-1e-6, 1e-6}) {
      if (!closed(index(p.x + dx), index(p.y - 1e-6)) || !closed(index(p.x + dx), index(p.y + 1e-6)))
        return false;
    }
    return true;
  }

  double cell_;
  Vec3 origin_;
  std::vector<bool> closed_;
};

struct DetourStop {
  Vec3 place;
  double way = std::numeric_limits<double>::infinity();
  double left = 0;
};

}  // namespace

double shortest_detour(const World& world, const Vec3& start, const Box& goal) {
  if (!world.from_map || !world.bounds) return 0;
  const FloorPlan plan(world.scene, *world.bounds, goal);
  const Box target{horizontal(goal.min), horizontal(goal.max)};
  std::vector<DetourStop> open{{horizontal(start), 0}};
  for (const Vec3& corner : plan.outer_corners()) open.push_back({corner});
  if (open.size() > kMostCorners) return 0;
  for (DetourStop& stop : open) stop.left = target.distance(stop.place);

  // A* over the corners that see each other.
  while (!open.empty()) {
    const auto next = std::min_element(
        open.begin(), open.end(),
        [](const DetourStop& a, const DetourStop& b) { return a.way + a.left < b.way + b.left; });
    const DetourStop here = *next;
    if (std::isinf(here.way)) break;
    if (plan.sees(here.place, target.nearest(here.place))) return here.way + here.left;
    open.erase(next);
    for (DetourStop& stop : open) {
      const double way = here.way + length(stop.place - here.place);
      if (way < stop.way && plan.sees(here.place, stop.place)) stop.way = way;
    }
  }
  return 0;
}

}  // namespace strafeopt::goldsrc
