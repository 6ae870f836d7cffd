#pragma once

#include "goldsrc/search/routing/sprint.hpp"

namespace strafeopt::goldsrc {

// An estimate of the objective's value after `seconds` more of good play. `ramp` is the normal of a ramp that
// the player is on or over, or zero; `carve` is how hard the player is expected to pull out of a dive on it.
double expected_objective(const Scenario& scenario, const Sprint& sprint, const Player& player,
                          const Vec3& ramp, double seconds, double carve);

}  // namespace strafeopt::goldsrc
