#pragma once

#include "frame/strafe.hpp"
#include "goldsrc/game/command.hpp"
#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/game/rules/settings.hpp"

// The game's settings in the terms of the frame solvers.
namespace strafeopt::goldsrc {

inline frame::Push air_push(const Settings& settings, double tau, double wish_speed) {
  return {std::min(wish_speed, kAirWishSpeed), settings.air_accelerate * wish_speed * tau};
}

inline frame::Push ground_push(const Settings& settings, double tau, double wish_speed) {
  return {wish_speed, settings.accelerate * wish_speed * tau};
}

}  // namespace strafeopt::goldsrc
