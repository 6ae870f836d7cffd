#pragma once

#include <optional>
#include <span>
#include <string>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The first frame that goes beyond the scenario's limits for a person, and how.
std::optional<std::string> first_breach(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
