#pragma once

#include <optional>
#include <string>
#include <vector>

namespace strafeopt {

struct Difference {
  int frame = 0;
  std::string field;
  double recorded = 0;
  double simulated = 0;
  // The likeliest reason, in words.
  std::string cause;
};

// The frames that a build gets exact when each starts from the recorded state.
struct BuildFit {
  std::string build;
  int exact_frames = 0;
};

// How a recording compares with the simulator.
struct Verification {
  int frames = 0;
  int exact_frames = 0;
  std::optional<Difference> first_difference;
  double max_position_error = 0;
  // The best fit first. Empty for a game with one build.
  std::vector<BuildFit> builds;
  std::vector<std::string> warnings;
};

}  // namespace strafeopt
