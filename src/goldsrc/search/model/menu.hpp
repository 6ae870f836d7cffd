#pragma once

#include "goldsrc/search/model/estimator.hpp"
#include "goldsrc/search/model/transition.hpp"

namespace strafeopt::goldsrc {

// Appends the controls worth holding for so many frames. In the open, nothing is near enough to be met.
void list_controls(const Transition& transition, const Estimator& estimator, const SearchState& state,
                   int frames, bool is_in_the_open, std::vector<Control>& out);

// The same for a player who is to head along `aim`.
void list_controls(const Transition& transition, const Vec3& aim, const SearchState& state, int frames,
                   std::vector<Control>& out);

// Strafe along the way: on foot while that is faster, and then hopping.
Control default_control(const Transition& transition, const Estimator& estimator, const SearchState& state);

Control vary_control(Control control, Random random);

}  // namespace strafeopt::goldsrc
