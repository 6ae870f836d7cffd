#pragma once

#include <filesystem>
#include <memory>

#include "goldsrc/game/world/world.hpp"
#include "goldsrc/task/goal.hpp"

namespace strafeopt::goldsrc {

// The start of a script, up to its first frame of the run, and the commands that this frame must carry.
struct Opening {
  std::string text;
  std::string first_commands;
};

// A game, a world, a start and a goal. Cheap to copy: the world is shared.
struct Scenario {
  Settings settings;
  int frame_ms = 10;
  // Whether a search may put 0 ms frames between the timed ones.
  bool zero_ms = false;
  std::shared_ptr<const World> world = std::make_shared<World>();
  // Empty without a map.
  std::filesystem::path map;
  Player start;
  double start_yaw = 0;
  Goal goal;
  WorldState start_world;
  // If the start is what a header makes: that header.
  Opening opening;

  const Scene& scene() const { return world->scene; }
  SimState start_state() const { return {start, start_world}; }
};

}  // namespace strafeopt::goldsrc
