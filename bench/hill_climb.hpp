#pragma once

#include <optional>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::bench {

struct Climb {
  // The plain script's score, the best one's, and whether that met the target.
  double first_score = 0;
  double score = 0;
  bool met_target = false;
  double seconds = 0;
};

// The method of the in-game optimiser, for a `reach` goal: random changes to the lines of a script, each
// played in the scalar simulator and kept if it scores better. It starts from a plain script that arrives:
// one that strafes along the distance field as a person would draw it or, failing that, the first that a
// narrow beam with long lines finds. Making that script is not timed. Nothing if none arrives.
std::optional<Climb> hill_climb(const goldsrc::Scenario& scenario, double target, double seconds,
                                std::uint64_t seed);

}  // namespace strafeopt::bench
