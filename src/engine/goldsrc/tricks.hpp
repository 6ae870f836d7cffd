#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "engine/problem.hpp"

namespace strafeopt::goldsrc {

// Whether the goal measures a jump or requires a technique.
bool is_about_tricks(const Goal& goal);
Route search_tricks(const Scenario& scenario, const SolveOptions& options, Incumbent& best);

// Where the drop to the goal kills and a jumpbug is forbidden, only an edgebug is left. The search aims for
// those when fall damage is limited, as it is here by the player's health.
std::optional<Scenario> with_edgebug_wanted(Scenario scenario);

}  // namespace strafeopt::goldsrc
