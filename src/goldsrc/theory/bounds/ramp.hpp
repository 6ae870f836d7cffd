#pragma once

#include "frame/envelope.hpp"

namespace strafeopt::goldsrc {

// The most horizontal speed after some frames, when all that can be hit is steep faces with one normal.
// `top_speed` is a limit on the speed in three dimensions throughout. docs/bounds.md has the proof.
double most_speed_on_ramp(const frame::Rules& rules, double normal_z, const Vec3& velocity, int frames,
                          double top_speed);

}  // namespace strafeopt::goldsrc
