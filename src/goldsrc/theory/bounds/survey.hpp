#pragma once

#include "frame/envelope.hpp"
#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// Errs on the side of finding things: what it does not name, a player in the box cannot touch.
struct Survey {
  frame::Terrain terrain;
  bool wall = false;
  // Something that changes speed, position or the rules at will: a push, a conveyor, a current, a teleport, a
  // gravity or friction trigger. Also a tree too tangled to walk.
  bool lawless = false;
  // The most by which the squared length of a solid's normal exceeds 1.
  double normal_excess = 0;
  // The normal of the last face, and whether any face has another.
  Vec3 normal;
  bool has_several_normals = false;
};

// What a player whose centre stays in `box` may touch.
Survey survey(const Scene& scene, const Box& box);

}  // namespace strafeopt::goldsrc
