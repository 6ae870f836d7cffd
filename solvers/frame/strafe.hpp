#pragma once

#include <algorithm>
#include <cmath>

// One frame of strafing. Every angle is measured from the velocity to the push, and is given by its cosine:
// nothing here uses trigonometry, so the results are the same on every machine. Where all angles are equally
// good, the cosine is 1.
namespace strafeopt::frame {

// A push adds `size` along its direction, but raises the speed in that direction to no more than `limit`.
struct Push {
  double limit = 0;
  // Negative under a negative acceleration.
  double size = 0;
};

// The length of a push at this angle.
inline double push_length(Push push, double speed, double cosine) {
  const double room = push.limit - speed * cosine;
  return room > 0 ? std::min(push.size, room) : 0;
}

inline double speed_after(Push push, double speed, double cosine) {
  const double length = push_length(push, speed, cosine);
  return std::sqrt(std::max(0.0, speed * speed + length * length + 2 * speed * length * cosine));
}

inline double sine_of(double cosine) { return std::sqrt(std::max(0.0, 1 - cosine * cosine)); }

// The cosine of the angle at which the velocity has the component `along` in the direction of the push.
inline double cosine_for(double along, double speed) {
  return speed > 0 ? std::clamp(along / speed, -1.0, 1.0) : 1;
}

inline double max_accel_cosine(Push push, double speed) {
  if (speed <= 0 || push.size == 0) return 1;
  if (push.size < 0) return -1;
  return cosine_for(std::max(0.0, push.limit - push.size), speed);
}

// A negative push is whole up to the limit and nothing at it, so its best angle may lie just short of there.
inline double just_below_limit(Push push) { return push.limit * (1 - 1e-12); }

// The angle that turns the velocity furthest. A push longer than the velocity reverses it.
inline double max_turn_cosine(Push push, double speed) {
  if (speed <= 0 || push.size == 0) return 1;
  if (push.size < 0) return cosine_for(std::min(-push.size, just_below_limit(push)), speed);
  return cosine_for(-push.size, speed);
}

// The fastest angle into a vertical wall, for a velocity along that wall.
inline double wallstrafe_cosine(Push push, double speed) {
  if (speed <= 0 || push.size == 0) return 1;
  if (push.size < 0) return -1;
  return cosine_for(std::max(push.limit / 2, push.limit - push.size), speed);
}

}  // namespace strafeopt::frame
