#pragma once

#include "engine/problem.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Runs the chosen solver and writes its commands as a script.
Solution solve_scenario(const Scenario& scenario, const SolveOptions& options);

}  // namespace strafeopt::goldsrc
