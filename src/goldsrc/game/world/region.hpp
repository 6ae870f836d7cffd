#pragma once

#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

struct HeightRange {
  double low = 0;
  double high = 0;
};

// The least and greatest height over a plane of any point of a box.
inline HeightRange heights_over(const Plane& plane, const Box& box) {
  if (plane.type < 3) return {box.min[plane.type] - plane.distance, box.max[plane.type] - plane.distance};
  const Vec3 half = (box.max - box.min) * 0.5;
  const Vec3 n = plane.normal;
  const double spread = std::abs(n.x) * half.x + std::abs(n.y) * half.y + std::abs(n.z) * half.z;
  const double middle = plane.height(box.centre());
  return {middle - spread, middle + spread};
}

// A box in the body's own coordinates that holds this one.
inline Box local_box(const Body& body, const Box& box) {
  if (body.axes == nullptr) return box.moved(-body.origin);
  const Vec3 half = (box.max - box.min) * 0.5;
  // One more, for the rounding of the turn.
  const auto reach = [&](const Vec3& axis) {
    return std::abs(axis.x) * half.x + std::abs(axis.y) * half.y + std::abs(axis.z) * half.z + 1;
  };
  const Vec3 centre = body.local(box.centre());
  return Box{centre, centre}.grown({reach(body.axes->forward), reach(body.axes->left), reach(body.axes->up)});
}

// Whether every leaf of a tree that the box can reach is solid; or is empty.
bool is_solid_throughout(const Scene& scene, int node, const Box& box);
bool is_empty_throughout(const Scene& scene, int node, const Box& box);

// Outside this, both of the player's hulls are empty.
SolidExtent extent_of_hulls(const Scene& scene, const Body& body);

// True only if the hull is solid all over the box. A box that only several solids fill together may be taken
// for free.
bool is_all_solid(const Scene& scene, Hull hull, const Box& box);

}  // namespace strafeopt::goldsrc
