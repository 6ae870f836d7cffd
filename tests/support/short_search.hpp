#pragma once

#include "search/beam/beam.hpp"

namespace strafeopt::test {

// The controls of one narrow pass of the beam.
template <Model M>
std::vector<typename M::Control> short_search(const M& model, std::size_t width, int threads = 1) {
  const search::Options options{.threads = threads};
  search::WorkBudget work_budget(options, search::kNoCost);
  return search::beam_search(model, {.width = width, .hold = model.pace().hold, .tolerance = 4}, work_budget)
      .controls;
}

}  // namespace strafeopt::test
