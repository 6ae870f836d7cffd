#pragma once

#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// A horizontal length that no path from `start` to `goal` can undercut, given the walls that are solid at
// every height. 0 where that tells nothing: no map, too many corners, or no way at all.
double shortest_detour(const World& world, const Vec3& start, const Box& goal);

}  // namespace strafeopt::goldsrc
