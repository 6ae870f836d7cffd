#pragma once

#include "engine/batch/runner.hpp"

namespace strafeopt::batch {

// Where several seeds or solvers share a problem, copies the script of the best job that reached the goal to
// a name that depends on neither. Returns those jobs, with the copies as their scripts. `runner` has every
// job.
std::vector<JobResult> write_best_scripts(const Plan& plan, const Runner& runner, const Store& store);

}  // namespace strafeopt::batch
