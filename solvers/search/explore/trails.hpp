#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "search/explore/model.hpp"

namespace strafeopt::search {

// The moves that led to a state. States share the beginnings of their trails, and a trail that no state holds
// any more is freed, so memory follows the length of a route and not the work done.
template <class Move>
class Trail {
 public:
  Trail() = default;
  Trail(Trail before, const Move& move) : last_(std::make_shared<Link>(Link{std::move(before), move})) {}
  explicit Trail(const std::vector<Move>& moves) {
    for (const Move& move : moves) *this = Trail(std::move(*this), move);
  }
  Trail(const Trail&) = default;
  Trail(Trail&&) noexcept = default;
  Trail& operator=(Trail other) noexcept {
    last_.swap(other.last_);
    return *this;
  }
  // In a loop, since a long trail would overflow the stack. Only one thread at a time may let go of trails.
  ~Trail() {
    while (last_.use_count() == 1) last_ = std::shared_ptr<Link>(std::move(last_->before.last_));
  }

  std::vector<Move> moves() const {
    std::vector<Move> moves;
    for (const Link* link = last_.get(); link != nullptr; link = link->before.last_.get())
      moves.push_back(link->move);
    std::reverse(moves.begin(), moves.end());
    return moves;
  }

  class Numbering;

 private:
  struct Link;
  std::shared_ptr<Link> last_;
};

template <class Move>
struct Trail<Move>::Link {
  Trail before;
  Move move;
  // Set only while a Numbering lasts.
  std::int32_t number = -1;
};

// Numbers the links of many trails, each shared one once, and each after the one before it.
template <class Move>
class Trail<Move>::Numbering {
 public:
  struct Step {
    std::int32_t before = -1;
    Move move;
  };
  // With the counts and the header of its allocation.
  static constexpr std::size_t kLinkBytes = sizeof(Link) + 32;

  Numbering() = default;
  Numbering(const Numbering&) = delete;
  Numbering& operator=(const Numbering&) = delete;
  ~Numbering() {
    for (Link* link : links_) link->number = -1;
  }

  // The number of the trail's last link; -1 for an empty one.
  std::int32_t add(const Trail& trail) {
    const std::size_t first = links_.size();
    for (Link* link = trail.last_.get(); link != nullptr && link->number < 0; link = link->before.last_.get())
      links_.push_back(link);
    std::reverse(links_.begin() + static_cast<std::ptrdiff_t>(first), links_.end());
    for (std::size_t index = first; index < links_.size(); ++index)
      links_[index]->number = static_cast<std::int32_t>(index);
    return number_of(trail);
  }

  std::size_t size() const { return links_.size(); }
  Step step(std::size_t number) const { return {number_of(links_[number]->before), links_[number]->move}; }

 private:
  static std::int32_t number_of(const Trail& trail) { return trail.last_ ? trail.last_->number : -1; }

  std::vector<Link*> links_;
};

// A real state, and how to get there.
template <ExplorableModel M>
struct ArchivedState {
  typename M::State state;
  Descriptor descriptor;
  Trail<typename M::Move> trail;
};

// A run as whole moves: to the goal if `finished`.
template <class Move>
struct Itinerary {
  std::vector<Move> moves;
  bool finished = false;
  // In seconds.
  double cost = 0;
};

// The state before each move, and after the last unless that finishes.
template <ExplorableModel M>
std::vector<ArchivedState<M>> retrace(const M& model, const std::vector<typename M::Move>& moves) {
  std::vector<ArchivedState<M>> archived_states{{model.start(), model.descriptor(model.start())}};
  for (const auto& move : moves) {
    auto state = archived_states.back().state;
    if (model.roll_out(state, move).status != Status::running) break;
    archived_states.push_back({state, model.descriptor(state), {archived_states.back().trail, move}});
  }
  return archived_states;
}

}  // namespace strafeopt::search
