#pragma once

#include <span>
#include <vector>

#include "core/run.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// A row for each take-off. Merely walking off a floor counts only if it leads over a gap or down more than a
// step.
std::vector<Jump> jumps_in(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
