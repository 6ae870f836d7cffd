#pragma once

#include <optional>

#include "frame/strafe.hpp"

// The closed forms that a search does not need in its inner loop.
namespace strafeopt::frame {

// `loss` is the friction times the frame time; below `stop_speed`, friction acts as it does at that speed.
double speed_after_friction(double speed, double stop_speed, double loss);

// The angle, in radians, through which a push turns the velocity.
double turn_after(Push push, double speed, double cosine);

// The speed that is left along a wall which takes away the sideways part of the push.
double speed_along_wall(Push push, double speed, double cosine);

double max_decel_cosine(Push push, double speed);

// The widest angle that takes `speed` to `target`, or nothing if none does. To keep a speed on the ground,
// `speed` is what friction has left of `target`.
std::optional<double> const_speed_cosine(Push push, double speed, double target);

}  // namespace strafeopt::frame
