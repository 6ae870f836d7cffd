#pragma once

#include "goldsrc/pilots/cockpit.hpp"

namespace strafeopt::goldsrc {

// The yaw that makes the scenario's objective best at the end of this one frame.
Command greedy_command(Cockpit& cockpit);

}  // namespace strafeopt::goldsrc
