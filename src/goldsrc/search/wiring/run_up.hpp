#pragma once

#include "goldsrc/search/wiring/stage_book.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::goldsrc {

// A way to the exit that takes less than `known_ms`, or nothing. Searches that rank by time to a place stand
// and wait at a shut door. This beam moves through time instead, so time before a gate opens is free, and
// what counts is the speed with which the player goes through.
std::vector<Maneuver> find_run_up(const Scenario& scenario, const CourseModel& model, StageBook& book,
                                  const Pilot& pilot, const search::Options& options,
                                  search::WorkBudget& budget, std::int64_t known_ms);

}  // namespace strafeopt::goldsrc
