#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "engine/problem.hpp"

namespace strafeopt::goldsrc {

std::vector<std::string> solver_names();
// Returns the incumbent's run, or else the nearest miss.
Route run_solver(const Scenario& scenario, const SolveOptions& options, Incumbent& best);
Route run_solver(const Scenario& scenario, const SolveOptions& options);

// A score that no run can beat, where one is proved.
std::optional<double> score_bound(const Scenario& scenario);

}  // namespace strafeopt::goldsrc
