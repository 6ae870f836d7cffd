#pragma once

#include <optional>
#include <vector>

#include "goldsrc/task/scenario.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// Explores the map, and gives waypoints along the way to its goal whose hardest jumps are easiest, with the
// goal's own among them. Nothing if no way is found in `most_frames`.
std::optional<std::vector<Box>> easy_way(const Scenario& scenario, const search::Options& options,
                                         double most_frames);

}  // namespace strafeopt::goldsrc
