#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "engine/problem.hpp"

namespace strafeopt::goldsrc {

// Runs the chosen solver and writes its commands as a script.
Solution solve_scenario(const Scenario& scenario, const SolveOptions& options);

// The search alone, within one map: its best run, or else the nearest miss.
Route search_route(const Scenario& scenario, const search::Options& options);

}  // namespace strafeopt::goldsrc
