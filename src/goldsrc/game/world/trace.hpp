#pragma once

#include <cstdint>

#include "goldsrc/game/rules/ruleset.hpp"
#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// A trace stops this far short of the plane that it hits.
inline constexpr double kTraceGap = 1.0 / 32;

struct Trace {
  double fraction = 1;
  Vec3f end;
  // Zero when nothing was hit.
  Vec3f normal;
  std::int16_t entity = -1;
  bool started_solid = false;
  bool all_solid = false;
};

// Moves a hull's centre along a straight line through every solid of the scene. The rounding is the build's
// `windows_rounding`; a probe whose last bit does not matter may leave it out.
Trace trace(const Scene& scene, Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding = {true});

// The same against one body alone.
Trace trace(const Scene& scene, const Body& body, Hull hull, const Vec3f& start, const Vec3f& end,
            Rounding rounding = {true});

// The server's own trace, for shoves and blows: the world first, and then the other solids up to where that
// ended. It may leave a solid that it starts in.
Trace sweep(const Scene& scene, Hull hull, const Vec3f& start, const Vec3f& end);
// The same against one body alone.
Trace sweep(const Scene& scene, const Body& body, Hull hull, const Vec3f& start, const Vec3f& end);

// Appends the tree in which a point stands for the box `mover` meeting the box `solid`, and returns its head.
std::int32_t add_box_tree(std::vector<Node>& nodes, const Box& solid, const Box& mover);

}  // namespace strafeopt::goldsrc
