#pragma once

#include <span>

#include "core/scenery.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The world with everything above the nearest part of the route cut away.
Scenery route_scenery(const Scenario& scenario, std::span<const Vec3> route);

// A whole map, with its highest floors on top.
Scenery map_scenery(const World& world);
// The same within a box, for any world.
Scenery map_scenery(const World& world, const Box& bounds);

}  // namespace strafeopt::goldsrc
