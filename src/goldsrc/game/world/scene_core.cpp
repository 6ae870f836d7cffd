#include "goldsrc/game/world/scene_core.hpp"

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {

SceneCore::SceneCore(const Scene& scene, Hull hull, const Box& box)
    : scene_(scene), hull_(hull), box_{r(box.min), r(box.max)} {
  // The rest is for the rounding of points into a body's own coordinates.
  const Box wider = Box{box_.min, box_.max}.grown({0.25, 0.25, 0.25});
  for (const Body& solid : scene.solids) {
    int node = solid.head(hull);
    if (node == kEmpty) continue;
    const Box local = local_box(solid, wider);
    for (const Node* nodes = scene.nodes_of(solid); node >= 0;) {
      const auto [low, high] = heights_over(nodes[node].plane, local);
      if (low < 0 && high >= 0) break;
      node = nodes[node].children[high < 0 ? 1 : 0];
    }
    if (node >= 0 || node == kSolid) solids_.emplace_back(solid).heads[static_cast<std::size_t>(hull)] = node;
  }
}

inline std::span<const Body> SceneCore::solids_for(Hull hull, const Vec3f& start, const Vec3f& end) const {
  const auto [low, high] = SolidExtent::around(start, end);
  const bool holds = hull == hull_ && low.x >= box_.min.x && low.y >= box_.min.y && low.z >= box_.min.z &&
                     high.x <= box_.max.x && high.y <= box_.max.y && high.z <= box_.max.z;
  return holds ? std::span(solids_.data(), solids_.size()) : std::span(scene_.solids);
}

Trace SceneCore::trace(Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding) {
  Trace nearest{.end = end};
  for (const Body& solid : solids_for(hull, start, end)) {
    const Trace result = goldsrc::trace(scene_, solid, hull, start, end, rounding);
    if (result.fraction == nearest.fraction && nearest.entity > 0) has_seen_tie_ = true;
    if (result.fraction < nearest.fraction) nearest = result;
  }
  return nearest;
}

bool SceneCore::inside_solid(const Vec3f& p) const {
  for (const Body& solid : solids_for(hull_, p, p)) {
    if (scene_.contents_of(solid, hull_, p) == kSolid) return true;
  }
  return false;
}

}  // namespace strafeopt::goldsrc
