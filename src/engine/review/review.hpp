#pragma once

#include "engine/compare.hpp"
#include "report/map_review.hpp"

namespace strafeopt {

struct ReviewRequest {
  // A scenario or a map, as for `load_problem`.
  std::filesystem::path scenario;
  std::vector<std::string> overrides;
  // The mapper's own run of the way that is meant. Without one, the easiest way found stands for it.
  std::optional<ComparedRun> intended;
};

// Those of its steps that search, in order. Each asks for its options by one of these names.
inline constexpr std::array<std::string_view, 4> kReviewSteps{"tools", "human", "survey", "easiest"};

// Solves a race with and without a person's limits, and holds both runs against the way that is meant.
MapReview review_map(const ReviewRequest& request, const OptionsForRow& options_for);

}  // namespace strafeopt
