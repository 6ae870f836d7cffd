#pragma once

#include <limits>
#include <span>
#include <string>
#include <unordered_map>

#include "search/explore/model.hpp"

namespace strafeopt::search {

// Every move that was made, as a graph of cells. Its cost-to-go knows only jumps that really succeeded.
class TransitionGraph {
 public:
  static constexpr int kNone = -1;
  // The node that every finish leads to.
  static constexpr int kGoal = 0;
  static constexpr float kUnknown = std::numeric_limits<float>::infinity();

  struct Edge {
    std::int32_t to = 0;
    // The least seen, as if from one node's point to the other's.
    float seconds = 0;
    // The least speed that it was begun with, and the most that it added to the speed's square.
    float least_speed = 0;
    float gain = 0;
  };

  struct Node {
    std::uint64_t cell = 0;
    std::uint64_t district = 0;
    // Its `from` is where the cell was first reached.
    Course course;
    float to_go = kUnknown;
    // The least time from the start.
    float depth = kUnknown;
    std::uint16_t stage = 0;
  };

  // A move, ready to be recorded.
  struct Transition {
    int from = 0;
    // Where it began and ended. A finish has no cell.
    Vec3f start;
    float start_speed = 0;
    Descriptor end;
    float seconds = 0;
    // See ExplorableModel::has_speed_cap.
    bool is_capped = false;
  };

  TransitionGraph() : nodes_(1), edges_(1) {}

  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& node(int index) const { return nodes_[index]; }
  std::span<const Edge> edges(int index) const { return edges_[index]; }
  int find(std::uint64_t cell) const;
  int add(const Descriptor& descriptor);

  // Whether `record` would change anything. Threads may ask this at once.
  bool is_news(const Transition& move, int to) const;
  // Returns the node that the move led to.
  int record(const Transition& move);

  // Dijkstra's search: back from the goal for `to_go` and `course`, or on from a node for `depth`.
  void update_costs_to_go(int threads = 1);
  void update_depths(int start);
  // `index` is the descriptor's node, or kNone.
  CostToGo estimate(const Descriptor& descriptor, int index) const;

  // Its memory at the peak of a growth or of a search through it. The same on every machine.
  std::size_t bytes_held() const;
  // Forgets all but about `share` of the nodes, and each one's worse edges. It keeps the first of `wanted`,
  // with the fastest way from `start` to each and to the goal. Returns each node's new index, or kNone.
  std::vector<int> thin(int start, std::span<const int> wanted, double share);
  // Those on the fastest ways from the start to the goal first. Needs the depths and the costs-to-go.
  std::vector<int> nodes_by_detour() const;

  void pack_into(std::string& bytes) const;
  // Takes it off the front. The costs-to-go must be updated before they are used.
  static TransitionGraph unpack_from(std::string_view& bytes);

 private:
  float edge_seconds(const Transition& move, int to) const;
  std::vector<int> fastest_parents() const;
  void thin_edges(int from, std::span<const int> parents, std::span<const int> new_index);
  void set_course(int index);
  void set_needed_speeds();

  std::vector<Node> nodes_;
  std::vector<std::vector<Edge>> edges_;
  std::size_t edge_count_ = 0;
  std::unordered_map<std::uint64_t, std::int32_t> by_cell_;
  // The node nearest the goal.
  std::unordered_map<std::uint64_t, std::int32_t> best_in_district_;
};

}  // namespace strafeopt::search
