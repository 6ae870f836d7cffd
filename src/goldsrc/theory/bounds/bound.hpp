#pragma once

#include <optional>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// A score that no run at the scenario's frame time can beat, or nothing where the proof in docs/bounds.md
// fails.
std::optional<double> proved_bound(const Scenario& scenario);

}  // namespace strafeopt::goldsrc
