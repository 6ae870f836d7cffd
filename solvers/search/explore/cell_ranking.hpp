#pragma once

#include <tuple>

#include "search/explore/cell_states.hpp"
#include "search/explore/transition_graph.hpp"

// Orders of an archive's cells and states.
namespace strafeopt::search {

// Less for a place that is far from the start by the way, and near the goal. The second counts double, so
// that a mere detour is no progress.
template <ExplorableModel M>
float remoteness(const M& model, const TransitionGraph& graph, const ArchivedState<M>& state) {
  return 2 * model.seconds_away(state.state) - graph.node(graph.find(state.descriptor.cell)).depth;
}

// A state of each cell, the furthest along first.
template <ExplorableModel M>
std::vector<const ArchivedState<M>*> furthest_states(const M& model, const TransitionGraph& graph,
                                                     const std::vector<ArchiveCell<M>>& cells) {
  std::vector<std::tuple<int, bool, float, int>> order;
  for (int node = 0; node < std::ssize(cells); ++node) {
    if (cells[node].states.empty()) continue;
    const ArchivedState<M>& first = cells[node].states[0];
    order.emplace_back(-first.descriptor.stage, first.descriptor.is_sparse, remoteness(model, graph, first),
                       node);
  }
  std::sort(order.begin(), order.end());
  std::vector<const ArchivedState<M>*> states;
  states.reserve(order.size());
  for (const auto& entry : order) {
    const auto& kept = cells[std::get<3>(entry)].states;
    states.push_back(&*std::min_element(kept.begin(), kept.end(), [](const auto& a, const auto& b) {
      return a.descriptor.time < b.descriptor.time;
    }));
  }
  return states;
}

// All nodes: the deepest and the least visited in turn, and then the rest, the newest first.
template <ExplorableModel M>
std::vector<int> deep_and_unvisited(const std::vector<ArchiveCell<M>>& cells,
                                    const std::vector<int>& deepest) {
  std::vector<int> unvisited = deepest;
  std::ranges::stable_sort(unvisited, {}, [&](int node) { return cells[node].visits; });
  std::vector<bool> is_listed(cells.size());
  std::vector<int> order;
  const auto list = [&](int node) {
    if (!is_listed[node]) order.push_back(node);
    is_listed[node] = true;
  };
  for (std::size_t rank = 0; rank < deepest.size(); ++rank) {
    list(deepest[rank]);
    list(unvisited[rank]);
  }
  for (int node = std::ssize(cells) - 1; node > TransitionGraph::kGoal; --node) list(node);
  return order;
}

}  // namespace strafeopt::search
