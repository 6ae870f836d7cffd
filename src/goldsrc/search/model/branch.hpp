#pragma once

#include "goldsrc/search/model/estimator.hpp"
#include "goldsrc/search/model/transition.hpp"

namespace strafeopt::goldsrc {

using SearchChild = Branch<SearchState, Control>;
using SearchRunner = Follower<SearchState, Control>;

// As BranchingModel::branch and FollowingModel::follow.
double branch_in_batches(const Transition& transition, const Estimator& estimator,
                         std::span<const SearchState> parents, int frames,
                         std::vector<SearchChild>& children);
double follow_in_batches(const Transition& transition, const Estimator& estimator,
                         std::span<SearchRunner> runners, bool estimates);

}  // namespace strafeopt::goldsrc
