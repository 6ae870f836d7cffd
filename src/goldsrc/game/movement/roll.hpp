#pragma once

#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

// The view leans into a sideways move, and `right` tilts with it. Under a pitch that turns a sidestep.
inline Vec3f leaning_right(const Move& move, const SinCos& pitch, const SinCos& yaw) {
  const double lean = move.settings.roll_angle.value_or(0);
  if (lean == 0) return right_vector(yaw);
  const auto rolled = [&](double degrees) {
    const SinCos roll = game_sincos(move.settings.build, degrees);
    const double tilt = 1.0 * roll.sin * pitch.sin;
    return r(Vec3{-tilt * yaw.cos + 1.0 * roll.cos * yaw.sin, -tilt * yaw.sin - 1.0 * roll.cos * yaw.cos,
                  -1.0 * roll.sin * pitch.cos});
  };
  constexpr double kRollSpeed = 200;
  const double aside = r(dot(move.player.velocity, rolled(move.player.punch_roll)));
  return rolled(4.0 * r(std::clamp(aside, -kRollSpeed, kRollSpeed) * lean / kRollSpeed));
}

}  // namespace strafeopt::goldsrc
