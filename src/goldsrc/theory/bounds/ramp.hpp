#pragma once

#include <vector>

#include "frame/envelope.hpp"

namespace strafeopt::goldsrc {

// A run that can hit nothing but steep faces with one normal.
struct RampRun {
  frame::Rules rules;
  Vec3 normal;
  Vec3 start_velocity;
  int frames = 0;
  // A limit on the speed in three dimensions throughout.
  double top_speed = 0;

  // The most that a frame's push, and its rounding, add to the squared speed.
  double most_gain() const;
};

// The most horizontal speed after each number of frames, from 0 on. docs/bounds.md has the proof.
std::vector<double> most_speeds_on_ramp(const RampRun& run);

}  // namespace strafeopt::goldsrc
