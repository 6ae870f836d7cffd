#pragma once

#include <map>

#include "search/explore/reference_run.hpp"

namespace strafeopt::search {

// Moves that lead from near one state of the reference run to near a later one, in less time.
template <class Move>
struct Shortcut {
  Anchor from;
  int to = 0;
  // In seconds, less what the mismatch at its end is worth.
  float gain = 0;
  // See BeamEntry::root.
  int root = 0;
  Trail<Move> trail;
};

// The best shortcut between each two states of a reference run, from any number of beams.
template <ExplorableModel M>
class Shortcuts {
 public:
  using Move = typename M::Move;

  void add(Shortcut<Move> found) {
    Shortcut<Move>& known = by_ends_[{found.to, found.from.index}];
    if (found.gain > known.gain) known = std::move(found);
  }
  void add(Shortcuts other) {
    for (auto& [ends, shortcut] : other.by_ends_) add(std::move(shortcut));
  }

  // A run with as many of them as will join up; unfinished if none does. One may be false, as when it only
  // comes sooner to a door that is shut. So where the run is lost, the last ones before are given up.
  Itinerary<Move> splice(const M& model, const ReferenceRun<M>& reference, WorkBudget& work_budget,
                         std::uint64_t seed) const {
    std::vector<const Shortcut<Move>*> chosen = best_chain(std::ssize(reference.plan()));
    std::vector<Plan> plans;
    plans.reserve(chosen.size());
    for (const Shortcut<Move>* shortcut : chosen) plans.push_back(plan_of(*shortcut, model, reference));
    Tracker<M> tracker(model, work_budget, seed);
    std::size_t furthest = 0;
    std::ptrdiff_t to_drop = 1;
    while (!chosen.empty()) {
      Plan plan;
      std::vector<std::size_t> starts;
      auto next = reference.plan().begin();
      for (std::size_t index = 0; index < chosen.size(); ++index) {
        plan.insert(plan.end(), next, reference.plan().begin() + chosen[index]->from.index);
        starts.push_back(plan.size());
        plan.insert(plan.end(), plans[index].begin(), plans[index].end());
        next = reference.plan().begin() + chosen[index]->to;
      }
      plan.insert(plan.end(), next, reference.plan().end());
      if (auto run = tracker.run(plan); run.finished) return run;

      const std::ptrdiff_t last = std::ranges::upper_bound(starts, tracker.moves_made()) - starts.begin();
      if (last == 0 || work_budget.stopped()) break;
      // Counted from the end, which no change before it moves.
      const std::size_t left = plan.size() - tracker.moves_made();
      to_drop = furthest != 0 && left + 2 >= furthest ? 2 * to_drop : 1;
      furthest = left;
      const std::ptrdiff_t first = std::max<std::ptrdiff_t>(0, last - to_drop);
      tracker.go_back_to(starts[first]);
      chosen.erase(chosen.begin() + first, chosen.begin() + last);
      plans.erase(plans.begin() + first, plans.begin() + last);
    }
    return {};
  }

 private:
  using Plan = std::vector<PlannedMove<Move>>;

  // Those that gain most together and do not overlap, in order.
  std::vector<const Shortcut<Move>*> best_chain(int moves) const {
    // By the reference's state: the most that can be gained before it, and the last shortcut of those.
    std::vector<std::pair<float, const Shortcut<Move>*>> best(moves + 1);
    auto entry = by_ends_.begin();
    for (int to = 1; to <= moves; ++to) {
      best[to] = best[to - 1];
      for (; entry != by_ends_.end() && entry->second.to == to; ++entry) {
        const float gain = best[entry->second.from.index].first + entry->second.gain;
        if (gain > best[to].first) best[to] = {gain, &entry->second};
      }
    }
    std::vector<const Shortcut<Move>*> chain;
    for (auto* last = best[moves].second; last != nullptr; last = best[last->from.index].second)
      chain.push_back(last);
    std::reverse(chain.begin(), chain.end());
    return chain;
  }

  static Plan plan_of(const Shortcut<Move>& shortcut, const M& model, const ReferenceRun<M>& reference) {
    const std::vector<Move> moves = shortcut.trail.moves();
    Plan plan;
    add_to_plan(model, reference.states()[shortcut.root].state, std::span(moves).subspan(shortcut.root),
                plan);
    plan.erase(plan.begin(), plan.begin() + (shortcut.from.moves - shortcut.root));
    return plan;
  }

  // By the last state, and then the first.
  std::map<std::pair<int, int>, Shortcut<Move>> by_ends_;
};

}  // namespace strafeopt::search
