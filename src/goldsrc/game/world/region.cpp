#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Halvings of a box before it is given the benefit of the doubt.
constexpr int kMaxHalvings = 18;

bool is_solid_in_parts(const Scene& scene, Hull hull, const Box& box, int halvings) {
  if (!scene.inside_solid(hull, box.centre())) return false;
  for (const Body& solid : scene.solids) {
    // What can move may make room.
    if (!solid.reacts && is_solid_throughout(scene, solid.head(hull), local_box(solid, box))) return true;
  }
  if (halvings == kMaxHalvings) return false;
  const Vec3 size = box.max - box.min;
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  Box lower = box;
  Box upper = box;
  lower.max[axis] = upper.min[axis] = box.centre()[axis];
  return is_solid_in_parts(scene, hull, lower, halvings + 1) &&
         is_solid_in_parts(scene, hull, upper, halvings + 1);
}

bool holds_only(int contents, const Node* nodes, int node, const Box& box) {
  while (node >= 0) {
    const auto [low, high] = heights_over(nodes[node].plane, box);
    if (low < 0 && high >= 0 && !holds_only(contents, nodes, nodes[node].children[1], box)) return false;
    node = nodes[node].children[high >= 0 ? 0 : 1];
  }
  return node == contents;
}

// Grows `filled` by the parts of `cell` that are not empty. Only planes across an axis narrow the cell.
void add_filled_leaves(const Node* nodes, int node, Box cell, Box& filled) {
  for (; node >= 0; node = nodes[node].children[1]) {
    const Plane& plane = nodes[node].plane;
    Box above = cell;
    if (plane.type < 3) {
      above.min[plane.type] = std::max<double>(cell.min[plane.type], plane.distance);
      cell.max[plane.type] = std::min<double>(cell.max[plane.type], plane.distance);
    }
    add_filled_leaves(nodes, nodes[node].children[0], above, filled);
  }
  if (node != kEmpty) filled = filled.including(cell.min).including(cell.max);
}

}  // namespace

SolidExtent extent_of_hulls(const Scene& scene, const Body& body) {
  constexpr Vec3 kBeyondAll{1e30, 1e30, 1e30};
  Box filled{kBeyondAll, -kBeyondAll};
  for (const Hull hull : {Hull::standing, Hull::ducked})
    add_filled_leaves(scene.nodes_of(body), body.head(hull), {-kBeyondAll, kBeyondAll}, filled);
  // A trace stops short of a plane, and may go on from there on its other side.
  filled = filled.grown({1, 1, 1});
  return {r(filled.min), r(filled.max)};
}

bool is_solid_throughout(const Scene& scene, int node, const Box& box) {
  return holds_only(kSolid, scene.nodes.data(), node, box);
}

bool is_empty_throughout(const Scene& scene, int node, const Box& box) {
  return holds_only(kEmpty, scene.nodes.data(), node, box);
}

bool is_all_solid(const Scene& scene, Hull hull, const Box& box) {
  return is_solid_in_parts(scene, hull, box, 0);
}

}  // namespace strafeopt::goldsrc
