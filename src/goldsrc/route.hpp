#pragma once

#include <cstdint>
#include <vector>

#include "goldsrc/command.hpp"

namespace strafeopt::goldsrc {

// What a solver found: commands from the scenario's start to its goal, or to the closest approach.
struct Route {
  std::vector<Command> commands;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
};

}  // namespace strafeopt::goldsrc
