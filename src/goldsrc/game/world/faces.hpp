#pragma once

#include <vector>

#include "core/scenery.hpp"
#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// These read the point hulls, which shapes and maps have alike, so a picture shows what the simulator holds.

// The floors, ramps, water surfaces and drops into the sky within a region, as convex polygons. For a
// larger hull they are where its centre can rest, and there is no water.
std::vector<Patch> upward_faces(const Scene& scene, const Box& region, Hull hull = Hull::point);

// The walls and the water that a level polygon cuts through.
std::vector<Patch> cross_section(const Scene& scene, const std::vector<Vec3>& level);

}  // namespace strafeopt::goldsrc
