#pragma once

#include <filesystem>

#include "core/verification.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// `builds` is the scenario, then the same under each other build. With `each_frame`, every frame starts from
// the recorded state, so that one difference does not spread.
Verification verify_recording(std::span<const Scenario> builds, const std::filesystem::path& recording,
                              bool each_frame);

}  // namespace strafeopt::goldsrc
