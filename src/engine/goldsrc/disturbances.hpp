#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/run.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// A real client may begin a script this many frames of its lead-in sooner or later.
inline constexpr int kMostClockFrames = 6;
inline constexpr int kLeadInFrameMs = 10;

// The scenario as a real game might differ from it.
struct Disturbed {
  // As in "clock +2" or "start -x".
  std::string name;
  Scenario scenario;
};

// With the start 1/32 unit off along each axis that has room, and with the clock off by each number of frames
// if the world has entities. The scenario must outlive them.
std::vector<Disturbed> disturbances_of(const Scenario& scenario);

// Replays a whole script under each. `threads` is as in search::Options.
Margins margins_of(std::span<const Disturbed> disturbances, std::string_view script, const std::string& file,
                   int threads);

}  // namespace strafeopt::goldsrc
