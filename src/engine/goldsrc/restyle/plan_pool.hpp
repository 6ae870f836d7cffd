#pragma once

#include "engine/goldsrc/restyle/span_trial.hpp"

namespace strafeopt::goldsrc::hltas {

// A span's plan, after those of the spans before it.
struct PlanNode {
  const PlanNode* parent = nullptr;
  LinePlan plan;
  LineRun run;
  bool arrives = true;
  // Of one that does not arrive, how near it came.
  double price = 0;
};

// The cheapest nodes, but no two that end alike, so that the next span has a choice of starts. The nodes must
// outlive it.
class PlanPool {
 public:
  bool empty() const { return nodes_.empty(); }
  const PlanNode& best() const { return *nodes_.front(); }

  // The cheaper, the likelier.
  const PlanNode& draw(Random& random) const {
    const double share = random.uniform();
    return *nodes_[static_cast<std::size_t>(share * share * share * static_cast<double>(nodes_.size()))];
  }

  bool admits(const PlanNode& node) const {
    const auto dearer = first_dearer_than(node);
    return dearer - nodes_.begin() < kSize &&
           std::none_of(nodes_.begin(), dearer,
                        [&](const PlanNode* other) { return end_alike(*other, node); });
  }

  // Takes a node that it admits.
  void add(const PlanNode& node) {
    std::erase_if(nodes_, [&](const PlanNode* other) { return end_alike(*other, node); });
    nodes_.insert(first_dearer_than(node), &node);
    if (std::ssize(nodes_) > kSize) nodes_.pop_back();
  }

 private:
  static constexpr int kSize = 32;

  static bool end_alike(const PlanNode& a, const PlanNode& b) {
    const Player& one = a.run.game.player;
    const Player& other = b.run.game.player;
    return one.ducked == other.ducked && a.run.msec == b.run.msec &&
           length(one.position - other.position) < 3 && length(one.velocity - other.velocity) < 12;
  }

  std::vector<const PlanNode*>::const_iterator first_dearer_than(const PlanNode& node) const {
    return std::partition_point(nodes_.begin(), nodes_.end(),
                                [&](const PlanNode* other) { return other->price <= node.price; });
  }

  std::vector<const PlanNode*> nodes_;
};

}  // namespace strafeopt::goldsrc::hltas
