#pragma once

#include <cstdint>

#include "core/vec3.hpp"
#include "goldsrc/game/rules/tools.hpp"

namespace strafeopt::goldsrc {

enum Button : std::uint16_t {
  kAttack = 1,
  kJump = 2,
  kDuck = 4,
  kForward = 8,
  kBack = 16,
  kUse = 32,
  kMoveLeft = 512,
  kMoveRight = 1024,
  kAttack2 = 2048,
};

// The game sends angles as whole steps of a turn.
inline constexpr int kAngleSteps = 65536;
inline constexpr double kDegreesPerStep = 360.0 / kAngleSteps;
inline constexpr int kMaxMove = 2047;

// One frame of input, as the game receives it.
struct Command {
  std::uint8_t msec = 0;
  // In steps. Positive pitch looks down.
  std::int32_t pitch = 0;
  std::uint16_t yaw = 0;
  std::int16_t forward = 0;
  std::int16_t side = 0;
  std::int16_t up = 0;
  std::uint16_t buttons = 0;
  // A weapon of Half-Life's that the console draws before the frame.
  Tool draws = Tool::none;

  bool operator==(const Command&) const = default;
};

// The game runs a longer command as several equal ones.
inline constexpr int kLongestCommandMs = 50;

struct FrameSplit {
  int parts = 1;
  int msec = 0;
  double tau = 0;
};

constexpr FrameSplit split_frame(int msec) {
  int parts = 1;
  for (; msec > kLongestCommandMs; msec /= 2) parts *= 2;
  return {parts, msec, r(msec * 0.001)};
}

}  // namespace strafeopt::goldsrc
