#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "search/beam/chunk.hpp"
#include "search/sharing.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// Turns one layer of a beam into the next. Every phase runs over chunks of parents whose bounds do not depend
// on the number of threads, and what is serial costs one step for each chunk.
template <Model M>
class LayerStepper {
 public:
  using State = typename M::State;
  using Control = typename M::Control;

  LayerStepper(const M& model, WorkBudget& work_budget) : model_(model), work_budget_(work_budget) {}

  // The memory that one unit of width takes at most, over a whole search. The table has up to 64 slots for
  // each parent; with two more tiers it has seven times that, and three times more while it is copied.
  static constexpr std::size_t kBytesPerState =
      24 * sizeof(State) + 96 * sizeof(Link<Control>) + 640 * CellTable::kSlotBytes;

  // Finds and ranks the children. Given the reference's controls, the first parent is the reference, and so
  // is the first child. One thread does the `serial_part` while the others step their first parents; they may
  // still set the standing, and the task's bias correction and reference's place.
  void expand(std::span<const State> parents, const LayerTask<Control>& task, Standing& standing,
              std::function<void()> serial_part = {}) {
    // Large chunks step faster, but a narrow layer must still be shared out evenly.
    chunk_size_ = kChunkUnit * std::clamp<std::size_t>(parents.size() / 128, 2, 8);
    threads_ = parents.size() > chunk_size_ ? work_budget_.threads() : 1;
    // The last layer's cut turns states away early. If that leaves too few, it is relaxed and the layer
    // redone.
    for (int attempt = 0; attempt < 3; ++attempt) {
      expand_all(parents, task, standing, std::exchange(serial_part, {}));
      cut_.emplace(rank_all(task, static_cast<float>(leader.cost)), task.width);
      const bool filtered = standing.rank_limit < Ranking::kRanks;
      const bool starved = filtered && !cut_->is_binding() && cut_->kept_below() < task.width / 3;
      standing.leader = static_cast<float>(leader.cost);
      standing.rank_limit = cut_->is_binding() ? cut_->rank() + kSlack : standing.rank_limit + 2 * kSlack;
      if (!starved || leader.cost == kNoCost) break;
      standing.rank_limit += attempt * Ranking::kRanks;
    }
  }

  // Replaces the parents with the children that made the cut.
  void select(std::vector<State>& states, History<Control>& history, int frames) {
    share_evenly(chunks_.size(), threads_,
                 [&](std::size_t index) { chunks_[index].offset = chunks_[index].count_kept(*cut_); });
    std::size_t total = 0;
    for (Chunk<M>& chunk : chunks_) total += std::exchange(chunk.offset, total);
    states.resize(total);
    costs.resize(total);
    auto& links = history.add_layer(frames, total);
    share_evenly(chunks_.size(), threads_, [&](std::size_t index) {
      const std::size_t offset = chunks_[index].offset;
      chunks_[index].copy_kept(*cut_, states.data() + offset, costs.data() + offset, links.data() + offset);
    });
  }

  Notable<Control> finisher;
  Notable<Control> leader;
  // By which the selected states were ranked.
  std::vector<float> costs;

 private:
  // A chunk has a multiple of this many parents.
  static constexpr std::size_t kChunkUnit = 4;
  // The next layer's cut is expected within a quarter of a doubling of this one's.
  static constexpr int kSlack = Ranking::kStepsPerDoubling / 4;
  // One thread empties a table of so many slots in less time than another takes to step a chunk.
  static constexpr std::size_t kSmallTable = 8192;

  void expand_all(std::span<const State> parents, const LayerTask<Control>& task, const Standing& standing,
                  const std::function<void()>& serial_part) {
    chunks_.resize((parents.size() + chunk_size_ - 1) / chunk_size_);
    for (Chunk<M>& chunk : chunks_) chunk.has_bid = false;
    const bool filtered = standing.rank_limit < Ranking::kRanks;
    const std::size_t slots = parents.size() * (filtered ? 16 : 32);
    if (slots > kSmallTable) table_.reset(slots, threads_);
    Errand errand([&] {
      if (serial_part) serial_part();
      if (slots <= kSmallTable) table_.reset(slots, 1);
    });
    // The outcome does not depend on the table's size. Only chunks that an overflow may have hit enter again.
    for (;; table_.extend()) {
      share_as_needed(chunks_.size(), threads_, [&](std::size_t index) {
        static thread_local typename Chunk<M>::Scratch scratch;
        Chunk<M>& chunk = chunks_[index];
        if (chunk.has_bid || table_.overflowed()) return;
        const std::size_t first = index * chunk_size_;
        errand.volunteer();
        chunk.step(model_, parents.subspan(first, std::min(chunk_size_, parents.size() - first)), first, task,
                   scratch);
        errand.await();
        chunk.bid(model_, task, standing, table_, threads_ > 1, scratch);
        chunk.has_bid = !table_.overflowed();
      });
      // With no parents, no thread has come to do it.
      errand.await();
      if (!table_.overflowed()) break;
    }
    add_up_chunks();
    work_budget_.count_states(parents.size());
  }

  void add_up_chunks() {
    finisher = leader = {};
    double work = 0;
    std::uint64_t frames = 0;
    for (const Chunk<M>& chunk : chunks_) {
      finisher.challenge(chunk.finisher);
      leader.challenge(chunk.leader);
      work += chunk.work;
      frames += chunk.frames;
    }
    work_budget_.spend(work, frames);
  }

  const Ranking::Histogram& rank_all(const LayerTask<Control>& task, float leading_cost) {
    histograms_.resize(threads_);
    in_parts(threads_, [&](int part) {
      histograms_[part] = {};
      const std::size_t end = start_of_part(chunks_.size(), part + 1, threads_);
      for (std::size_t index = start_of_part(chunks_.size(), part, threads_); index < end; ++index)
        chunks_[index].rank(task, table_, leading_cost, histograms_[part]);
    });
    for (const auto& other : std::span(histograms_).subspan(1))
      std::transform(other.begin(), other.end(), histograms_[0].begin(), histograms_[0].begin(), std::plus());
    return histograms_[0];
  }

  const M& model_;
  WorkBudget& work_budget_;
  int threads_ = 1;
  std::size_t chunk_size_ = 1;
  CellTable table_;
  std::vector<Chunk<M>> chunks_;
  std::vector<Ranking::Histogram> histograms_;
  std::optional<Cut> cut_;
};

}  // namespace strafeopt::search
