#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "goldsrc/game/command.hpp"
#include "goldsrc/game/entities/world_state.hpp"
#include "goldsrc/game/player.hpp"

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
  // What hurt was an entity of a moving world, which takes health.
  kHurtCounted = 1U << 17U,
  kCarried = 1U << 18U,
  kViewTurned = 1U << 19U,
  kLeftLevel = 1U << 20U,
  // The level change was followed, so the state is in the next map.
  kArrived = 1U << 21U,
  // A beam met the player's box. In the game it may miss, or do three times the harm.
  kBurnt = 1U << 22U,
  // A blast may have reached the player, and its harm is not known.
  kBlasted = 1U << 23U,
  // The map has loaded the last save.
  kReloaded = 1U << 24U,
  kBoosted = 1U << 25U,
  kRecoiled = 1U << 26U,
};

// What happened during a command. Nothing here affects the next one.
struct Events {
  std::uint32_t flags = 0;
  // The downward speed of a landing on dry ground, or 0.
  float landing_speed = 0;
  // The last surface slid along, or zero.
  Vec3f contact;
  // The rest is filled in only in a moving world. First the button that was pressed, what the player broke,
  // and the first few entities that were touched.
  std::int16_t pressed = kNoEntity;
  std::int16_t broken = kNoEntity;
  std::array<std::int16_t, 8> touches{};
  std::uint8_t touch_count = 0;
  std::uint8_t msec = 0;
  // The command's angles, as a teleport or a rotating pusher has left them.
  float view_pitch = 0;
  float view_yaw = 0;
  // With kLeftLevel: the change, a slot of the map that was left, and the map that it leads to.
  std::int16_t exit = kNoEntity;
  const std::string* next_map = nullptr;

  std::span<const std::int16_t> touched() const { return std::span(touches).first(touch_count); }
  void note_touch(std::int16_t entity) {
    const bool is_new = std::find(touched().begin(), touched().end(), entity) == touched().end();
    if (is_new && touch_count < touches.size()) touches[touch_count++] = entity;
  }

  bool has(std::uint32_t events) const { return (flags & events) != 0; }
};

// A command, the state after it, and what happened on the way.
struct Frame {
  Command command;
  Player player;
  Events events;
  WorldState world;
};

}  // namespace strafeopt::goldsrc
