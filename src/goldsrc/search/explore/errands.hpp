#pragma once

#include "core/random.hpp"
#include "goldsrc/search/explore/maneuver.hpp"
#include "goldsrc/search/model/search_state.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Whether the hands have anything to do in a move, which then keeps out of the vector lanes.
inline bool has_errand(const Maneuver& move, const Player& player) {
  return move.errand != Maneuver::Errand::none || player.gear.has(kCharging);
}

// Adds the errand to the command of a move's `frame`.
void run_errand(const Scenario& scenario, const SearchState& state, const Maneuver& move, int frame,
                Command& command);

// Now and then gives the move an errand that the state allows. It draws no number where there is none.
void draw_errand(const Scenario& scenario, const SearchState& state, Random& random, Maneuver& move);

}  // namespace strafeopt::goldsrc
