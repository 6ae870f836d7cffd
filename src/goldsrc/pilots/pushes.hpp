#pragma once

#include "frame/strafe.hpp"
#include "goldsrc/mechanics/wish.hpp"
#include "goldsrc/settings.hpp"

// The game's settings in the terms of the frame solvers.
namespace strafeopt::goldsrc {

inline frame::Push air_push(const Settings& settings, double tau, double wish_speed) {
  return {std::min(wish_speed, kAirWishSpeed), settings.air_accelerate * wish_speed * tau};
}

inline frame::Push ground_push(const Settings& settings, double tau, double wish_speed) {
  return {wish_speed, settings.accelerate * wish_speed * tau};
}

// The game runs a command of over 50 ms as several equal ones.
struct FrameSplit {
  int parts = 1;
  double tau = 0;
};

inline FrameSplit split_frame(int msec) {
  int parts = 1;
  for (; msec > 50; msec /= 2) parts *= 2;
  return {parts, r(msec * 0.001)};
}

}  // namespace strafeopt::goldsrc
