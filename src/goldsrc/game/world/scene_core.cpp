#include "goldsrc/game/world/scene_core.hpp"

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {

SceneCore::SceneCore(const Scene& scene, Hull hull, const Box& box) : scene_(scene), hull_(hull), box_(box) {
  for (const Body& solid : scene.solids) {
    const Box local = local_box(solid, box).grown({0.25, 0.25, 0.25});
    const Node* nodes = scene.nodes_of(solid);
    int node = solid.head(hull);
    while (node >= 0) {
      const auto [low, high] = heights_over(nodes[node].plane, local);
      if (low < 0 && high >= 0) break;
      node = nodes[node].children[high < 0 ? 1 : 0];
    }
    if (node >= 0 || node == kSolid) solids_.emplace_back(solid).heads[static_cast<std::size_t>(hull)] = node;
  }
}

Trace SceneCore::trace(const Vec3f& start, const Vec3f& end, Rounding rounding) const {
  Trace nearest{.end = end};
  for (const Body& solid : solids_) {
    const Trace result = goldsrc::trace(scene_, solid, hull_, start, end, rounding);
    if (result.fraction < nearest.fraction) nearest = result;
  }
  return nearest;
}

bool SceneCore::inside_solid(const Vec3f& p) const {
  return std::any_of(solids_.begin(), solids_.end(),
                     [&](const Body& solid) { return scene_.contents_of(solid, hull_, p) == kSolid; });
}

}  // namespace strafeopt::goldsrc
