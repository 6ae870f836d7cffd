#pragma once

#include <span>
#include <vector>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// In degrees: the pitch is positive downwards, and the yaw from 0 to 360.
struct Gaze {
  double pitch = 0;
  double yaw = 0;
};

// A view that can be watched, for the start and then each frame: it looks where the player is about to be. It
// turns at most 3.6 degrees in 10 ms, but for a cut at a teleport.
std::vector<Gaze> gaze_along_route(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
