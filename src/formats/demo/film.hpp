#pragma once

#include <string>
#include <vector>

#include "core/world_view.hpp"
#include "goldsrc/game/events.hpp"
#include "goldsrc/game/rules/settings.hpp"

namespace strafeopt::goldsrc {

// A run as it is to be watched.
struct Film {
  struct Shot {
    std::int64_t msec = 0;
    Command command;
    Player player;
    bool is_teleported = false;
    // The view, in degrees, which is not the command's.
    double pitch = 0;
    double yaw = 0;

    double seconds() const { return static_cast<double>(msec) / 1000; }
    // The command's forward and side moves, as x and y, for the same push under this view.
    Vec3 moves() const;
  };

  // Without its folder or its extension.
  std::string map;
  std::string sky;
  Settings settings;
  // The start, and then each frame.
  std::vector<Shot> shots;
  // The shot that starts the timer, or 0.
  std::size_t timer_start = 0;
  // The brush entities that can be seen, and how they move.
  std::vector<view::Part> brushes;
  std::vector<view::Motion> motions;
};

std::string demo_file(const Film& film);

// For the `pubbot` of Theggv/Kreedz, and for YaLTeR/hlkreedz. Both begin with the press that starts the
// timer.
std::string pubbot_file(const Film& film);
std::string hlkreedz_file(const Film& film);

}  // namespace strafeopt::goldsrc
