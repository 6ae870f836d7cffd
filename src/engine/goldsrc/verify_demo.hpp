#pragma once

#include <filesystem>

#include "core/verification.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// A demo's states are rounded, so a frame counts as exact when it is within that rounding.
Verification verify_demo(const Scenario& scenario, const std::filesystem::path& demo, bool each_frame);

}  // namespace strafeopt::goldsrc
