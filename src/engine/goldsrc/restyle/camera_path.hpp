#pragma once

#include <span>
#include <vector>

#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {

// A view, in steps.
struct Aim {
  int pitch = 0;
  std::uint16_t yaw = 0;
  // Whether the route needs exactly this view.
  bool fixed = false;
};

// Whether a frame moves by the view itself, so that no other view can stand in: in water, on a ladder, or in
// a long jump.
bool is_aimed(const Player& before, const Frame& frame);

// A view for each frame that looks level along the route, and eases out of `first` and in and out of the
// views that the route needs.
std::vector<Aim> camera_path(const Player& start, const Aim& first, std::span<const Frame> route);

}  // namespace strafeopt::goldsrc
