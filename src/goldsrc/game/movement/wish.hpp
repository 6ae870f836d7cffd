#pragma once

#include <algorithm>

#include "goldsrc/game/view.hpp"

namespace strafeopt::goldsrc {

// In the air, the wish speed that limits a push; the push's size still uses all of it.
inline constexpr double kAirWishSpeed = 30;

// Where the player wants to go on land and in the air, and how fast.
struct Wish {
  Vec3f direction;
  double speed = 0;
};

// Those of a command whose view is level, and is needed for nothing else.
struct Wishes {
  Wish flying;
  // That of a walk differs at most in this, which is seldom read.
  const double* walking_speed = nullptr;
};

inline Wish make_wish(Build build, const Vec3f& forward, const Vec3f& right, const Vec3f& input,
                      double max_speed, bool walks = false) {
  const Rounding rounding = walks ? ruleset_of(build).ground_wish_speed : Rounding{true};
  const Vec3 sideways = input.y == 0 ? Vec3{} : unit(right) * input.y;
  const Vec3f wish = r(unit(horizontal(forward)) * input.x + sideways);
  return {unit(wish), std::min(rounding(length(wish)), max_speed)};
}

// The input scaled down to the speed limit.
inline Vec3f limit_input(const Vec3& input, double max_speed, Rounding rounding = {}) {
  const double size = rounding(length(input));
  return size > max_speed ? r(input * (max_speed / size)) : r(input);
}

}  // namespace strafeopt::goldsrc
