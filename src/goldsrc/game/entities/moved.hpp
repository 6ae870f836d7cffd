#pragma once

#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// What a command's movement leaves for the rest of the frame.
struct Moved {
  Impacts impacts;
  // The view's, with the punch.
  double pitch = 0;
  // The downward speed at the start, in the air.
  double falling = 0;
  // The buttons that are newly held.
  int fresh = 0;
};

// The rest of `step`, for a command in one piece whose movement has been run and has begun the events.
void finish_step(const World& world, const Surroundings& near, const Settings& settings, Player& player,
                 WorldState& state, const Command& command, const Moved& moved, Events& events);

// Those of a frame in which nothing has happened yet.
inline Events events_of(const Command& command) {
  return {.msec = command.msec,
          .view_pitch = static_cast<float>(command.pitch * kDegreesPerStep),
          .view_yaw = static_cast<float>(command.yaw * kDegreesPerStep)};
}

}  // namespace strafeopt::goldsrc
