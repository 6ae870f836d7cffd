#pragma once

#include "core/model.hpp"
#include "core/run.hpp"
#include "stance/audit.hpp"

namespace strafeopt::stance {

// A player, and what a goal needs to remember of the run so far.
struct Progress {
  Player player;
  Watch watch;
  int frame = 0;
};

// Steps one tick and judges it. A finished outcome's cost is the score, negated for flags.
Outcome step_to_goal(const Scenario& scenario, Progress& progress, const Input& input);

Run judge_run(const Scenario& scenario, std::span<const Input> script);

}  // namespace strafeopt::stance
