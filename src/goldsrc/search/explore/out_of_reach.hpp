#pragma once

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// True only if walls that never move shut the goal off from the start, and no teleport leads past them. It
// looks at a bounded volume around each, so it is quick, and misses a wall between two great halls.
bool is_sealed_off(const Scenario& scenario);

// Where there are only level floors and walls: the most that the player's centre can rise to, if the goal's
// box lies well above that.
std::optional<double> ceiling_below_goal(const Scenario& scenario);

}  // namespace strafeopt::goldsrc
