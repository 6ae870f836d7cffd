#pragma once

#include "engine/problem.hpp"
#include "search/beam/optimise.hpp"

namespace strafeopt {

// The solvers that any model gets for nothing.
inline std::vector<std::string> generic_solver_names() { return {"beam", "greedy", "coast"}; }

template <Model M>
search::Result<typename M::Control> run_greedy(const M& model, const search::Options& options) {
  search::WorkBudget work_budget(options, search::kNoCost);
  auto result = search::greedy(model, work_budget, search::kNoCost);
  result.stopped_early = work_budget.stopped();
  return result;
}

// The best of the runs that another version left in the checkpoint, if any arrives. `read` parses a script.
template <Model M, class Read>
std::vector<typename M::Control> inherited_run(const M& model, const search::Options& options, Read read) {
  if (options.checkpoint == nullptr) return {};
  auto runs = search::inherited_attempts<typename M::Control>(options);
  for (const std::string& script : options.checkpoint->inherited(search::kBestScriptKey))
    runs.push_back({read(script, "the checkpoint's script")});
  search::Attempt<typename M::Control> best;
  for (auto& run : runs) {
    auto state = model.start();
    const Outcome outcome = search::follow(model, state, std::span<const typename M::Control>(run.controls));
    if (outcome.status == Status::finished && outcome.cost < best.cost)
      best = {std::move(run.controls), true, outcome.cost};
  }
  return best.controls;
}

// `idle` is the control that presses nothing.
template <Model M>
search::Result<typename M::Control> run_generic_solver(const M& model, const SolveOptions& options,
                                                       const typename M::Control& idle,
                                                       search::Request<typename M::Control> request = {}) {
  if (options.solver == "beam") return search::optimise(model, options.search, std::move(request));
  if (options.solver == "greedy") return run_greedy(model, options.search);
  auto state = model.start();
  const Outcome outcome = model.advance(state, idle, model.pace().max_frames);
  // A coast that never arrives is cut to a usual length, or it would dwarf the other runs in a picture.
  const int kept = outcome.status == Status::running ? model.pace().expected_frames : outcome.frames;
  return {std::vector<typename M::Control>(kept, idle), outcome.status == Status::finished,
          static_cast<std::uint64_t>(outcome.frames)};
}

}  // namespace strafeopt
