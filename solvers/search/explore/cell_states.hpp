#pragma once

#include <memory>
#include <vector>

#include "search/explore/packing.hpp"
#include "search/explore/trails.hpp"
#include "search/explore/tuning.hpp"

namespace strafeopt::search {

// All that the archive knows of one of the transition graph's nodes, but for its states.
struct CellMarks {
  float visits = 0;
  float top_speed = 0;
  float top_reserve = 0;
  // The state that has come since the last visit and most deserves the next, or -1.
  int fresh = -1;
  // The cells from which it was first reached, and at its top speed.
  std::array<std::uint64_t, 2> came_from{};
  std::uint64_t surface = 0;
  // See Surfaces::draw_nearest.
  float seconds_away = 0;
};

template <ExplorableModel M>
struct ArchiveCell : CellMarks {
  std::vector<ArchivedState<M>> states;

  // The index that a state would take, or -1. The fastest of a state class may be doomed, so now and then a
  // slower one that came sooner, or any at all, takes its place.
  int place_for(const Descriptor& descriptor) const {
    const int count = static_cast<int>(states.size());
    const auto hash = scramble(std::bit_cast<std::uint32_t>(descriptor.speed) + descriptor.state_class);
    const auto twin = std::ranges::find(states, descriptor.state_class, [](const ArchivedState<M>& other) {
      return other.descriptor.state_class;
    });
    if (twin != states.end()) {
      const bool is_sooner =
          descriptor.time < twin->descriptor.time && descriptor.speed > 0.9F * twin->descriptor.speed;
      return descriptor.speed > twin->descriptor.speed || (hash % 4 == 0 && is_sooner) || hash % 64 == 0
                 ? static_cast<int>(twin - states.begin())
                 : -1;
    }
    if (states.size() < ArchiveTuning{}.states_per_cell) return count;
    const auto rival = static_cast<int>((hash >> 8U) % count);
    if (descriptor.reserve != states[rival].descriptor.reserve)
      return descriptor.reserve > states[rival].descriptor.reserve ? rival : -1;
    return descriptor.speed > top_speed || hash % 4 == 0 ? rival : -1;
  }

  // Of two, the one with more in reserve.
  const ArchivedState<M>& any_state(Random& random) const {
    const auto& one = states[random.below(static_cast<int>(states.size()))];
    const auto& other = states[random.below(static_cast<int>(states.size()))];
    return other.descriptor.reserve > one.descriptor.reserve ? other : one;
  }

  // Leaves the fastest, and the slowest, which can set off in any direction.
  void thin() {
    if (states.size() <= 2) return;
    const auto [slowest, fastest] = std::ranges::minmax_element(
        states, {}, [](const ArchivedState<M>& state) { return state.descriptor.speed; });
    states = std::vector<ArchivedState<M>>{*fastest, *slowest};
    fresh = std::min(fresh, 0);
  }
};

// A state with its share of a list's spare room, but without its trail.
template <ExplorableModel M>
std::size_t bytes_of(const M& model, const ArchivedState<M>& state) {
  return sizeof(ArchivedState<M>) * 3 / 2 + model.heap_bytes(state.state);
}

// The cells with their states and trails. The same on every machine, and after a checkpoint.
template <ExplorableModel M>
std::size_t bytes_of(const M& model, const std::vector<ArchiveCell<M>>& cells) {
  using Numbering = typename Trail<typename M::Move>::Numbering;
  Numbering links;
  std::size_t bytes = cells.size() * 2 * sizeof(ArchiveCell<M>);
  for (const ArchiveCell<M>& cell : cells) {
    for (const ArchivedState<M>& state : cell.states) {
      bytes += bytes_of(model, state);
      links.add(state.trail);
    }
  }
  return bytes + links.size() * (Numbering::kLinkBytes + 2 * sizeof(void*));
}

struct PackedCell {
  std::uint64_t states = 0;
  CellMarks marks;
};

// A state holds pointers, so only the tree of moves that led to the states is kept.
template <ExplorableModel M>
void pack_cells(std::string& bytes, const std::vector<ArchiveCell<M>>& cells) {
  typename Trail<typename M::Move>::Numbering links;
  std::vector<PackedCell> packed;
  std::vector<std::int32_t> last_links;
  for (const ArchiveCell<M>& cell : cells) {
    packed.push_back({cell.states.size(), cell});
    for (const ArchivedState<M>& state : cell.states) last_links.push_back(links.add(state.trail));
  }
  pack(bytes, packed);
  pack(bytes, last_links);
  pack_each(bytes, links.size(), [&](std::size_t number) { return links.step(number); });
}

// Plays each move of the tree once, and holds a state only while something has yet to begin from it.
template <ExplorableModel M>
std::vector<ArchiveCell<M>> unpack_cells(const M& model, std::string_view& bytes) {
  using Step = typename Trail<typename M::Move>::Numbering::Step;
  const auto packed = unpack<PackedCell>(bytes);
  const auto last_links = unpack<std::int32_t>(bytes);
  const auto steps = unpack<Step>(bytes);

  // By a link's number plus one: the first is the start.
  std::vector<int> uses(steps.size() + 1);
  for (const Step& step : steps) ++uses.at(step.before + 1);
  for (const std::int32_t link : last_links) ++uses.at(link + 1);
  std::vector<std::unique_ptr<ArchivedState<M>>> states(uses.size());
  states[0] = std::make_unique<ArchivedState<M>>(ArchivedState<M>{model.start()});
  const auto take = [&](std::int32_t link) {
    ArchivedState<M> state = *states[link + 1];
    if (--uses[link + 1] == 0) states[link + 1].reset();
    return state;
  };

  std::vector<ArchiveCell<M>> cells;
  cells.reserve(packed.size());
  auto last_link = last_links.begin();
  std::int32_t played = 0;
  for (const PackedCell& cell : packed) {
    auto& kept = cells.emplace_back(ArchiveCell<M>{cell.marks}).states;
    for (kept.reserve(cell.states); kept.size() < cell.states; ++last_link) {
      for (; played <= *last_link; ++played) {
        ArchivedState<M> state = take(steps[played].before);
        model.roll_out(state.state, steps[played].move);
        state.trail = {std::move(state.trail), steps[played].move};
        states[played + 1] = std::make_unique<ArchivedState<M>>(std::move(state));
      }
      ArchivedState<M>& state = kept.emplace_back(take(*last_link));
      state.descriptor = model.descriptor(state.state);
    }
  }
  return cells;
}

}  // namespace strafeopt::search
