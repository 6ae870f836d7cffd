#pragma once

#include <span>
#include <string>
#include <vector>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The names of the movement techniques that a run uses, in order of first use.
std::vector<std::string> techniques_in(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
