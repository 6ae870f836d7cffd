#pragma once

#include "search/plans.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

template <class Control>
struct Result {
  // A control for each frame: to the goal if `finished`, else as near as the search came.
  std::vector<Control> controls;
  bool finished = false;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
};

// Takes on every frame the one control with the best outcome after that frame alone.
template <Model M>
Result<typename M::Control> greedy(const M& model, WorkBudget& work_budget, double work_limit) {
  const double end = work_budget.spent() + work_limit;
  const Pace pace = model.pace();
  Result<typename M::Control> result;
  std::vector<Branch<typename M::State, typename M::Control>> children;
  const auto is_better = [](const auto& a, const auto& b) {
    const auto order = [](Status status) {
      return status == Status::finished ? 0 : status == Status::running ? 1 : 2;
    };
    return std::pair(order(a.outcome.status), a.outcome.cost) <
           std::pair(order(b.outcome.status), b.outcome.cost);
  };
  auto state = model.start();
  double least_left = kNoCost;
  int nearest_frame = 0;
  for (int frame = 1;
       frame <= pace.max_frames && !result.finished && !work_budget.stopped() && work_budget.spent() < end;
       ++frame) {
    const double work = branch_all(model, {&state, 1}, 1, children);
    work_budget.spend(work, children.size());
    result.simulated_frames += children.size();
    const auto best = std::min_element(children.begin(), children.end(), is_better);
    if (best == children.end() || best->outcome.status == Status::dead) break;
    state = best->state;
    result.controls.push_back(best->control);
    result.finished = best->outcome.status == Status::finished;
    if (result.finished || !pace.is_race || best->outcome.cost - frame < least_left) {
      least_left = best->outcome.cost - frame;
      nearest_frame = frame;
    }
  }
  result.controls.resize(nearest_frame);
  return result;
}

template <Model M>
Result<typename M::Control> greedy(const M& model) {
  const Options options;
  WorkBudget work_budget(options, kNoCost);
  return greedy(model, work_budget, kNoCost);
}

}  // namespace strafeopt::search
