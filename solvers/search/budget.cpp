#include "search/optimise.hpp"

namespace strafeopt::search {

double work_budget(Effort effort, const Pace& pace) {
  constexpr double kBudgets[] = {1e7, 1e8, 6e8};
  // The budgets are for a route of this many holds. Longer ones get as much for each hold, so that time grows
  // in proportion to length; very short ones need less.
  constexpr double kUsualHolds = 140;
  const double holds = 1.0 * pace.expected_frames / pace.hold;
  const double length = holds > kUsualHolds ? holds / kUsualHolds : std::min(1.0, 0.2 + holds / 50);
  // More frames to a hold cost more, though less than in proportion.
  const double frame_rate = std::clamp(0.8 + pace.hold / 25.0, 1.0, 3.0);
  return kBudgets[static_cast<int>(effort)] * length * frame_rate;
}

}  // namespace strafeopt::search
