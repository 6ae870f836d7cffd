#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "engine/problem.hpp"

namespace strafeopt::goldsrc {

std::vector<std::string> solver_names();
// Any of them but the search itself.
Route baseline_route(const Scenario& scenario, const SolveOptions& options, Incumbent& best);

// A score that no run can beat, where one is proved.
std::optional<double> score_bound(const Scenario& scenario);

}  // namespace strafeopt::goldsrc
