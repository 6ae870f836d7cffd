#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "search/explore/expansion.hpp"

namespace strafeopt::search {

// The archive's nodes by surface, in the order in which those were reached. Each counts once however large it
// is, so that a safe floor does not take the work from a climb.
class Surfaces {
 public:
  void add(std::uint64_t surface, int node) {
    if (surface == 0) return;
    const auto [entry, is_new] = numbers_.try_emplace(surface, nodes_.size());
    if (is_new) nodes_.emplace_back();
    nodes_[entry->second].push_back(node);
  }

  // A node of a surface, the later ones favoured.
  std::optional<int> draw(Random& random) const {
    if (nodes_.empty()) return std::nullopt;
    const auto& nodes = nodes_[nodes_.size() - 1 - favouring_first(nodes_.size(), random)];
    return nodes[random.below(static_cast<int>(nodes.size()))];
  }

 private:
  std::vector<std::vector<int>> nodes_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
};

}  // namespace strafeopt::search
