#pragma once

#include "goldsrc/search/explore/maneuver.hpp"
#include "goldsrc/search/explore/mechanisms.hpp"
#include "goldsrc/search/model/transition.hpp"
#include "search/explore/model.hpp"

namespace strafeopt::goldsrc {

// Runs many maneuvers at once: in vector lanes while regions hold them, and otherwise in the scalar
// simulator. Each ends as it would alone, to the bit. Returns how many frames were stepped in lanes.
std::uint64_t roll_out_in_batches(const Transition& transition, const BatchRules& rules,
                                  const Mechanisms& mechanisms,
                                  const search::TrialSource<SearchState, Maneuver>& next_trials);

}  // namespace strafeopt::goldsrc
