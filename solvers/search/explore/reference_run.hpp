#pragma once

#include <array>

#include "search/explore/reference_line.hpp"
#include "search/explore/tracker.hpp"

namespace strafeopt::search {

// The two costs-to-go. The graph's knows every way that was found; the line's knows one way well.
enum Guide : std::uint8_t { kByGraph, kByLine };

// The state of the reference run that is most like another, if any is near.
struct Likeness {
  int index = -1;
  float apart = INFINITY;
};

// The last place at which a run was all but in a state of the reference's.
struct Anchor {
  int index = 0;
  // The run's own moves and time until then.
  int moves = 0;
  float time = 0;
};

// A state in a beam over moves.
template <ExplorableModel M>
struct BeamEntry {
  ArchivedState<M> archived;
  // The move from the end of the trail, while that has not been added to it.
  std::optional<typename M::Move> last_move;
  // By the graph.
  float to_go = 0;
  // The time at which each guide expects it to finish, and the guide that chose it.
  std::array<float, 2> estimates{};
  Guide guide = kByGraph;
  bool is_reference = false;
  bool is_follower = false;
  Likeness likeness;
  // See ReferenceLine::Place.
  int line_index = 0;
  // Its moves so far, and how many of the first are the reference's.
  int moves = 0;
  int root = 0;
  Anchor anchor;

  const Descriptor& descriptor() const { return archived.descriptor; }
};

// The best run so far, as a beam uses it: to rate states, to lend its moves, and to fall back on.
template <ExplorableModel M>
class ReferenceRun {
 public:
  using Move = typename M::Move;

  // The moves must finish.
  ReferenceRun(const M& model, const TransitionGraph& graph, const Itinerary<Move>& run)
      : cost_(run.cost),
        states_(retrace(model, run.moves)),
        plan_(plan_of(model, run)),
        line_(timed_states()) {
    for (const ArchivedState<M>& archived : states_) {
      const Descriptor& state = archived.descriptor;
      if (!state.is_free) graph_to_go_.push_back(graph.estimate(state, graph.find(state.cell)).to_go);
    }
  }

  double cost() const { return cost_; }
  std::span<const ArchivedState<M>> states() const { return states_; }
  // The move from each state.
  std::span<const PlannedMove<Move>> plan() const { return plan_; }
  const ReferenceLine& line() const { return line_; }
  float graph_to_go(std::size_t line_index) const { return graph_to_go_[line_index]; }
  // The states before the line's first.
  int free_states() const { return static_cast<int>(states_.size() - graph_to_go_.size()); }

  BeamEntry<M> entry(int index) const {
    return {.archived = states_[index],
            .is_reference = !states_[index].descriptor.is_free,
            .line_index = std::max(0, index - free_states()),
            .moves = index,
            .root = index,
            .anchor = {index, index, states_[index].descriptor.time}};
  }

  // A state that has come by another way rejoins the line where the graph says that it has got to.
  ReferenceLine::Place locate(const Descriptor& state, int near, float graph_to_go) const {
    while (near + 1 < std::ssize(graph_to_go_) && graph_to_go_[near + 1] > graph_to_go + 1) ++near;
    return line_.locate(state, near);
  }

  Likeness likeness_of(const Descriptor& state, int line_index) const {
    Likeness found{.apart = kMoveBeamTuning.like_distance};
    const int near = free_states() + line_index;
    for (int index = std::max(0, near - 2); index < std::min<int>(near + 3, states_.size()); ++index) {
      if (const float apart = mismatch(state, states_[index].descriptor); apart < found.apart)
        found = {index, apart};
    }
    return found;
  }

  // The seconds gained since an anchor by one who is at a state at this time. The last state is the finish.
  float gain(const Anchor& from, int index, double time) const {
    const double own = index == std::ssize(states_) ? cost_ : states_[index].descriptor.time;
    return static_cast<float>(own - states_[from.index].descriptor.time - (time - from.time));
  }

 private:
  std::vector<PlannedMove<Move>> plan_of(const M& model, const Itinerary<Move>& run) const {
    std::vector<PlannedMove<Move>> plan;
    const std::size_t last = states_.size() - 1;
    for (std::size_t index = 0; index < last; ++index)
      plan.push_back({states_[index].descriptor, run.moves[index], states_[index + 1].descriptor});
    add_to_plan(model, states_[last].state, std::span(run.moves).subspan(last), plan);
    return plan;
  }

  std::vector<Descriptor> timed_states() const {
    std::vector<Descriptor> timed;
    for (const PlannedMove<Move>& planned : plan_) {
      if (!planned.from.is_free) timed.push_back(planned.from);
    }
    timed.push_back(plan_.back().to);
    return timed;
  }

  double cost_;
  std::vector<ArchivedState<M>> states_;
  std::vector<PlannedMove<Move>> plan_;
  ReferenceLine line_;
  // By the line's state.
  std::vector<float> graph_to_go_;
};

}  // namespace strafeopt::search
