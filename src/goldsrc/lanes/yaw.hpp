#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "goldsrc/game/command.hpp"

// How an intention becomes a yaw. All in floats and without library trigonometry, so that the vector code in
// lane_frame.hpp, and every machine, picks the very same step.
namespace strafeopt::goldsrc {

inline constexpr float kYawStepsPerRadian = 10430.378F;

// atan(t) / t in yaw steps, as a polynomial in t², highest power first; within 0.13 steps for t in 0 to 1.
inline constexpr std::array<float, 5> kArctangent{217.3175F, -887.9694F, 1878.941F, -3445.150F, 10428.98F};

// The nearest multiple of `stride`, a power of two.
inline std::uint16_t yaw_of(float x, float y, int stride = 1) {
  const float ax = std::abs(x);
  const float ay = std::abs(y);
  const float t = std::min(ax, ay) / std::max(std::max(ax, ay), 1e-30F);
  const float t2 = t * t;
  float steps = ((((kArctangent[0] * t2 + kArctangent[1]) * t2 + kArctangent[2]) * t2 + kArctangent[3]) * t2 +
                 kArctangent[4]) *
                t;
  steps = ay > ax ? kAngleSteps / 4.0F - steps : steps;
  steps = x < 0 ? kAngleSteps / 2.0F - steps : steps;
  steps = y < 0 ? kAngleSteps - steps : steps;
  return static_cast<std::uint16_t>(static_cast<std::int32_t>(steps + 0.5F * static_cast<float>(stride)) &
                                    -stride);
}

// The yaw of a push on the side of the heading, along which the velocity has the component `along`. When the
// player is slower than that, it is the heading itself.
inline std::uint16_t strafe_yaw(float vx, float vy, float heading_x, float heading_y, float along,
                                int stride) {
  const float spare = vx * vx + vy * vy - along * along;
  if (spare <= 0 && along >= 0) return yaw_of(heading_x, heading_y, stride);
  const float root = std::sqrt(std::max(spare, 0.0F));
  const float across = vx * heading_y < vy * heading_x ? -root : root;
  return yaw_of(along * vx - across * vy, along * vy + across * vx, stride);
}

}  // namespace strafeopt::goldsrc
