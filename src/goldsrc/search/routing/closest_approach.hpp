#pragma once

#include <span>

#include "core/run.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// `miss` is the run's closest approach in a straight line. If that line passes through a wall, returns the
// closest by the shortest way through open space and teleports instead. Gravity is left out.
Miss closest_by_the_way(const Scenario& scenario, std::span<const Frame> frames, Miss miss);

}  // namespace strafeopt::goldsrc
