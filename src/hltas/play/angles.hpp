#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/vec3.hpp"
#include "goldsrc/game/command.hpp"

namespace strafeopt::goldsrc::hltas {

inline constexpr double kHalfTurn = std::numbers::pi;
inline constexpr double kRadiansPerDegree = kHalfTurn / 180;
inline constexpr double kRadiansPerStep = kHalfTurn / (kAngleSteps / 2.0);
inline constexpr double kStepsPerRadian = kAngleSteps / 2.0 / kHalfTurn;
inline constexpr double kStepsPerDegree = kAngleSteps / 360.0;

// Truncated toward zero, then wrapped into a turn, as the game does with a yaw.
inline std::uint16_t whole_steps(double steps) {
  if (std::abs(steps) < 1e18) return static_cast<std::uint16_t>(static_cast<std::int64_t>(steps));
  return 0;
}

// In degrees. The game truncates, so the middle of a step is the safest way to name it.
inline float middle_of_step(int steps) { return r((steps + (steps < 0 ? -0.5 : 0.5)) * kDegreesPerStep); }

// Tenths of a degree: short to read, and the same whatever the last bit of an arctangent.
inline float tidy_degrees(double degrees) { return static_cast<float>(std::round(degrees * 10) / 10); }

// The shortest turn from one yaw to another, in steps.
inline int steps_between(int from, int to) { return static_cast<std::int16_t>(to - from); }

// The same angle from -half_turn up to, but without, half_turn.
inline double centred(double angle, double half_turn = kHalfTurn) {
  if (std::abs(angle) >= 2 * half_turn) angle = std::fmod(angle, 2 * half_turn);
  return angle >= half_turn ? angle - 2 * half_turn : angle < -half_turn ? angle + 2 * half_turn : angle;
}

inline double within_turn(double radians) {
  const double angle = centred(radians);
  return angle < 0 ? angle + 2 * kHalfTurn : angle;
}

inline bool is_still(const Vec3& v) { return v.x == 0 && v.y == 0; }
inline double heading_of(const Vec3& v) { return std::atan2(v.y, v.x); }
// In degrees, and positive downward, as a view's is.
inline double pitch_along(const Vec3& way) {
  return std::atan2(-way.z, horizontal_length(way)) / kRadiansPerDegree;
}

// Bunnymod XT multiplies in float, and near ties its choices hang on that.
inline double float_dot(const Vec3& a, const Vec3& b) { return r(a.x * b.x) + r(a.y * b.y); }
inline double float_speed(const Vec3& v) { return std::sqrt(float_dot(v, v)); }

}  // namespace strafeopt::goldsrc::hltas
