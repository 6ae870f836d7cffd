#pragma once

#include <span>

#include "core/run.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Holds replayed frames against the scenario's goal. The run ends where the goal is reached or lost.
Run judge_run(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
