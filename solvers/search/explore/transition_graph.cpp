#include "search/explore/transition_graph.hpp"

#include <numeric>

#include "core/dijkstra.hpp"
#include "search/explore/packing.hpp"
#include "search/sharing.hpp"

namespace strafeopt::search {
namespace {

// A way that is slower than this is mostly not about covering ground, so where in a cell it starts matters
// less than its speed would say.
constexpr float kLeastCourseSpeed = 250;
// Ground that a move did not cover is charged at no less than this.
constexpr float kLeastWalkingSpeed = 150;
constexpr float kTeleportSpeed = 4000;
// No edge is free, or a loop of them might be.
constexpr float kLeastSeconds = 0.004F;
// An edge that is hardly faster is not worth a serial step.
constexpr float kLeastGain = 0.002F;
constexpr float kLeastSpeedDrop = 2;
// A way that takes this much longer than the best one still counts as a way on.
constexpr float kSlackSeconds = 0.25F;
// What a cell costs that only has a neighbour's word.
constexpr float kGuessSeconds = 0.15F;

// Sets `distance` from `source`, along the edges that `edges_of(node)` gives.
template <class Edges>
void set_distances(std::vector<TransitionGraph::Node>& nodes, float TransitionGraph::Node::*distance,
                   int source, Edges edges_of) {
  std::vector<float> best(nodes.size(), TransitionGraph::kUnknown);
  Dijkstra<float> open;
  open.relax(best[source], 0, source);
  while (const auto next = open.next([&](int node) { return best[node]; })) {
    for (const TransitionGraph::Edge& edge : edges_of(next->node))
      open.relax(best[edge.to], next->cost + edge.seconds, edge.to);
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) nodes[index].*distance = best[index];
}

}  // namespace

int TransitionGraph::find(std::uint64_t cell) const {
  const auto found = by_cell_.find(cell);
  return found == by_cell_.end() ? kNone : found->second;
}

int TransitionGraph::add(const Descriptor& descriptor) {
  const auto [found, is_new] = by_cell_.try_emplace(descriptor.cell, size());
  if (is_new) {
    nodes_.push_back({.cell = descriptor.cell,
                      .district = descriptor.district,
                      .course = {descriptor.position},
                      .stage = descriptor.stage});
    edges_.emplace_back();
  }
  return found->second;
}

// A step across a cell's border would otherwise cover a whole cell in no time. So the ends are moved to the
// nodes' points, at the move's own speed. Under a cap that counts in every direction, or chains of edges
// would creep sideways for nothing. With no cap it counts only along the move's line: a way that was seen
// only at a low speed needs the benefit of the doubt.
float TransitionGraph::edge_seconds(const Transition& move, int to) const {
  const Vec3 way = move.end.position - move.start;
  const double distance = length(way);
  const double own_speed = distance / std::max(move.seconds, kLeastSeconds);
  // A teleport has no line.
  if (distance == 0 || own_speed >= kTeleportSpeed) return std::max(kLeastSeconds, move.seconds);
  const Vec3 ends = (move.start - nodes_[move.from].course.from) +
                    (to == kGoal ? Vec3{} : nodes_[to].course.from - move.end.position);
  const double more = move.is_capped ? length(way + ends) - distance : dot(ends, way) / distance;
  // A step up a stair is far faster than the player.
  const double player_speed = std::min<double>(own_speed, std::max(move.start_speed, move.end.speed));
  const double speed = move.is_capped && more > 0 ? std::max<double>(kLeastWalkingSpeed, player_speed)
                                                  : std::max<double>(kLeastCourseSpeed, own_speed);
  return std::max(kLeastSeconds, static_cast<float>(move.seconds + more / speed));
}

bool TransitionGraph::is_news(const Transition& move, int to) const {
  if (to == kNone || to == move.from) return to == kNone;
  const auto& edges = edges_[move.from];
  const auto found =
      std::find_if(edges.begin(), edges.end(), [&](const Edge& edge) { return edge.to == to; });
  return found == edges.end() || edge_seconds(move, to) < found->seconds - kLeastGain ||
         move.start_speed < found->least_speed - kLeastSpeedDrop;
}

int TransitionGraph::record(const Transition& move) {
  const int to = move.end.cell == 0 ? kGoal : add(move.end);
  if (to == move.from) return to;
  if (to == kGoal) nodes_[kGoal].course.from = move.end.position;
  const float seconds = edge_seconds(move, to);
  const float gain = move.end.speed * move.end.speed - move.start_speed * move.start_speed;
  nodes_[to].depth = std::min(nodes_[to].depth, nodes_[move.from].depth + seconds);
  auto& edges = edges_[move.from];
  const auto found =
      std::find_if(edges.begin(), edges.end(), [&](const Edge& edge) { return edge.to == to; });
  if (found != edges.end()) {
    *found = {to, std::min(found->seconds, seconds), std::min(found->least_speed, move.start_speed),
              std::max(found->gain, gain)};
  } else {
    edges.push_back({to, seconds, move.start_speed, gain});
    ++edge_count_;
  }
  return to;
}

// One edge may be a mere step aside, so the course is that to a point some way on.
void TransitionGraph::set_course(int index) {
  constexpr float kLookAheadSeconds = 0.35F;
  Course& course = nodes_[index].course;
  int ahead = index;
  float seconds = 0;
  for (; seconds < kLookAheadSeconds && ahead != kGoal; ahead = edges_[ahead][0].to) {
    const Edge& edge = edges_[ahead][0];
    const bool is_teleport =
        length(nodes_[edge.to].course.from - nodes_[ahead].course.from) > kTeleportSpeed * edge.seconds;
    if (is_teleport) break;
    seconds += edge.seconds;
  }
  const Vec3 way = horizontal(nodes_[ahead].course.from - course.from);
  course.direction = length(way) < 16 ? Vec3f{} : unit(way);
  course.speed =
      std::max(kLeastCourseSpeed, static_cast<float>(length(way)) / std::max(seconds, kLeastSeconds));
}

// Back from the goal, so that a long gap asks for speed some jumps before it.
void TransitionGraph::set_needed_speeds() {
  std::vector<std::pair<float, int>> order;
  for (int index = kGoal + 1; index < size(); ++index) {
    if (nodes_[index].to_go != kUnknown) order.emplace_back(nodes_[index].to_go, index);
  }
  std::sort(order.begin(), order.end());
  for (const auto& [to_go, index] : order) {
    float least = kUnknown;
    for (const Edge& edge : edges_[index]) {
      const Node& next = nodes_[edge.to];
      if (next.to_go >= to_go || edge.seconds + next.to_go > to_go + kSlackSeconds) continue;
      const float square = next.course.needed_speed * next.course.needed_speed - edge.gain;
      least = std::min(least, std::max(edge.least_speed, std::sqrt(std::max(0.0F, square))));
    }
    nodes_[index].course.needed_speed = least == kUnknown ? 0 : least;
  }
}

void TransitionGraph::update_costs_to_go(int threads) {
  std::vector<std::size_t> ends(nodes_.size() + 1);
  for (const auto& edges : edges_) {
    for (const Edge& edge : edges) ++ends[edge.to + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Edge> reversed(edge_count_);
  std::vector<std::size_t> next = ends;
  for (int from = 0; from < size(); ++from) {
    for (const Edge& edge : edges_[from]) reversed[next[edge.to]++] = {from, edge.seconds};
  }
  set_distances(nodes_, &Node::to_go, kGoal, [&](int index) {
    return std::span(reversed).subspan(ends[index], ends[index + 1] - ends[index]);
  });

  // A node's first few edges are its best.
  constexpr std::size_t kRankedEdges = 16;
  const auto is_better = [&](const Edge& a, const Edge& b) {
    return std::pair(a.seconds + nodes_[a.to].to_go, a.to) < std::pair(b.seconds + nodes_[b.to].to_go, b.to);
  };
  share_evenly(edges_.size(), threads, [&](std::size_t index) {
    auto& edges = edges_[index];
    std::partial_sort(edges.begin(), edges.begin() + std::min(edges.size(), kRankedEdges), edges.end(),
                      is_better);
  });
  set_needed_speeds();
  best_in_district_.clear();
  for (int index = kGoal + 1; index < size(); ++index) {
    if (nodes_[index].to_go == kUnknown) continue;
    set_course(index);
    int& best = best_in_district_.try_emplace(nodes_[index].district, index).first->second;
    if (nodes_[index].to_go < nodes_[best].to_go) best = index;
  }
}

void TransitionGraph::update_depths(int start) {
  set_distances(nodes_, &Node::depth, start, [&](int index) { return edges(index); });
}

CostToGo TransitionGraph::estimate(const Descriptor& descriptor, int index) const {
  float doubt = 0;
  if (index == kNone || nodes_[index].to_go == kUnknown) {
    const auto found = best_in_district_.find(descriptor.district);
    if (found == best_in_district_.end()) return {};
    index = found->second;
    doubt = kGuessSeconds * (descriptor.is_sparse ? 1 : 3);
  }
  const Node& node = nodes_[index];
  const auto lead = static_cast<float>(dot(descriptor.position - node.course.from, node.course.direction));
  return {node.to_go + doubt - lead / node.course.speed, node.course};
}

// A list that doubles is there twice for a moment, and a node has an entry in two hash tables and in
// Dijkstra's queue. An edge lies in a list with room to spare, and is copied for the search from the goal.
std::size_t TransitionGraph::bytes_held() const {
  return nodes_.size() * (2 * (sizeof(Node) + sizeof(std::vector<Edge>)) + 112) +
         edge_count_ * sizeof(Edge) * 5 / 2;
}

std::vector<int> TransitionGraph::nodes_by_detour() const {
  std::vector<int> order(nodes_.size() - 1);
  std::iota(order.begin(), order.end(), kGoal + 1);
  std::ranges::stable_sort(order, {}, [&](int index) { return nodes_[index].depth + nodes_[index].to_go; });
  return order;
}

std::vector<int> TransitionGraph::fastest_parents() const {
  std::vector<int> parents(nodes_.size(), kNone);
  for (int from = 0; from < size(); ++from) {
    for (const Edge& edge : edges_[from]) {
      const float depth = nodes_[edge.to].depth;
      if (nodes_[from].depth < depth && nodes_[from].depth + edge.seconds == depth) parents[edge.to] = from;
    }
  }
  return parents;
}

// The best edges are the soonest at the goal or, while there is no way to it, the least late at their ends.
void TransitionGraph::thin_edges(int from, std::span<const int> parents, std::span<const int> new_index) {
  constexpr std::size_t kEdgesKept = 12;
  const auto rank = [&](const Edge& edge) {
    return std::tuple(edge.seconds + nodes_[edge.to].to_go, edge.seconds - nodes_[edge.to].depth, edge.to);
  };
  std::ranges::sort(edges_[from], {}, rank);
  std::vector<Edge> kept;
  for (Edge edge : edges_[from]) {
    if (new_index[edge.to] == kNone || (kept.size() >= kEdgesKept && parents[edge.to] != from)) continue;
    edge.to = new_index[edge.to];
    kept.push_back(edge);
  }
  edges_[from] = std::move(kept);
}

std::vector<int> TransitionGraph::thin(int start, std::span<const int> wanted, double share) {
  update_depths(start);
  const std::vector<int> parents = fastest_parents();
  std::vector<int> new_index(nodes_.size(), kNone);
  int count = 0;
  const auto keep = [&](int index) {
    for (; index != kNone && new_index[index] == kNone; index = parents[index], ++count) new_index[index] = 0;
  };
  keep(kGoal);
  keep(start);
  for (auto next = wanted.begin(); next != wanted.end() && count < share * size(); ++next) keep(*next);
  count = 0;
  for (int& index : new_index) index = index == kNone ? kNone : count++;

  for (int index = 0; index < size(); ++index) {
    if (new_index[index] != kNone) thin_edges(index, parents, new_index);
  }
  by_cell_.clear();
  best_in_district_.clear();
  edge_count_ = 0;
  for (int index = kGoal + 1; index < size(); ++index) {
    const int place = new_index[index];
    if (place == kNone) continue;
    nodes_[place] = nodes_[index];
    edges_[place].swap(edges_[index]);
    edge_count_ += edges_[place].size();
    by_cell_.emplace(nodes_[place].cell, place);
  }
  nodes_.resize(count);
  edges_.resize(count);
  return new_index;
}

void TransitionGraph::pack_into(std::string& bytes) const {
  pack(bytes, nodes_);
  for (const auto& edges : edges_) pack(bytes, edges);
}

TransitionGraph TransitionGraph::unpack_from(std::string_view& bytes) {
  TransitionGraph graph;
  graph.nodes_ = unpack<Node>(bytes);
  graph.edges_.clear();
  for (int index = 0; index < graph.size(); ++index) {
    graph.edge_count_ += graph.edges_.emplace_back(unpack<Edge>(bytes)).size();
    if (index != kGoal) graph.by_cell_.emplace(graph.nodes_[index].cell, index);
  }
  return graph;
}

}  // namespace strafeopt::search
