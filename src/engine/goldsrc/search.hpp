#pragma once

#include <span>

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

class HalfLife;

// The beam search and its refinement for a short stretch, and exploration for a whole map or where the beam
// is lost. Offers each run to `best`, and returns the work, with the nearest miss if no run arrived.
Route search_route(const Scenario& scenario, const search::Options& options, Incumbent& best);
// The same with an incumbent of its own, whose run it returns.
Route search_route(const Scenario& scenario, const search::Options& options);

// One beam search of a model: from nothing, or by refining the run that the model was made with.
Route optimised_route(const HalfLife& model, std::size_t known_frames, const search::Options& options,
                      const RouteListener& on_best = {});

// Searches along a known run, and returns it unchanged unless something better reaches the goal.
Route improve_route(const Scenario& scenario, std::span<const Command> known, const search::Options& options,
                    const RouteListener& on_best = {});

// On every frame, the one control that leaves the least estimated time to a `reach` goal.
Route greedy_route(const Scenario& scenario, const search::Options& options);

}  // namespace strafeopt::goldsrc
