#pragma once

#include <span>

#include "engine/goldsrc/incumbent.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

class HalfLife;

// Nothing if the way is too long for a distance field, or of a kind that only exploration finds.
std::optional<HalfLife> model_with_field(const Scenario& scenario);

// A few seconds' run towards a goal that is too high, if it is.
std::optional<Route> route_below_goal(const Scenario& scenario, const search::Options& options);

// A token beam. Where that is lost a wide one mostly is too, and would use up the time before exploration
// began.
Route scouted_route(const HalfLife& model, search::Options options);

// The beam over frames with its refinement: from nothing, and from the incumbent's run. They offer each run
// to `best`, and return the work, with the nearest miss if no run arrived.
Route stretch_route(const HalfLife& model, search::Options options, Incumbent& best);
Route refined_route(const Scenario& scenario, const search::Options& options, Incumbent& best);

// One beam search of a model: from nothing, or by refining the run that the model was made with.
Route optimised_route(const HalfLife& model, std::size_t known_frames, const search::Options& options,
                      const RouteListener& on_best = {});

// Searches along a known run, and returns it unchanged unless something better reaches the goal.
Route improve_route(const Scenario& scenario, std::span<const Command> known, const search::Options& options,
                    const RouteListener& on_best = {});

// On every frame, the one control that leaves the least estimated time to a `reach` goal.
Route greedy_route(const Scenario& scenario, const search::Options& options);

}  // namespace strafeopt::goldsrc
