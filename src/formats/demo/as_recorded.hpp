#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/demo/read.hpp"

// A demo's run as it was recorded, for when its commands alone do not replay.
namespace strafeopt::goldsrc {

// A trace of these frames, marked so that its states are followed.
std::string recorded_trace(std::span<const DemoFrame> frames);
bool is_recorded_trace(std::string_view text);

// Runs each command, and puts the player where the recording has them whenever the two disagree.
std::vector<Frame> follow_recorded_trace(const Scenario& scenario, std::string_view text,
                                         const std::string& file);

}  // namespace strafeopt::goldsrc
