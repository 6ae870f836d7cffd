#pragma once

#include <span>
#include <string>

#include "core/run.hpp"
#include "topdown/scenario.hpp"

namespace strafeopt::topdown {

// Where damping alone would bring a crate to rest.
Vec3 resting_place(const Rules& rules, const Motion& crate);

// The score of a run that meets the goal on the frame from `before` to `after`.
std::optional<double> arrival(const Scenario& scenario, const Snapshot& before, const Snapshot& after);

// Replays the script from the start in a fresh world.
Run judge_run(const Scenario& scenario, std::span<const Keys> script);

// Some of "udlr", or "-".
std::string keys_text(Keys keys);

}  // namespace strafeopt::topdown
