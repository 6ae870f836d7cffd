#pragma once

#include <array>
#include <optional>

#include "search/explore/cell_states.hpp"
#include "search/explore/expansion.hpp"
#include "search/explore/tuning.hpp"

namespace strafeopt::search {

inline constexpr int kMostMovesInAttempt = 3;

// A cell from which a point seemed to be in reach.
struct TakeOff {
  std::uint64_t cell = 0;
  Vec3f point;
  float distance = 0;
};

// A few moves from an archived state, the last of them aimed at a point.
template <class Move>
struct JumpAttempt {
  // The state's cell and state class.
  std::uint64_t cell = 0;
  std::uint32_t state_class = 0;
  Vec3f point;
  float miss = INFINITY;
  std::array<Move, kMostMovesInAttempt> moves{};
};

template <ExplorableModel M>
struct Landing {
  ArchivedState<M> from;
  std::vector<typename M::Move> moves;
};

// The archive's cells by their keys, which outlast a thinning.
template <ExplorableModel M>
struct CellFinder {
  const TransitionGraph& graph;
  const std::vector<ArchiveCell<M>>& cells;

  bool is_new(std::uint64_t key) const { return graph.find(key) == TransitionGraph::kNone; }
  // Each is null if there is none.
  const ArchiveCell<M>* find(std::uint64_t key) const {
    const int node = graph.find(key);
    return node == TransitionGraph::kNone || node >= std::ssize(cells) || cells[node].states.empty()
               ? nullptr
               : &cells[node];
  }
  const ArchivedState<M>* state_in(std::uint64_t key, std::uint32_t state_class) const {
    const ArchiveCell<M>* cell = find(key);
    if (cell == nullptr) return nullptr;
    const auto found = std::ranges::find(cell->states, state_class, [](const ArchivedState<M>& state) {
      return state.descriptor.state_class;
    });
    return found == cell->states.end() ? nullptr : &*found;
  }
};

// One session on one jump. A move that falls short is not thrown away: it is varied, with the moves before
// it, and whatever comes nearer takes its place. The archive must hold still meanwhile.
template <ExplorableModel M>
class Practice {
 public:
  using Move = typename M::Move;

  Practice(const M& model, const CellFinder<M>& cells, std::uint64_t surface,
           std::span<const TakeOff> take_offs, const JumpAttempt<Move>& best, int move_count,
           std::uint64_t seed)
      : model_(model),
        cells_(cells),
        surface_(surface),
        take_offs_(take_offs),
        best_(best),
        count_(move_count),
        random_(seed) {}

  void run() {
    // The archive may have put another state in the place of the attempt's.
    best_.miss = INFINITY;
    if (const ArchivedState<M>* from = cells_.state_in(best_.cell, best_.state_class))
      play(*from, best_, count_, {});
    for (int count = 0; count < kTuning.tries && !landed_from_; ++count) {
      from_ == nullptr || random_.chance(kTuning.fresh_share) ? try_afresh() : try_variation();
    }
  }

  const JumpAttempt<Move>& best() const { return best_; }
  bool has_passed() const { return has_passed_; }
  std::uint64_t frames() const { return frames_; }
  std::optional<Landing<M>> landing() const {
    if (landed_from_ == nullptr) return std::nullopt;
    return Landing<M>{*landed_from_, {landed_moves_.begin(), landed_moves_.begin() + count_}};
  }

 private:
  static constexpr FrontierTuning kTuning{};
  // Where each move is to end.
  using Points = std::array<Vec3f, kMostMovesInAttempt>;

  void try_afresh() {
    const TakeOff& take_off = take_offs_[random_.below(static_cast<int>(take_offs_.size()))];
    const ArchiveCell<M>* cell = cells_.find(take_off.cell);
    Points points;
    for (int index = count_ - 2; index >= 0 && cell != nullptr; --index) {
      points[index] = cell->any_state(random_).descriptor.position;
      cell = cells_.find(cell->came_from[random_.below(2)]);
    }
    if (cell == nullptr) return;
    const ArchivedState<M>& from = cell->any_state(random_);
    play(from, {from.descriptor.cell, from.descriptor.state_class, take_off.point}, 0, points);
  }

  void try_variation() {
    JumpAttempt<Move> attempt = best_;
    if (random_.chance(kTuning.redraw_share)) return play(*from_, attempt, count_ - 1, {});
    const int first = random_.below(count_);
    for (int index = first; index < count_; ++index) {
      if (index == first || random_.chance(0.3))
        attempt.moves[index] = model_.vary(attempt.moves[index], random_);
    }
    play(*from_, attempt, count_, {});
  }

  // The moves from `first_new` on are drawn anew.
  void play(const ArchivedState<M>& from, JumpAttempt<Move> attempt, int first_new, Points points) {
    points[count_ - 1] = attempt.point;
    typename M::State state = from.state;
    Approach approach;
    for (int index = 0; index < count_; ++index) {
      if (approach.outcome.status != Status::running) return;
      if (index >= first_new) {
        const Vec3f onward =
            index + 1 < count_ ? unit(horizontal(points[index + 1] - points[index])) : Vec3f{};
        attempt.moves[index] =
            model_.propose(state, {.point = points[index], .onward = onward, .is_strict = true}, random_);
      }
      approach = model_.approach(state, attempt.moves[index], {.point = attempt.point, .surface = surface_});
      frames_ += approach.outcome.frames;
    }
    attempt.miss = approach.miss;
    const bool has_passed = approach.has_passed || approach.outcome.status == Status::finished;
    if (const Descriptor descriptor = model_.descriptor(state);
        approach.outcome.status != Status::dead && (has_passed || !descriptor.is_sparse)) {
      if (has_passed || cells_.is_new(descriptor.cell)) {
        has_passed_ = has_passed;
        landed_from_ = &from;
        landed_moves_ = attempt.moves;
      } else if (length(descriptor.position - attempt.point) < kTuning.near_miss / 2) {
        // It got there, and found nothing new.
        attempt.miss = 4 * kTuning.near_miss;
      }
    }
    if (attempt.miss > best_.miss) return;
    best_ = attempt;
    from_ = &from;
  }

  const M& model_;
  const CellFinder<M>& cells_;
  std::uint64_t surface_;
  std::span<const TakeOff> take_offs_;
  JumpAttempt<Move> best_;
  const ArchivedState<M>* from_ = nullptr;
  int count_;
  Random random_;
  std::uint64_t frames_ = 0;
  bool has_passed_ = false;
  const ArchivedState<M>* landed_from_ = nullptr;
  std::array<Move, kMostMovesInAttempt> landed_moves_{};
};

}  // namespace strafeopt::search
