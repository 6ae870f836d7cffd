#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "search/explore/cell_states.hpp"
#include "search/explore/expansion.hpp"

namespace strafeopt::search {

// The archive's nodes by surface. Each counts once however large it is, so that a safe floor does not take
// the work from a climb.
template <ExplorableModel M>
class Surfaces {
 public:
  // In the order in which they were reached.
  void add(int node, const ArchiveCell<M>& cell, int stage) {
    if (cell.surface == 0) return;
    const auto [entry, is_new] = numbers_.try_emplace(cell.surface, nodes_.size());
    if (is_new) {
      nodes_.emplace_back();
      by_promise_.emplace(-stage, cell.seconds_away, entry->second);
    }
    nodes_[entry->second].push_back(node);
  }

  // A node of a surface, the later ones favoured.
  std::optional<int> draw_recent(Random& random) const {
    if (nodes_.empty()) return std::nullopt;
    return any_node(nodes_.size() - 1 - favouring_first(nodes_.size(), random), random);
  }

  // A node of the surface that seems nearest to the goal. The way on may be false, so it then seems further.
  std::optional<int> draw_nearest(std::vector<ArchiveCell<M>>& cells, Random& random) {
    if (nodes_.empty()) return std::nullopt;
    auto first = by_promise_.extract(by_promise_.begin());
    auto& [stage, seconds, number] = first.value();
    cells[nodes_[number][0]].seconds_away = seconds += ArchiveTuning{}.doubt;
    const int node = any_node(number, random);
    by_promise_.insert(std::move(first));
    return node;
  }

 private:
  int any_node(std::size_t number, Random& random) const {
    return nodes_[number][random.below(static_cast<int>(nodes_[number].size()))];
  }

  std::vector<std::vector<int>> nodes_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  // The latest stage first.
  std::set<std::tuple<int, float, std::size_t>> by_promise_;
};

}  // namespace strafeopt::search
