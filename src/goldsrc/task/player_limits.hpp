#pragma once

#include <cstdint>

#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {

// What a person can keep to.
struct PlayerLimits {
  // A movement key is held, or left, for at least this long.
  int key_ms = 60;
  double turn_degrees_in_10_ms = 8;
  // A landing would still find a floor this many units to any side.
  double landing_margin = 1;
  // A jump would still find one if it came this much later. Above 0, jumpbugs and edgebugs are out too.
  int timing_margin_ms = 10;

  // In angle steps.
  int most_turn(int msec) const {
    return static_cast<int>(turn_degrees_in_10_ms * msec / 10 / kDegreesPerStep);
  }
};

// One pair of opposite movement keys.
struct KeyAxis {
  // Forward and right are 1.
  std::int8_t sign = 0;
  // Since that changed.
  std::uint8_t held_ms = UINT8_MAX;

  bool may_become(int wanted, const PlayerLimits& limits) const {
    return wanted == sign || held_ms >= limits.key_ms;
  }
  void hold(int move, int msec);
  bool operator==(const KeyAxis&) const = default;
};

// Where the last frame left the mouse and the keys.
struct Hands {
  std::uint16_t yaw = 0;
  std::int16_t pitch = 0;
  KeyAxis forward;
  KeyAxis side;

  static Hands looking_at(double yaw_degrees);
  // A teleport or a turning floor moves the view too.
  void follow(const Command& command, const Events& events);
  bool operator==(const Hands&) const = default;
};

// The shorter way round, in angle steps.
constexpr int turn_between(int from, int to) { return static_cast<std::int16_t>(to - from); }

// Each of these two returns the limit that a frame breaks, or null.
const char* breach_by_hands(const PlayerLimits& limits, const Hands& hands, const Command& command,
                            int key_move);
const char* breach_by_feet(const PlayerLimits& limits, const World& world, const WorldState& state,
                           const Player& before, const Player& after, const Events& events);

}  // namespace strafeopt::goldsrc
