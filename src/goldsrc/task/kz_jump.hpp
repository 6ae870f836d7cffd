#pragma once

#include <cstdint>

#include "goldsrc/game/events.hpp"

// A jump as a kz server's statistics measure it.
namespace strafeopt::goldsrc {

// The measured jump is the run's first take-off, or follows one ducktap, or follows one jump.
enum class JumpKind : std::uint8_t { long_jump, count_jump, bunnyhop };

constexpr int take_offs_in(JumpKind kind) { return kind == JumpKind::long_jump ? 1 : 2; }

// The second take-off must come sooner than this after the landing.
inline constexpr int kLongestHopPauseMs = 100;
// The player's box clears a gap this much wider than its centre travels.
inline constexpr double kPlayerWidth = 32;

struct JumpLog {
  enum class Result : std::uint8_t { pending, landed, spoilt };
  enum class Phase : std::uint8_t { starting, on_ground, in_air };

  // The feet, when last on the ground.
  Vec3f take_off;
  // At the start of the frame that landed.
  float landing_speed = 0;
  std::uint16_t pause_ms = 0;
  std::uint8_t take_offs = 0;
  Phase phase = Phase::starting;

  Result see(JumpKind kind, int frame_ms, const Player& player, const Events& events);
  // Once it has landed, on a frame that began at `before`.
  double distance(const Vec3& before, const Player& player, double gravity) const;
  bool operator==(const JumpLog&) const = default;
};

}  // namespace strafeopt::goldsrc
