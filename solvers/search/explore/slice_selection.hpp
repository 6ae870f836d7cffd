#pragma once

#include <unordered_map>
#include <utility>

#include "search/explore/reference_run.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// Picks the states of a slice that a beam expands: some by each guide, with the reference and its followers.
template <ExplorableModel M>
class SliceSelection {
 public:
  using Entry = BeamEntry<M>;

  SliceSelection(const ReferenceRun<M>& reference, const WorkBudget& work_budget)
      : reference_(reference), work_budget_(work_budget) {}

  // `counts` is by guide.
  std::vector<Entry> choose(std::vector<Entry> entries, std::array<int, 2> counts) {
    std::vector<bool> is_chosen(entries.size());
    for (const Guide guide : {kByLine, kByGraph}) {
      rank(entries, guide, work_budget_.uses(Heuristic::crowding) ? kTuning.crowding[guide] : 0);
      for (const auto& [estimate, index] : order_) {
        Entry& entry = entries[index];
        if (is_chosen[index]) continue;
        entry.is_follower = work_budget_.uses(Heuristic::followers) && takes_follower(entry);
        is_chosen[index] = entry.is_reference || entry.is_follower || counts[guide]-- > 0;
        entry.guide = guide;
      }
    }
    std::vector<Entry> chosen;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (!is_chosen[index]) continue;
      Entry& entry = chosen.emplace_back(std::move(entries[index]));
      if (entry.last_move)
        entry.archived.trail = {std::move(entry.archived.trail), *std::exchange(entry.last_move, {})};
      first_visits_.try_emplace(visit_key(entry.descriptor()), entry.descriptor().time);
    }
    return chosen;
  }

  void forget() {
    followers_.clear();
    first_visits_.clear();
  }

 private:
  static constexpr const MoveBeamTuning& kTuning = kMoveBeamTuning;

  static std::uint64_t visit_key(const Descriptor& state) { return state.cell + state.context; }

  // A state that has a lead on the reference and is nearly the same can keep that lead by making the same
  // moves, whatever the guides think of them. The first to come is spared, and each later one that is much
  // more alike.
  bool takes_follower(const Entry& entry) {
    const auto [index, apart] = entry.likeness;
    if (index < 0 ||
        entry.descriptor().time >= reference_.states()[index].descriptor.time - kTuning.least_gain)
      return false;
    float& most = followers_.try_emplace(index, kTuning.follower_distance).first->second;
    if (apart >= most) return false;
    most = apart / 2;
    return true;
  }

  // An estimate is less to be trusted between states the less alike they are, so each pays for every better
  // one that is like it. To linger where the beam has already been costs more and more, which drives it out
  // of any hollow in the estimate.
  void rank(const std::vector<Entry>& entries, Guide guide, float spread) {
    order_.clear();
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
      const Descriptor& state = entries[index].descriptor();
      const auto visit = first_visits_.find(visit_key(state));
      const float lingering = visit == first_visits_.end() || !work_budget_.uses(Heuristic::lingering)
                                  ? 0
                                  : std::max(0.0F, state.time - visit->second - kTuning.free_lingering);
      order_.emplace_back(entries[index].estimates[guide] + lingering, index);
    }
    std::ranges::sort(order_);
    crowds_.clear();
    const auto crowd = [&](std::uint64_t key) { return static_cast<float>(crowds_[key]++); };
    for (auto& [estimate, index] : order_) {
      const Descriptor& state = entries[index].descriptor();
      const auto speed_class = static_cast<std::uint64_t>(state.speed / 24);
      const std::uint64_t twin = state.cell + scramble(state.state_class + (speed_class << 32U) + 1);
      estimate += spread * (kTuning.twin_cost * crowd(twin) + kTuning.cell_cost * crowd(state.cell) +
                            kTuning.district_cost * std::sqrt(crowd(state.district)));
    }
    std::ranges::sort(order_);
  }

  const ReferenceRun<M>& reference_;
  const WorkBudget& work_budget_;
  // By the reference's state: how alike another must be to be spared.
  std::unordered_map<int, float> followers_;
  std::vector<std::pair<float, std::uint32_t>> order_;
  std::unordered_map<std::uint64_t, int> crowds_;
  std::unordered_map<std::uint64_t, float> first_visits_;
};

}  // namespace strafeopt::search
