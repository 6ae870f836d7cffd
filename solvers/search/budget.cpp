#include "search/budget.hpp"

#include <algorithm>

namespace strafeopt::search {

Budget budget_for(const Options& options, const Pace& pace) {
  constexpr Budget kBudgets[] = {{7e6, 4}, {7.5e7, 10}, {3.5e8, 16, 3}};
  // The budgets are for a route of up to this many holds. Longer ones get as much for each hold, so that time
  // grows in proportion to length; very short ones need less.
  constexpr double kUsualHolds = 80;
  const double holds = 1.0 * pace.expected_frames / pace.hold;
  const double length = holds > kUsualHolds ? holds / kUsualHolds : std::min(1.0, 0.1 + holds / 20);
  // More frames to a hold cost more, though less than in proportion.
  const double frame_rate = std::clamp(0.75 + pace.hold / 40.0, 1.0, 3.0);
  Budget budget = kBudgets[static_cast<int>(options.effort)];
  // Shorter holds mean more layers, which leaves work for fewer beams.
  if (!pace.controls_steer) budget.starts /= 2;
  budget.work *= options.effort_scale * length * frame_rate;
  return budget;
}

}  // namespace strafeopt::search
