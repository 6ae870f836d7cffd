#pragma once

#include "engine/problem.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The author's script with the frames of `options.range` replaced by better ones, or as it was.
Solution improve_script(const Scenario& scenario, const SourceScript& source, const SolveOptions& options);

}  // namespace strafeopt::goldsrc
