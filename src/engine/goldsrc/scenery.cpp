#include "engine/goldsrc/scenery.hpp"

#include <functional>

#include "goldsrc/game/world/faces.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr Vec3 kSkyward{0, 0, 1};
constexpr double kDeepestGround = 4096;

Box bounds_of(std::span<const Vec3> points) {
  Box box{points.front(), points.front()};
  for (const Vec3& point : points) box = box.including(point);
  return box;
}

// Cuts slopes into bands of height, which can be shaded and stacked like level floors.
void add_banded(std::vector<Patch>& patches, Patch::Kind kind, std::vector<Vec3> outline, double band) {
  if (outline.empty()) return;
  const Box box = bounds_of(outline);
  for (int step = static_cast<int>(std::floor(box.min.z / band)) + 1; step * band < box.max.z; ++step) {
    patches.push_back({kind, clip_outline(outline, -kSkyward, -step * band)});
    if (patches.back().outline.empty()) patches.pop_back();
    outline = clip_outline(outline, kSkyward, step * band);
  }
  if (!outline.empty()) patches.push_back({kind, std::move(outline)});
}

void append_lowest_first(std::vector<Patch>& patches, std::vector<Patch> more) {
  std::stable_sort(more.begin(), more.end(), [](const Patch& a, const Patch& b) {
    return bounds_of(a.outline).centre().z < bounds_of(b.outline).centre().z;
  });
  std::move(more.begin(), more.end(), std::back_inserter(patches));
}

void add_entities(std::vector<Patch>& patches, const Scene& scene,
                  const std::function<bool(const Box&)>& shown) {
  for (const Ladder& ladder : scene.ladders) {
    if (shown(ladder.bounds)) patches.push_back({Patch::Kind::ladder, box_outline(ladder.bounds)});
  }
  for (const Trigger& trigger : scene.triggers) {
    const auto kind = trigger.kind == Trigger::Kind::hurt ? Patch::Kind::hazard : Patch::Kind::trigger;
    if (shown(trigger.bounds)) patches.push_back({kind, box_outline(trigger.bounds)});
  }
}

// Divides the region into tiles over which the route's height is about the same, and cuts each at that
// height.
class Cutaway {
 public:
  Cutaway(const World& world, std::span<const Vec3> route, const Box& focus) : scene_(world.scene) {
    constexpr std::size_t kMostLandmarks = 500;
    for (std::size_t i = 0; i < route.size(); i += route.size() / kMostLandmarks + 1)
      landmarks_.push_back(route[i]);
    const Vec3 size = focus.max - focus.min;
    const double extent = std::max(size.x, size.y) + 256;
    region_ = focus.grown({1.5 * extent, 1.5 * extent, extent + kDeepestGround});
    if (world.from_map && region_.overlaps(*world.bounds)) {
      const Box map = world.bounds->grown({1, 1, 1});
      region_ = {map.nearest(region_.min), map.nearest(region_.max)};
    }
    smallest_tile_ = extent / 6;
    band_ = std::max(16.0, std::round(std::max(size.z, extent / 2) / 12));
    faces_ = upward_faces(scene_, region_);
  }

  std::vector<Patch> patches() {
    divide(region_);
    // Whatever is neither over a floor nor cut through is open. The margin keeps it from showing round a
    // wall.
    const Vec3 margin = (region_.max - region_.min) * 0.003;
    std::vector<Patch> all;
    if (scene_.world_contents >= 0) all.push_back({Patch::Kind::air, box_outline(region_.grown(-margin))});
    append_lowest_first(all, std::move(below_));
    all.insert(all.end(), section_.begin(), section_.end());
    append_lowest_first(all, std::move(above_));
    add_entities(all, scene_, [&](const Box& box) {
      return std::any_of(landmarks_.begin(), landmarks_.end(), [&](const Vec3& point) {
        return point.z > box.min.z - 72 && point.z < box.max.z + 72 &&
               box.distance(point) < 3 * smallest_tile_;
      });
    });
    return all;
  }

 private:
  // The highest of the nearest points, so that what the player jumps onto shows as a floor.
  double route_height(const Vec3& at) const {
    double nearest = kUnlimited;
    for (const Vec3& point : landmarks_) nearest = std::min(nearest, horizontal_length(point - at));
    double height = -kUnlimited;
    for (const Vec3& point : landmarks_) {
      if (horizontal_length(point - at) <= nearest + 48) height = std::max(height, point.z);
    }
    return height;
  }

  void divide(const Box& tile) {
    const Vec3 size = tile.max - tile.min;
    double low = kUnlimited;
    double high = -kUnlimited;
    for (const double across : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      for (const double along : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        const double height = route_height(tile.min + Vec3{size.x * across, size.y * along, 0});
        low = std::min(low, height);
        high = std::max(high, height);
      }
    }
    const int axis = size.x > size.y ? 0 : 1;
    // The odd fraction keeps the cut out of the map's own planes.
    if (high - low < 96 || size[axis] < smallest_tile_) return cut(tile, std::floor(high) + 0.37);
    Box first = tile;
    Box second = tile;
    first.max[axis] = second.min[axis] = tile.centre()[axis];
    divide(first);
    divide(second);
  }

  void cut(Box tile, double height) {
    for (const Patch& face : faces_) {
      const Box box = bounds_of(face.outline);
      if (!box.overlaps(tile) || box.min.z > height) continue;
      const auto outline = crop_outline(face.outline, tile);
      add_banded(below_, face.kind, clip_outline(outline, -kSkyward, -height), band_);
      // A slope that starts below the route is shown to its top, not as a wall.
      if (box.max.z > height) add_banded(above_, face.kind, clip_outline(outline, kSkyward, height), band_);
    }
    tile.max.z = height;
    for (Patch& patch : cross_section(scene_, box_outline(tile))) section_.push_back(std::move(patch));
  }

  const Scene& scene_;
  std::vector<Vec3> landmarks_;
  Box region_;
  double smallest_tile_ = 0;
  double band_ = 0;
  std::vector<Patch> faces_;
  std::vector<Patch> below_;
  std::vector<Patch> section_;
  std::vector<Patch> above_;
};

}  // namespace

Scenery route_scenery(const Scenario& scenario, std::span<const Vec3> route) {
  const Goal& goal = scenario.goal;
  Scenery scenery{.enclosed = scenario.world->from_map,
                  .goal = goal.entity ? goal.entity->finish.box : goal.reach,
                  .waypoints = goal.waypoints,
                  .keep_out = goal.keep_out};
  if (route.empty()) return scenery;
  Box focus = bounds_of(route);
  for (const Box& box : goal.waypoints) focus = focus.including(box.nearest(route.front()));
  if (scenery.goal) focus = focus.including(scenery.goal->nearest(route.front()));
  scenery.patches = Cutaway(*scenario.world, route, focus).patches();
  for (const Vec3& point : route) {
    const Trace down = trace(scenario.scene(), Hull::point, r(point), r(point - kSkyward * kDeepestGround));
    const bool found = down.fraction < 1 && !down.started_solid;
    scenery.ground.push_back(found ? std::optional<double>(down.end.z) : std::nullopt);
  }
  return scenery;
}

Scenery map_scenery(const World& world) { return map_scenery(world, *world.bounds); }

Scenery map_scenery(const World& world, const Box& bounds) {
  Scenery scenery{.enclosed = world.from_map};
  const Box region = bounds.grown({1, 1, 1});
  std::vector<Patch> floors;
  for (const Patch& face : upward_faces(world.scene, region))
    add_banded(floors, face.kind, face.outline, (region.max.z - region.min.z) / 24);
  append_lowest_first(scenery.patches, std::move(floors));
  add_entities(scenery.patches, world.scene, [](const Box& /*box*/) { return true; });
  return scenery;
}

}  // namespace strafeopt::goldsrc
