#pragma once

#include <optional>
#include <span>

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// The frames that the commands take to the goal, if they get there.
std::optional<double> arrival_score(const Scenario& scenario, std::span<const Command> commands);

// Finds the way by simulation and then shortens it: for whole maps, and goals that name an entity.
// Offers each run to `best`, and returns the work, with the nearest miss if no run arrived.
Route explore_route(const Scenario& scenario, const search::Options& options, Incumbent& best);
// The same with an incumbent of its own, whose run it returns.
Route explore_route(const Scenario& scenario, const search::Options& options,
                    const RouteListener& on_best = {});

// For when no run passes the checks that `best` requires: explores again, with only such moves as pass them.
// It adds to `search`'s work.
void explore_within_checks(const Scenario& scenario, const search::Options& options, Incumbent& best,
                           Route& search);

}  // namespace strafeopt::goldsrc
