#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// For a goal that names a map: finds a way through each map in turn, from the very state in which the last
// one left the player. Offers each whole run to `best`, and returns the work, with the nearest miss if no run
// arrived.
Route campaign_route(const Scenario& scenario, const search::Options& options, Incumbent& best);

}  // namespace strafeopt::goldsrc
