#pragma once

#include <cstdint>

#include "goldsrc/command.hpp"
#include "goldsrc/player.hpp"

namespace strafeopt::goldsrc {

enum Event : std::uint32_t {
  kWalked = 1U << 0U,
  kJumped = 1U << 1U,
  kLongJumped = 1U << 2U,
  kCapped = 1U << 3U,
  kDucktapped = 1U << 4U,
  kJumpbugged = 1U << 5U,
  kEdgeFriction = 1U << 6U,
  kHitWall = 1U << 7U,
  kHitRamp = 1U << 8U,
  kSwam = 1U << 9U,
  kSwamUp = 1U << 10U,
  kWaterJumped = 1U << 11U,
  kClimbed = 1U << 12U,
  kPushed = 1U << 13U,
  kConveyed = 1U << 14U,
  kTeleported = 1U << 15U,
  kHurt = 1U << 16U,
};

// What happened during a command. Nothing here affects the next one.
struct Events {
  std::uint32_t flags = 0;
  // The downward speed of a landing on dry ground, or 0.
  float landing_speed = 0;
  // The last surface slid along, or zero.
  Vec3f contact;

  bool has(std::uint32_t events) const { return (flags & events) != 0; }
};

// A command, the state after it, and what happened on the way.
struct Frame {
  Command command;
  Player player;
  Events events;
};

}  // namespace strafeopt::goldsrc
