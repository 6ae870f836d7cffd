#pragma once

#include <optional>

#include "frame/envelope.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The most horizontal speed after some frames, if no run can touch anything by then but a ramp with this
// normal.
std::optional<double> most_speed_on_lone_ramp(const Scenario& scenario, const frame::Rules& rules,
                                              const Vec3& normal, int frames);

}  // namespace strafeopt::goldsrc
