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

// Sees each frame of a maneuver: where the feet are after it, and what they met.
using FrameWatcher = std::function<void(const Vec3& feet, const Events& events)>;

// The same for one maneuver, for which a lane is still several times as quick. `watcher` may be empty.
Outcome roll_out_in_lane(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms,
                         SearchState& state, const Maneuver& move, const FrameWatcher& watcher);

}  // namespace strafeopt::goldsrc
