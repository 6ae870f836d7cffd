#include "goldsrc/game/view.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "goldsrc/game/command.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kRadiansInDegree = 2 * std::numbers::pi / 360;

double centred_degrees(int yaw) {
  const double degrees = yaw * kDegreesPerStep;
  return degrees > 180 ? degrees - 360 : degrees;
}

// The x87 takes off quarter turns of a pi that has only 66 bits. In two parts, both products are exact.
std::pair<double, double> processor_sincos(double radians) {
  const double quarters = std::round(radians / (std::numbers::pi / 2));
  const double rest = radians - quarters * 0xC90FDAA2p-31 - quarters * 0x2168C234Cp-67;
  const double sin = std::sin(rest);
  const double cos = std::cos(rest);
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  if (quadrant == 1) return {cos, -sin};
  if (quadrant == 2) return {-sin, -cos};
  if (quadrant == 3) return {-cos, sin};
  return {sin, cos};
}

SinCos rounded_sincos(Build build, double radians) {
  const auto [sin, cos] = ruleset_of(build).is_windows ? processor_sincos(radians)
                                                       : std::pair{std::sin(radians), std::cos(radians)};
  return {static_cast<float>(sin), static_cast<float>(cos)};
}

std::vector<SinCos> tabulate_yaws(Build build) {
  std::vector<SinCos> table(kAngleSteps);
  for (int yaw = 0; yaw < kAngleSteps; ++yaw) table[yaw] = game_sincos(build, centred_degrees(yaw));
  return table;
}

}  // namespace

SinCos game_sincos(Build build, double degrees) {
  return rounded_sincos(build, ruleset_of(build).on_linux(degrees * kRadiansInDegree));
}

SinCos entity_sincos(Build build, double degrees) {
  // Most turn about one axis alone.
  if (degrees == 0 && !std::signbit(degrees)) return {};
  return rounded_sincos(build, r(degrees * kRadiansInDegree));
}

double wide_cosine(std::uint16_t yaw) {
  return processor_sincos(centred_degrees(yaw) * kRadiansInDegree).second;
}

const SinCos* yaw_table(Build build) {
  if (ruleset_of(build).is_windows) {
    static const auto wide_angles = tabulate_yaws(Build::steam_windows);
    return wide_angles.data();
  }
  static const auto rounded_angles = tabulate_yaws(Build::steam_linux);
  return rounded_angles.data();
}

}  // namespace strafeopt::goldsrc
