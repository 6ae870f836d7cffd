#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// If the fastest run fails the incumbent's checks, looks for a small change to it that passes, and offers
// that. The work is a small share of the search's, and is added to it.
void steady_fastest_run(const Scenario& scenario, const search::Options& options, Incumbent& best,
                        Route& search);

}  // namespace strafeopt::goldsrc
