#pragma once

#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {

// Where the game puts a player who begins a command inside a solid. Only the anniversary build does so
// without the wall clock; under the others, and where no nudge is free, the position stays as it is.
Vec3f nudged_free(const Scene& scene, Build build, const Player& player);

}  // namespace strafeopt::goldsrc
