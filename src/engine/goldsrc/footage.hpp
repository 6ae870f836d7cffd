#pragma once

#include "engine/problem.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The run of these inputs, up to its goal, as a file to watch in the game. They play in this scenario.
std::string footage_of(const Scenario& scenario, Footage format, const SourceScript& inputs);

}  // namespace strafeopt::goldsrc
