#pragma once

#include <span>
#include <vector>

#include "goldsrc/search/explore/maneuver.hpp"
#include "goldsrc/task/scenario.hpp"
#include "search/options.hpp"

// The runs in a checkpoint that another version wrote. They steer by the state, so most still arrive where
// the simulator has changed a little; but nothing here is verified.
namespace strafeopt::goldsrc {

// Those of the beams. `script` holds the commands that the search was refining, if any.
std::vector<std::vector<Command>> inherited_beam_runs(const Scenario& scenario,
                                                      const search::Options& options,
                                                      std::span<const Command> script = {});
// Those of exploration, the fastest first.
std::vector<std::vector<Maneuver>> inherited_moves(const search::Options& options);

}  // namespace strafeopt::goldsrc
