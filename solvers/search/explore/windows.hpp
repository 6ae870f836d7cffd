#pragma once

#include "search/explore/move_beam.hpp"

namespace strafeopt::search {

// Beams over a few seconds each, drawn by how much the run loses there against the graph's fastest moves.
template <ExplorableModel M>
std::vector<MovePass> draw_windows(MovePass pass, const ReferenceRun<M>& reference) {
  const auto states = reference.states().subspan(reference.free_states());
  std::vector<double> claims{0};
  for (std::size_t index = 0; index + 1 < states.size(); ++index) {
    const double seconds = states[index + 1].descriptor.time - states[index].descriptor.time;
    const double loss = seconds - (reference.graph_to_go(index) - reference.graph_to_go(index + 1));
    const double share = loss > 0 ? std::min(loss / (seconds + 0.1), 1.0) : 0;
    claims.push_back(claims.back() + seconds * (kWindowTuning.least_claim + share * share));
  }
  if (states.empty()) return {};
  Random random(pass.seed, 1);
  std::vector<MovePass> windows(1 + static_cast<std::size_t>(reference.cost() / kWindowTuning.spacing), pass);
  for (std::size_t index = 0; index < windows.size(); ++index) {
    const double claim =
        claims.back() * (static_cast<double>(index) + random.uniform()) / static_cast<double>(windows.size());
    const double middle = states[std::ranges::lower_bound(claims, claim) - claims.begin()].descriptor.time;
    // What is lost in one place is mostly decided a little before it.
    const double seconds = kWindowTuning.length * random.uniform(0.7, 1.3);
    windows[index].begin = static_cast<float>(std::max(0.0, middle - 0.7 * seconds));
    windows[index].end = static_cast<float>(middle + 0.3 * seconds);
    windows[index].width *= kWindowTuning.widening;
    windows[index].seed = random.bits();
  }
  return windows;
}

// Runs one beam over the whole of a known run, or windows of it side by side, and splices their shortcuts.
// Returns the fastest that came of it, which is unfinished if none was found. What they learnt goes into the
// graph.
template <ExplorableModel M>
Itinerary<typename M::Move> race_beams(const M& model, TransitionGraph& graph, WorkBudget& work_budget,
                                       const MovePass& pass, bool in_windows,
                                       const Itinerary<typename M::Move>& known) {
  const ReferenceRun<M> reference(model, graph, known);
  const auto passes = in_windows ? draw_windows(pass, reference) : std::vector{pass};
  std::vector<Findings<M>> found(passes.size());
  const auto race = [&](std::size_t index, WorkBudget& own_budget) {
    found[index] = MoveBeam<M>(model, graph, own_budget, passes[index], reference).run();
  };
  if (!in_windows) {
    race(0, work_budget);
  } else {
    work_budget.side_by_side(passes.size(), pass.width * kBytesPerWidth<M> / kExploreMemory.beam_share, race);
  }
  Itinerary<typename M::Move> best;
  const auto consider = [&](Itinerary<typename M::Move> run) {
    if (run.finished && (!best.finished || run.cost < best.cost)) best = std::move(run);
  };
  Shortcuts<M> shortcuts;
  for (Findings<M>& findings : found) {
    findings.tell(graph, work_budget.memory_bytes());
    shortcuts.add(std::move(findings.shortcuts));
    consider(std::move(findings.run));
  }
  if (work_budget.uses(Heuristic::splices))
    consider(shortcuts.splice(model, reference, work_budget, pass.seed));
  return best;
}

}  // namespace strafeopt::search
