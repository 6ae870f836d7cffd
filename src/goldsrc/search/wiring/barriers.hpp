#pragma once

#include "goldsrc/search/wiring/planner.hpp"

namespace strafeopt::goldsrc {

// Its steps in order, as a clause.
std::string describe_plan(const Level& level, const Plan& plan);

// Why a search got no further than this state, which its guide puts in that berth: a sentence for each cause.
std::vector<std::string> describe_barriers(const Scenario& scenario, Planner& planner, const SimState& state,
                                           const Guide& guide, int berth);

}  // namespace strafeopt::goldsrc
