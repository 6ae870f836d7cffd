#pragma once

#include <vector>

#include "engine/problem.hpp"
#include "goldsrc/task/scenario.hpp"
#include "hltas/script.hpp"

namespace strafeopt::goldsrc::hltas {

// A range of a script, parted into what one search can replace and what must stay.
struct Stretches {
  std::vector<FrameRange> free;
  std::vector<FrameRange> kept;
};

// A stretch ends at each teleport, timer command and change of frame rate. Kept are waits, and the frames
// that load, change a setting, move the player or press use. A recording's pauses and frame times mean
// nothing, so they count only if the script `is_authored`.
Stretches stretches_of(const Scenario& scenario, const Script& script, FrameRange range, bool is_authored);

// The trigger_teleport that a frame went through, as a goal.
std::optional<EntityGoal> teleport_goal(const Scenario& scenario, const Events& events);

}  // namespace strafeopt::goldsrc::hltas
