#pragma once

#include <span>
#include <vector>

#include "core/world_view.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Puts a map's parts where the scenario's first frame finds them.
void pose_at_start(const Scenario& scenario, std::vector<view::Part>& parts);

// The readings and the motions of entities, from the start to the frame that ends the run.
view::RunDetails run_details(const Scenario& scenario, std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
