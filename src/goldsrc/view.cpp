#include "goldsrc/view.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "goldsrc/command.hpp"

namespace strafeopt::goldsrc {
namespace {

std::vector<SinCos> tabulate_yaws(Build build) {
  std::vector<SinCos> table(kAngleSteps);
  for (int yaw = 0; yaw < kAngleSteps; ++yaw) {
    const double degrees = yaw * kDegreesPerStep;
    table[yaw] = game_sincos(build, degrees > 180 ? degrees - 360 : degrees);
  }
  return table;
}

}  // namespace

SinCos game_sincos(Build build, double degrees) {
  const double angle = round_on_linux(build, degrees * (2 * std::numbers::pi / 360));
  return {static_cast<float>(std::sin(angle)), static_cast<float>(std::cos(angle))};
}

const SinCos* yaw_table(Build build) {
  if (build == Build::steam_windows) {
    static const auto wide_angles = tabulate_yaws(Build::steam_windows);
    return wide_angles.data();
  }
  static const auto rounded_angles = tabulate_yaws(Build::steam_linux);
  return rounded_angles.data();
}

}  // namespace strafeopt::goldsrc
