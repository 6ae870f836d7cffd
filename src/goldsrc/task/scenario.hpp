#pragma once

#include <filesystem>
#include <memory>

#include "goldsrc/game/world/world.hpp"
#include "goldsrc/task/goal.hpp"
#include "goldsrc/task/player_limits.hpp"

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
  // In order, if a search may mix several; `frame_ms` is then the first.
  std::vector<int> frame_lengths;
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
  // If the run is for a person to play.
  std::optional<PlayerLimits> player_limits;

  const Scene& scene() const { return world->scene; }
  // Whether each frame must be judged, which keeps the search out of the vector lanes.
  bool watches_frames() const { return goal.names_techniques() || player_limits; }
  SimState start_state() const { return {start, start_world}; }
};

}  // namespace strafeopt::goldsrc
