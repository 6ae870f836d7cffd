#pragma once

#include <span>

#include "core/run.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// One for each entity that is not modelled and that the run comes near or fires, and for each that moves by
// itself and carries the player.
std::vector<std::string> entity_warnings(const Scenario& scenario, std::span<const Frame> frames,
                                         int before = 0);
// For each level change whose landmark the next map lacks.
std::vector<std::string> landmark_warnings(std::span<const Frame> frames);
// One for each map that the run leaves.
std::vector<Split> splits_by_map(std::span<const Frame> frames);

// The presses, teleports and quarters of the way after frame `first`. None for a short run with no such
// event.
std::vector<Split> splits_of(const Scenario& scenario, std::span<const Frame> frames, int first);

}  // namespace strafeopt::goldsrc
