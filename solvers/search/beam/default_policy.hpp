#pragma once

#include "search/plans.hpp"
#include "search/tuning.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// The run that takes the model's default policy for each hold. It costs about one replay.
template <InstinctiveModel M>
Attempt<typename M::Control> follow_default_policy(const M& model, WorkBudget& work_budget) {
  const Pace pace = model.pace();
  const double last_frame =
      std::min<double>(pace.max_frames, kMultiStartTuning.policy_patience * pace.expected_frames);
  std::vector<typename M::Control> controls;
  auto state = model.start();
  Outcome outcome;
  while (outcome.status == Status::running && static_cast<double>(controls.size()) < last_frame &&
         !work_budget.stopped()) {
    const auto control = model.instinct(state);
    outcome = model.advance(state, control, pace.hold);
    controls.insert(controls.end(), outcome.frames, control);
    work_budget.spend(outcome.frames * pace.frame_work, outcome.frames);
  }
  if (outcome.status != Status::finished) return {};
  return {std::move(controls), true, outcome.cost};
}

}  // namespace strafeopt::search
