#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frame/balance.hpp"
#include "goldsrc/game/rules/settings.hpp"

// One frame's answer under the game's settings: the ideal angle, and the best yaw that a command can hold.
namespace strafeopt::goldsrc {

enum class AngleKind : std::uint8_t { max_accel, max_turn, max_decel, const_speed, wallstrafe, balance };

// Angles are in degrees.
struct AngleQuestion {
  AngleKind kind = AngleKind::max_accel;
  Settings settings;
  int frame_ms = 10;
  // Horizontal, before friction, and its direction.
  double speed = 0;
  double heading = 0;
  double wish_speed = 320;
  bool ground = false;
  // For `balance`: the ramp normal's angle above the horizontal.
  double slope = 0;
  frame::Method method = frame::Method::brent;
};

// What a push at one angle does.
struct AngleEffect {
  double theta = 0;
  double next_speed = 0;
  // Through which the push turns the velocity, before any collision.
  double turn = 0;
  double sideways_push = 0;
  bool whole_push = false;
};

struct AngleAnswer {
  AngleEffect ideal;
  std::uint16_t yaw = 0;
  AngleEffect sent;
  // For `balance`: every root, the fastest first.
  std::vector<frame::BalanceRoot> roots;
};

// Nothing if the speed, or the ramp, cannot be held. Of a frame that the game splits, answers for the first
// part.
std::optional<AngleAnswer> answer_angle(const AngleQuestion& question);

// For a ramp that cannot be held: each of these would hold it alone.
struct RampRemedies {
  std::optional<double> least_slope;
  std::optional<double> least_air_accelerate;
  std::optional<double> least_speed;
  std::optional<double> most_gravity;
};

RampRemedies ramp_remedies(const AngleQuestion& question);

}  // namespace strafeopt::goldsrc
