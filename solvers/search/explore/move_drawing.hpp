#pragma once

#include "search/explore/reference_run.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// Draws the moves to try from one of a beam's states: the reference's, varied; moves along its line or along
// the graph's best edges; and moves to any footing in reach.
template <ExplorableModel M>
class MoveDrawing {
 public:
  using Move = typename M::Move;

  MoveDrawing(const M& model, const TransitionGraph& graph, const ReferenceRun<M>& reference,
              const WorkBudget& work_budget)
      : model_(model), graph_(graph), reference_(reference), work_budget_(work_budget) {}

  // An entry with a last move is a run-up, and that move is the one to vary.
  void draw(const BeamEntry<M>& entry, int node, Random random, Trials<M>& trials) const {
    static thread_local std::vector<Aim> aims;
    rank_aims(entry, random, aims);
    const bool is_like_reference = entry.likeness.index >= 0 && work_budget_.uses(Heuristic::reference_moves);
    const Move* known = entry.last_move     ? &*entry.last_move
                        : is_like_reference ? &reference_.plan()[entry.likeness.index].move
                                            : nullptr;
    const double varied_share = known == nullptr    ? 0
                                : entry.last_move   ? kTuning.run_up_share
                                : entry.is_follower ? kTuning.follower_share
                                                    : kTuning.reference_share;
    trials.clear();
    if (known != nullptr && !entry.is_reference) trials.push_back({entry.archived.state, *known});
    const int count = entry.is_reference  ? kTuning.reference_moves
                      : entry.is_follower ? kTuning.follower_moves
                                          : kTuning.moves;
    while (std::ssize(trials) < count) {
      const Move move =
          random.chance(varied_share)
              ? model_.vary(*known, random)
              : model_.propose(entry.archived.state, draw_aim(entry, node, aims, random), random);
      trials.push_back({entry.archived.state, move});
    }
  }

 private:
  static constexpr const MoveBeamTuning& kTuning = kMoveBeamTuning;

  // The places within a move, the most promising first.
  void rank_aims(const BeamEntry<M>& entry, Random& random, std::vector<Aim>& aims) const {
    aims.clear();
    model_.aims(entry.archived.state, random, aims);
    for (Aim& aim : aims) {
      const int node = aim.cell == 0 ? TransitionGraph::kNone : graph_.find(aim.cell);
      const float to_go = node == TransitionGraph::kNone ? entry.to_go : graph_.node(node).to_go;
      if (node != TransitionGraph::kNone) aim.onward = graph_.node(node).course.direction;
      // What seems far too good is mostly behind a wall.
      aim.seconds = to_go < entry.to_go - 3 && random.chance(0.7) ? entry.to_go + 1 : aim.seconds + to_go;
      aim.is_strict = true;
    }
    std::ranges::stable_sort(aims, {}, &Aim::seconds);
  }

  Aim draw_aim(const BeamEntry<M>& entry, int node, std::span<const Aim> aims, Random& random) const {
    if (entry.guide == kByLine && random.chance(kTuning.line_aim_share)) {
      const auto seconds = static_cast<float>(random.uniform(0.3, 1.5));
      const Vec3f point = reference_.line().point_after(entry.line_index, seconds);
      const Vec3f later = reference_.line().point_after(entry.line_index, seconds + kTuning.line_horizon);
      return {.point = point, .onward = unit(horizontal(later - point)), .is_strict = true};
    }
    const auto edges =
        node == TransitionGraph::kNone ? std::span<const TransitionGraph::Edge>() : graph_.edges(node);
    if (edges.empty() || graph_.node(node).to_go == TransitionGraph::kUnknown ||
        !random.chance(kTuning.edge_share) || !work_budget_.uses(Heuristic::graph_edges))
      return aims[favouring_first(aims.size(), random)];
    const auto& next =
        graph_.node(edges[favouring_first(std::min<std::size_t>(edges.size(), 15), random)].to);
    return {.point = next.course.from, .onward = next.course.direction, .is_strict = next.cell != 0};
  }

  const M& model_;
  const TransitionGraph& graph_;
  const ReferenceRun<M>& reference_;
  const WorkBudget& work_budget_;
};

}  // namespace strafeopt::search
