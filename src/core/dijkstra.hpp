#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

namespace strafeopt {

// The open set of Dijkstra's search. The caller keeps each node's best cost beside whatever else it knows of
// the node, so the graph may grow as it is searched. Nodes of equal cost come out in the order of `Ties`,
// which makes the result the same with every standard library.
template <class Cost, class Node = int, class Ties = std::less<>>
class Dijkstra {
 public:
  struct Entry {
    Cost cost;
    Node node;
  };

  bool empty() const { return open_.empty(); }
  void offer(Cost cost, const Node& node) { open_.push({cost, node}); }

  // Lowers `best`, the node's best cost, to `cost` and offers the node. False if that is no better.
  bool relax(Cost& best, Cost cost, const Node& node) {
    if (!(cost < best)) return false;
    offer(best = cost, node);
    return true;
  }

  // Takes out the cheapest offer.
  std::optional<Entry> next() {
    if (open_.empty()) return std::nullopt;
    const Entry entry = open_.top();
    open_.pop();
    return entry;
  }

  // The same, but passes over offers that have been bettered since. `best_of(node)` is a node's best cost.
  template <class BestOf>
  std::optional<Entry> next(const BestOf& best_of) {
    std::optional<Entry> entry = next();
    while (entry && entry->cost > best_of(entry->node)) entry = next();
    return entry;
  }

 private:
  struct IsLater {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.cost != b.cost ? a.cost > b.cost : Ties()(b.node, a.node);
    }
  };

  std::priority_queue<Entry, std::vector<Entry>, IsLater> open_;
};

}  // namespace strafeopt
