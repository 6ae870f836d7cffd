#include "goldsrc/search/explore/footing.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <deque>

#include "core/random.hpp"
#include "goldsrc/game/world/faces.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

// By Medium. A landing is kept to a block's size; a flight or a dive has more room to correct itself.
constexpr Vec3 kCellSizes[] = {{32, 32, 16}, {96, 96, 64}, {48, 48, 48}, {32, 32, 32}};
// Around the start, the shapes and the goal, in a world without walls.
constexpr double kOpenReach = 1024;
constexpr double kMostCellsInFace = 1 << 20;

std::uint64_t grid_index(double at) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(std::clamp(at, -1e6, 1e6)))) &
         0x1FFFFFU;
}

std::uint64_t column_key(double x, double y) {
  return grid_index(x / Footing::kColumnWidth) << 32U | grid_index(y / Footing::kColumnWidth);
}

Box footing_region(const Scenario& scenario) {
  if (scenario.world->from_map) return scenario.world->bounds->grown({64, 64, 1024});
  Box box = scenario.world->bounds.value_or(Box{scenario.start.position, scenario.start.position})
                .including(scenario.start.position);
  for (const Box& waypoint : scenario.goal.waypoints) box = box.including(waypoint.centre());
  if (scenario.goal.reach) box = box.including(scenario.goal.reach->nearest(box.centre()));
  return box.grown({kOpenReach, kOpenReach, kOpenReach});
}

struct FoundSpot {
  std::uint64_t cell = 0;
  std::uint32_t order = 0;
  Spot spot;
  // Of its piece of face.
  SolidExtent extent;
};

class SpotCollector {
 public:
  explicit SpotCollector(const Scenario& scenario) : scene_(scenario.scene()), scenario_(scenario) {}

  // `lift` is how far the face lies above the feet.
  void add_face(const std::vector<Vec3>& outline, Medium medium, double lift) {
    Box bounds{outline[0], outline[0]};
    for (const Vec3& corner : outline) bounds = bounds.including(corner);
    const double size = kCellSizes[0].x;
    if ((bounds.max.x - bounds.min.x + size) * (bounds.max.y - bounds.min.y + size) >
        kMostCellsInFace * size * size)
      return;
    for (auto x = std::llround(std::floor(bounds.min.x / size)); x * size < bounds.max.x; ++x) {
      for (auto y = std::llround(std::floor(bounds.min.y / size)); y * size < bounds.max.y; ++y) {
        const auto piece =
            crop_outline(outline, {{x * size, y * size, 0}, {(x + 1) * size, (y + 1) * size, 0}});
        Vec3 sum;
        for (const Vec3& corner : piece) sum = sum + corner;
        if (piece.empty()) continue;
        Box extent{piece[0], piece[0]};
        for (const Vec3& corner : piece) extent = extent.including(corner);
        add(sum * (1.0 / static_cast<double>(piece.size())) - Vec3{0, 0, lift}, medium,
            extent.moved({0, 0, -lift}));
      }
    }
  }

  void add_ladder(const Box& bounds) {
    const Box reach = bounds.grown({12, 12, 0});
    const Vec3 size = reach.max - reach.min;
    if (size.x * size.y * size.z > 1e9) return;
    const auto steps = [&](int axis) { return static_cast<int>(size[axis] / 24) + 1; };
    for (int x = 0; x <= steps(0); ++x) {
      for (int y = 0; y <= steps(1); ++y) {
        for (int z = 0; z < steps(2); ++z) {
          const Vec3 feet =
              reach.min + Vec3{size.x * x / steps(0), size.y * y / steps(1), size.z * z / steps(2) - 18};
          add(feet, Medium::ladder, Box{feet, feet}.grown({16, 16, 16}));
        }
      }
    }
  }

  // The first spot that was found in each cell, in order of column and then of cell.
  std::deque<FoundSpot> take_spots() {
    std::ranges::sort(spots_, {}, [](const FoundSpot& found) { return std::pair(found.cell, found.order); });
    for (std::size_t index = spots_.size(); index-- > 1;) {
      FoundSpot& before = spots_[index - 1];
      const SolidExtent& more = spots_[index].extent;
      if (before.cell == spots_[index].cell)
        before.extent = {SolidExtent::around(before.extent.min, more.min).min,
                         SolidExtent::around(before.extent.max, more.max).max};
    }
    const auto share_a_cell = [](const FoundSpot& a, const FoundSpot& b) { return a.cell == b.cell; };
    spots_.erase(std::unique(spots_.begin(), spots_.end(), share_a_cell), spots_.end());
    std::ranges::sort(spots_, {}, [](const FoundSpot& found) {
      return std::pair(column_key(found.spot.feet.x, found.spot.feet.y), found.cell);
    });
    number_surfaces();
    return std::move(spots_);
  }

 private:
  // Spots are on one surface if their pieces of face meet within a step's height.
  void number_surfaces() {
    const auto column_of = [](const FoundSpot& found) {
      return column_key(found.spot.feet.x, found.spot.feet.y);
    };
    boost::disjoint_sets_with_storage<> sets(spots_.size());
    for (std::size_t index = 0; index < spots_.size(); ++index) {
      const FoundSpot& found = spots_[index];
      const Box reach = Box{found.extent.min, found.extent.max}.grown({1, 1, scenario_.settings.step_size});
      for (const Vec3 offset : {Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}}) {
        const Vec3 near = found.spot.feet + offset * Footing::kColumnWidth;
        const std::uint64_t column = column_key(near.x, near.y);
        for (auto other = std::ranges::lower_bound(spots_, column, {}, column_of);
             other != spots_.end() && column_of(*other) == column; ++other) {
          if (other->spot.medium == found.spot.medium &&
              reach.overlaps({other->extent.min, other->extent.max}))
            sets.union_set(index, static_cast<std::size_t>(other - spots_.begin()));
        }
      }
    }
    for (std::size_t index = 0; index < spots_.size(); ++index)
      spots_[index].spot.surface = static_cast<std::uint32_t>(1 + sets.find_set(index));
  }

  void add(const Vec3& feet, Medium medium, const Box& extent) {
    if (!scene_.inside_solid(Hull::ducked, feet + Vec3{0, 0, 18.5}) && !is_forbidden_footing(scenario_, feet))
      spots_.push_back({cell_of(feet, medium, 0),
                        static_cast<std::uint32_t>(spots_.size()),
                        {r(feet), medium},
                        {r(extent.min), r(extent.max)}});
  }

  const Scene& scene_;
  const Scenario& scenario_;
  // A wide floor has a million, which a map would hold in three times the memory.
  std::deque<FoundSpot> spots_;
};

}  // namespace

bool is_forbidden_footing(const Scenario& scenario, const Vec3& feet) {
  const Scene& scene = scenario.scene();
  const Vec3 centre = feet + Vec3{0, 0, 36.5};
  const auto repels = [&](const Trigger& trigger) {
    const bool is_bad = trigger.kind == Trigger::Kind::teleport ||
                        (trigger.kind == Trigger::Kind::hurt && scenario.goal.avoid_hurt);
    return is_bad && trigger.bounds.grown({17, 17, 37}).contains(centre) &&
           trace(scene, trigger.body, Hull::standing, r(centre), r(centre)).started_solid;
  };
  return std::ranges::any_of(scene.triggers, repels) ||
         std::ranges::any_of(scenario.goal.keep_out, [&](const Box& box) { return box.contains(centre); });
}

std::uint64_t cell_of(const Vec3& feet, Medium medium, std::uint32_t layer, int scale) {
  const Vec3 size = kCellSizes[static_cast<int>(medium)] * scale;
  // Floors mostly lie at multiples of 16, and feet a hair above them.
  const std::uint64_t grid = grid_index(feet.x / size.x) << 42U | grid_index(feet.y / size.y) << 21U |
                             grid_index((feet.z + 4) / size.z);
  return scramble(scramble(grid) + (std::uint64_t{layer} << 8U) + 16 * scale + static_cast<int>(medium)) | 1U;
}

Footing::Footing(const Scenario& scenario) : region_(footing_region(scenario)) {
  const Scene& scene = scenario.scene();

  SpotCollector collector(scenario);
  for (const Patch& face : upward_faces(scene, region_, Hull::ducked)) {
    if (face.kind != Patch::Kind::water)
      collector.add_face(face.outline, face.kind == Patch::Kind::floor ? Medium::ground : Medium::air,
                         half_height(Hull::ducked));
  }
  for (const Patch& face : upward_faces(scene, region_)) {
    if (face.kind == Patch::Kind::water) collector.add_face(face.outline, Medium::water, 40);
  }
  for (const Ladder& ladder : scene.ladders) collector.add_ladder(ladder.bounds);
  double lowest = scenario.start.position.z;
  for (const Trigger& trigger : scene.triggers) lowest = std::min(lowest, trigger.bounds.min.z);
  for (const Box& waypoint : scenario.goal.waypoints) lowest = std::min(lowest, waypoint.max.z);
  if (scenario.goal.reach) lowest = std::min(lowest, scenario.goal.reach->max.z);
  for (auto found = collector.take_spots(); !found.empty(); found.pop_front()) {
    const Spot& spot = found.front().spot;
    columns_[column_key(spot.feet.x, spot.feet.y)].push_back(spot);
    ground_cells_ += spot.medium == Medium::air ? 0 : 1;
    lowest = std::min<double>(lowest, spot.feet.z);
  }
  // Nothing brings back a player who has fallen below all there is.
  if (!scenario.world->from_map && scenario.settings.gravity > 0 && scene.volumes.empty())
    region_.min.z = std::max(region_.min.z, lowest - 64);
}

std::uint32_t Footing::surface_at(const Vec3& feet, Medium medium) const {
  const std::uint64_t cell = cell_of(feet, medium, 0);
  for (const Spot& spot : column_at(feet.x, feet.y)) {
    if (spot.medium == medium && cell_of(spot.feet, medium, 0) == cell) return spot.surface;
  }
  return 0;
}

std::vector<Spot> Footing::spots() const {
  std::vector<std::uint64_t> keys;
  for (const auto& [key, column] : columns_) keys.push_back(key);
  std::ranges::sort(keys);
  std::vector<Spot> all;
  for (const std::uint64_t key : keys) std::ranges::copy(columns_.at(key), std::back_inserter(all));
  return all;
}

std::span<const Spot> Footing::column_at(double x, double y) const {
  const auto found = columns_.find(column_key(x, y));
  return found == columns_.end() ? std::span<const Spot>() : found->second;
}

}  // namespace strafeopt::goldsrc
