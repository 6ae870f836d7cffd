#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/vec3.hpp"
#include "goldsrc/game/command.hpp"

namespace strafeopt::goldsrc {

// What a solver found: commands from the scenario's start to its goal, or to the closest approach.
struct Route {
  std::vector<Command> commands;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
  // After a miss: why, and the places that were reached.
  std::vector<std::string> notes;
  std::vector<Vec3> explored;
  std::vector<std::string> warnings;
};

// Hears of each better route to the goal, on the caller's thread.
using RouteListener = std::function<void(const Route& best)>;

}  // namespace strafeopt::goldsrc
