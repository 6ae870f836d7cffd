#pragma once

#include "goldsrc/game/world/hull.hpp"

namespace strafeopt::goldsrc {

// A duck in the air leaves the centre where it is, and so lifts the feet by this much. A ducktap lifts the
// whole player as far.
inline constexpr double kDuckLift = half_height(Hull::standing) - half_height(Hull::ducked);

}  // namespace strafeopt::goldsrc
