#pragma once

#include "engine/problem.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Finishes a solution that was made from an author's script: gives the author's lines their saved bytes, and
// sets the bound that holds for the whole of it.
Solution handed_back(const Scenario& scenario, const SourceScript& source, Solution solution);

}  // namespace strafeopt::goldsrc
