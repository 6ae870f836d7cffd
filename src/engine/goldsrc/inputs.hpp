#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "goldsrc/scenario.hpp"

namespace strafeopt::goldsrc {

struct Playback {
  std::vector<Frame> frames;
  std::vector<std::string> warnings;
};

// Plays a script, or the input columns of a trace, from the scenario's start in the exact simulator.
Playback play_inputs(const Scenario& scenario, std::string_view text, const std::string& file);

}  // namespace strafeopt::goldsrc
