#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// The beam flies a surf, or hops with no cap, better than whole moves do, if it is shown the way. A teleport
// leaves the player the same however it was reached, so the legs between teleports are flown one by one.
// Begins from the incumbent's fastest run, offers it the whole run after each gain, and adds to `search`'s
// work.
void fly_again(const Scenario& scenario, const search::Options& options, Incumbent& best, Route& search);

}  // namespace strafeopt::goldsrc
