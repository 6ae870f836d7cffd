#include "search/work_plan.hpp"

#include <algorithm>

#include "search/tuning.hpp"

namespace strafeopt::search {

WorkPlan work_plan_for(const Options& options, const Pace& pace) {
  // For each effort, on a route of the usual length.
  constexpr WorkPlan kBudgets[] = {{7e6, 4}, {7.5e7, 10}, {3.5e8, 16, 3}};
  constexpr const BudgetTuning& kTuning = kBudgetTuning;
  const double holds = 1.0 * pace.expected_frames / pace.hold;
  const double length = holds > kTuning.usual_holds
                            ? holds / kTuning.usual_holds
                            : std::min(1.0, kTuning.least_share + holds / kTuning.short_holds);
  const double frame_rate =
      std::clamp(kTuning.rate_base + pace.hold / kTuning.rate_frames, 1.0, kTuning.most_rate);
  WorkPlan budget = kBudgets[static_cast<int>(options.effort)];
  // Shorter holds mean more layers, which leaves work for fewer beams.
  if (!pace.controls_steer) budget.starts /= 2;
  budget.work *= options.effort_scale * length * frame_rate;
  return budget;
}

}  // namespace strafeopt::search
