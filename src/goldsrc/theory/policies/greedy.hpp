#pragma once

#include "goldsrc/theory/policies/policy.hpp"

namespace strafeopt::goldsrc {

// The yaw that makes the scenario's objective best at the end of this one frame.
Command greedy_command(PolicyView& view);

}  // namespace strafeopt::goldsrc
