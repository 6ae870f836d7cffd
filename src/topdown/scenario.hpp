#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/box.hpp"

// Lengths are in pixels, with y down.
namespace strafeopt::topdown {

inline constexpr double kTile = 32;
inline constexpr double kHalfTile = kTile / 2;
inline constexpr int kFramesPerSecond = 60;
inline constexpr std::size_t kMaxCrates = 16;

enum Key : std::uint8_t { kUp = 1, kDown = 2, kLeft = 4, kRight = 8 };
using Keys = std::uint8_t;

struct Rules {
  double force = 320;
  double max_speed = 320;
  double damping = 8;
  double sideways_damping = 4;
  double player_mass = 1;
  double crate_mass = 5;
  double crate_damping = 4;
  double crate_spring = 20;
};

struct Motion {
  Vec3f position;
  Vec3f velocity;

  bool operator==(const Motion&) const = default;
};

// Where the bodies are. Box2D's own memory of contacts is not part of it.
struct Snapshot {
  Motion player;
  float spin = 0;
  int frame = 0;
  std::array<Motion, kMaxCrates> crates{};

  bool operator==(const Snapshot&) const = default;
};

struct Delivery {
  std::size_t crate = 0;
  Box square;
};

struct Scenario {
  Rules rules;
  std::vector<Box> walls;
  std::size_t crate_count = 0;
  Snapshot start;

  // Whichever of these are given must hold together.
  std::optional<Box> reach;
  std::vector<Delivery> deliveries;
  int max_frames = 20 * kFramesPerSecond;

  bool has_goal() const { return reach || !deliveries.empty(); }
};

inline Box square_at(double column, double row) {
  return {{column * kTile, row * kTile, 0}, {(column + 1) * kTile, (row + 1) * kTile, 0}};
}

}  // namespace strafeopt::topdown
