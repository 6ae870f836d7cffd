#pragma once

#include <array>
#include <map>

#include "search/explore/expansion.hpp"
#include "search/explore/reference_line.hpp"

namespace strafeopt::search {

// The two costs-to-go. The graph's knows every way that was found; the line's knows one way well.
enum Guide : std::uint8_t { kByGraph, kByLine };

// The state of the reference run that is most like another, if any is near.
struct Likeness {
  int index = -1;
  float apart = INFINITY;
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

  const Descriptor& descriptor() const { return archived.descriptor; }
};

// The best run so far, as a beam uses it: to rate states, to lend its moves, and to fall back on.
template <ExplorableModel M>
class ReferenceRun {
 public:
  using Move = typename M::Move;

  // The moves must finish.
  ReferenceRun(const M& model, const TransitionGraph& graph, std::vector<Move> moves)
      : moves_(std::move(moves)), states_(retrace(model, moves_)), line_(timed_states(model)) {
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const Descriptor& state = states_[index].descriptor;
      by_district_.emplace(state.district, index);
      if (!state.is_free) graph_to_go_.push_back(graph.estimate(state, graph.find(state.cell)).to_go);
    }
    forget_followers();
  }

  std::span<const ArchivedState<M>> states() const { return states_; }
  // The move from a state.
  const Move& move(std::size_t index) const { return moves_[index]; }
  const ReferenceLine& line() const { return line_; }

  // A state that has come by another way rejoins the line where the graph says that it has got to.
  ReferenceLine::Place locate(const Descriptor& state, int near, float graph_to_go) const {
    while (near + 1 < std::ssize(graph_to_go_) && graph_to_go_[near + 1] > graph_to_go + 1) ++near;
    return line_.locate(state, near);
  }

  Likeness likeness_of(const Descriptor& state) const {
    Likeness found;
    for (auto [entry, end] = by_district_.equal_range(state.district); entry != end; ++entry) {
      const Descriptor& other = states_[entry->second].descriptor;
      const auto apart = static_cast<float>(length(other.position - state.position) +
                                            0.3 * length(other.velocity - state.velocity));
      if (apart < found.apart) found = {static_cast<int>(entry->second), apart};
    }
    return found;
  }

  // A state that has a lead on the reference and is nearly the same can keep that lead by making the same
  // moves, whatever the guides think of them. The first to come is spared, and each later one that is much
  // more alike.
  bool takes_follower(const BeamEntry<M>& entry) {
    const auto [index, apart] = entry.likeness;
    if (index < 0 || apart >= followers_[index] || entry.descriptor().time >= states_[index].descriptor.time)
      return false;
    followers_[index] = apart / 2;
    return true;
  }
  void forget_followers() { followers_.assign(states_.size(), kMoveBeamTuning.follower_distance); }

 private:
  std::vector<Descriptor> timed_states(const M& model) const {
    std::vector<Descriptor> timed;
    for (const ArchivedState<M>& state : states_) {
      if (!state.descriptor.is_free) timed.push_back(state.descriptor);
    }
    typename M::State last = states_.back().state;
    model.roll_out(last, moves_[states_.size() - 1]);
    timed.push_back(model.descriptor(last));
    return timed;
  }

  std::vector<Move> moves_;
  std::vector<ArchivedState<M>> states_;
  ReferenceLine line_;
  // By the line's state.
  std::vector<float> graph_to_go_;
  std::multimap<std::uint64_t, std::size_t> by_district_;
  // By state: how alike another must be to be spared.
  std::vector<float> followers_;
};

}  // namespace strafeopt::search
