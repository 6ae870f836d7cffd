#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "search/escort.hpp"
#include "search/haunts.hpp"
#include "search/history.hpp"
#include "search/meter.hpp"
#include "search/ranking.hpp"
#include "search/sharing.hpp"
#include "search/tilt.hpp"

namespace strafeopt::search {

// What one layer of a beam is asked to do.
template <class Control>
struct LayerTask {
  int frames = 1;
  std::size_t width = 0;
  // Without a grid, no state is merged with another.
  std::optional<Grid> grid;
  Ranking ranking{1, 1};

  // In a tube: the guide's controls for these frames, which are tried too, and where they lead it. A state
  // pays `pull` for each unit by which it lies more than `radius` from there.
  std::span<const Control> guide_controls;
  std::optional<Place> guide_place;
  float radius = 0;
  float pull = 0;

  // After a stall: where the beam has been, and the present frame.
  const Haunts* haunts = nullptr;
  int frame = 0;

  // As in Pass, and the seed that they are drawn from.
  int variations = 0;
  std::uint64_t seed = 0;

  // In a tube: a further cost for the offset from the guide.
  Tilt tilt;
};

// What a layer tells the next about the field, so that it can turn hopeless states away at the first look.
struct Standing {
  float leader = 0;
  int rank_limit = Ranking::kRanks;
};

// A notable child of a layer: its best finisher, or its leader.
template <class Control>
struct Notable {
  double cost = kNoCost;
  Link<Control> link;
  int frames = 0;

  void challenge(const Notable& other) {
    if (other.cost < cost) *this = other;
  }
};

// Turns one layer of a beam into the next. Every phase runs over chunks of parents whose bounds do not depend
// on the number of threads, and what is serial costs one step for each chunk.
template <Model M>
class LayerStepper {
 public:
  using State = typename M::State;
  using Control = typename M::Control;

  LayerStepper(const M& model, Meter& meter) : model_(model), meter_(meter) {}

  // The memory that one unit of width takes at most, over a whole search.
  static constexpr std::size_t kBytesPerState =
      16 * sizeof(State) + 96 * sizeof(Link<Control>) + 64 * CellTable::kSlotBytes;

  // Finds and ranks the children. Given the guide's controls, the first parent is the guide, and so is the
  // first child.
  void expand(std::span<const State> parents, const LayerTask<Control>& task, Standing& standing) {
    // Large chunks step faster, but a narrow layer must still be shared out evenly.
    chunk_size_ = Escort<M>::kStride * std::clamp<std::size_t>(parents.size() / 128, 2, 8);
    threads_ = parents.size() > 2 * chunk_size_ ? meter_.threads() : 1;
    for (int attempt = 0; attempt < 3; ++attempt) {
      bid_all(parents, task, standing);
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
    const auto kept = [&](const Candidate& child) {
      return child.protect || cut_->keeps(child.rank, child.bid);
    };
    share_evenly(chunks_.size(), threads_, [&](std::size_t index) {
      Chunk& chunk = chunks_[index];
      chunk.offset = std::count_if(chunk.children.begin(), chunk.children.end(), kept);
    });
    std::size_t total = 0;
    for (Chunk& chunk : chunks_) total += std::exchange(chunk.offset, total);
    states.resize(total);
    costs.resize(total);
    auto& links = history.add_layer(frames, total);
    share_evenly(chunks_.size(), threads_, [&](std::size_t index) {
      Chunk& chunk = chunks_[index];
      for (const Candidate& child : chunk.children) {
        if (!kept(child)) continue;
        states[chunk.offset] = chunk.states[&child - chunk.children.data()];
        costs[chunk.offset] = child.cost;
        links[chunk.offset++] = child.link;
      }
    });
  }

  Notable<Control> finisher;
  Notable<Control> leader;
  // By which the selected states were ranked.
  std::vector<float> costs;

 private:
  using Child = Branch<State, Control>;

  static constexpr int kSlack = Ranking::kStepsPerDoubling / 4;
  // The work of ranking one child.
  static constexpr double kRankingWork = 0.3;

  struct Candidate {
    std::uint64_t bid = 0;
    Link<Control> link;
    float cost = 0;
    int rank = Ranking::kRanks + 1;
    // It led the cells from `first_level` up to `end_level` when it bid.
    std::uint8_t first_level = 0;
    std::uint8_t end_level = 0;
    bool protect = false;
    std::array<std::uint32_t, kLevels> slots{};
  };

  struct alignas(64) Chunk {
    std::vector<Candidate> children;
    std::vector<State> states;
    Notable<Control> finisher;
    Notable<Control> leader;
    double work = 0;
    std::uint64_t frames = 0;
    std::size_t offset = 0;
    bool has_bid = false;
  };

  // A child about to bid. Making all of a chunk's first lets the table's cache misses overlap.
  struct Bidder {
    const Child* child;
    GridPoint point;
    std::uint64_t cell;
    float cost;
    int level;
    bool guided;
    std::uint32_t variation;
  };

  struct Scratch {
    std::vector<Child> children;
    Escort<M> escort;
    std::vector<Bidder> bidders;
  };

  void bid_all(std::span<const State> parents, const LayerTask<Control>& task, const Standing& standing) {
    chunks_.resize((parents.size() + chunk_size_ - 1) / chunk_size_);
    for (Chunk& chunk : chunks_) chunk.has_bid = false;
    const bool filtered = standing.rank_limit < Ranking::kRanks;
    // The outcome does not depend on the table's size. Only chunks that an overflow may have hit bid again.
    for (table_.reset(parents.size() * (filtered ? 16 : 32), threads_);; table_.extend()) {
      share_as_needed(chunks_.size(), threads_, [&](std::size_t index) {
        static thread_local Scratch scratch;
        if (chunks_[index].has_bid || table_.overflowed()) return;
        bid_chunk(index, parents, task, standing, scratch);
        chunks_[index].has_bid = !table_.overflowed();
      });
      if (!table_.overflowed()) break;
    }
    finisher = leader = {};
    double work = 0;
    std::uint64_t frames = 0;
    for (const Chunk& chunk : chunks_) {
      finisher.challenge(chunk.finisher);
      leader.challenge(chunk.leader);
      work += chunk.work;
      frames += chunk.frames;
    }
    meter_.spend(work, frames);
    meter_.count_states(parents.size());
  }

  void bid_chunk(std::size_t index, std::span<const State> all_parents, const LayerTask<Control>& task,
                 const Standing& standing, Scratch& scratch) {
    const std::size_t first = index * chunk_size_;
    const auto parents = all_parents.subspan(first, std::min(chunk_size_, all_parents.size() - first));
    Chunk& chunk = chunks_[index];
    chunk.children.clear();
    chunk.states.clear();
    chunk.finisher = chunk.leader = {};
    chunk.frames = 0;
    // Among variations, a few of the model's own controls bring in what the guide lacks.
    chunk.work =
        branch_all(model_, task.variations > 0 ? parents.first(1) : parents, task.frames, scratch.children);
    // Every parent tries the guide's controls: a gain reaches the goal mostly by following them all the way.
    chunk.work += scratch.escort.branch(model_, parents, task.guide_controls, task.variations,
                                        Random(task.seed, first), 1);
    for (Child& child : scratch.escort.children()) {
      if (child.outcome.status == Status::running && child.outcome.frames < task.frames)
        child.outcome.status = Status::dead;
    }
    const std::size_t count = scratch.children.size() + scratch.escort.children().size();
    chunk.work += kRankingWork * static_cast<double>(count);

    scratch.bidders.resize(std::max(scratch.bidders.size(), count));
    const auto bidders = admit_all(first, task, standing, chunk, scratch);
    auto serial = static_cast<std::uint32_t>(first * 128);
    for (const Bidder& bidder : bidders) place_bids(bidder, serial++, first, task, chunk);
  }

  static float distance(const Place& a, const Place& b) {
    float sum = 0;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < a.coordinates.size(); ++i) {
      sum += (a.coordinates[i] - b.coordinates[i]) * (a.coordinates[i] - b.coordinates[i]);
    }
    return std::sqrt(sum);
  }

  static Link<Control> link_of(const Child& child, bool guided, std::size_t first, std::uint32_t variation) {
    return {child.control, static_cast<std::uint32_t>(first + child.parent), guided, variation};
  }

  // Takes children and followers in order of parent, and returns those that are still running.
  [[gnu::flatten]] std::span<const Bidder> admit_all(std::size_t first, const LayerTask<Control>& given_task,
                                                     Standing standing, Chunk& chunk,
                                                     Scratch& scratch) const {
    // The compiler knows that nothing writes to a copy.
    const LayerTask<Control> task = given_task;
    Bidder* bidder = scratch.bidders.data();
    const Child* follower = scratch.escort.children().data();
    const Child* const last_follower = follower + scratch.escort.children().size();
    const Child* const end = scratch.children.data() + scratch.children.size();
    for (const Child* next = scratch.children.data(); next != end || follower != last_follower;) {
      const bool guided = follower != last_follower && (next == end || follower->parent <= next->parent);
      const std::uint32_t variation = guided ? scratch.escort.variation_of(*follower) : 0;
      const Child& child = guided ? *follower++ : *next++;
      const Outcome& outcome = child.outcome;
      chunk.frames += outcome.frames;
      if (outcome.status == Status::finished)
        chunk.finisher.challenge({outcome.cost, link_of(child, guided, first, variation), outcome.frames});
      if (outcome.status != Status::running) continue;
      prepare(*bidder, child, task, standing);
      bidder->guided = guided;
      bidder->variation = variation;
      if (bidder->cost < chunk.leader.cost)
        chunk.leader = {bidder->cost, link_of(child, guided, first, variation), outcome.frames};
      ++bidder;
    }
    return {scratch.bidders.data(), bidder};
  }

  void prepare(Bidder& bidder, const Child& child, const LayerTask<Control>& task, Standing standing) const {
    const Place place = model_.place(child.state);
    auto cost = static_cast<float>(child.outcome.cost);
    if (task.guide_place) {
      cost += task.pull * std::max(0.0F, distance(place, *task.guide_place) - task.radius) +
              task.tilt.cost(place, *task.guide_place);
    }
    if (task.haunts != nullptr) cost += task.haunts->penalty(place, task.frame);
    bidder.child = &child;
    bidder.cost = cost;
    bidder.level = 0;
    if (!task.grid) return;
    const GridPoint point = task.grid->point(place);
    bidder.point = point;
    bidder.level = task.ranking.level_needed(cost - standing.leader, standing.rank_limit);
    bidder.cell = point.cell(bidder.level);
    table_.prefetch(bidder.cell);
  }

  // A state that is not the best in a cell cannot be the best in the larger cell around it.
  void place_bids(const Bidder& bidder, std::uint32_t serial, std::size_t first,
                  const LayerTask<Control>& task, Chunk& chunk) {
    const std::uint64_t bid = make_bid(bidder.cost, serial);
    const bool protect = bidder.guided && bidder.variation == 0 && first + bidder.child->parent == 0;
    std::uint32_t slot = task.grid ? table_.bid(bidder.cell, bid) : CellTable::kLost;
    if (slot == CellTable::kLost && task.grid && !protect) return;

    Candidate& candidate = chunk.children.emplace_back(
        Candidate{bid, link_of(*bidder.child, bidder.guided, first, bidder.variation), bidder.cost});
    chunk.states.push_back(bidder.child->state);
    int level = bidder.level;
    while (slot != CellTable::kLost) {
      candidate.slots[level++] = slot;
      slot = level < kLevels ? table_.bid(bidder.point.cell(level), bid) : CellTable::kLost;
    }
    candidate.first_level = static_cast<std::uint8_t>(bidder.level);
    candidate.end_level = static_cast<std::uint8_t>(level);
    candidate.protect = protect;
  }

  const Ranking::Histogram& rank_all(const LayerTask<Control>& task, float leading_cost) {
    histograms_.resize(threads_);
    in_parts(threads_, [&](int part) {
      histograms_[part] = {};
      const std::size_t end = start_of_part(chunks_.size(), part + 1, threads_);
      for (std::size_t index = start_of_part(chunks_.size(), part, threads_); index < end; ++index)
        rank_chunk(chunks_[index], task, leading_cost, histograms_[part]);
    });
    for (const auto& other : std::span(histograms_).subspan(1))
      std::transform(other.begin(), other.end(), histograms_[0].begin(), histograms_[0].begin(), std::plus());
    return histograms_[0];
  }

  void rank_chunk(Chunk& chunk, const LayerTask<Control>& task, float leading_cost,
                  Ranking::Histogram& counts) const {
    for (Candidate& child : chunk.children) {
      int level = child.first_level;
      while (level < child.end_level && table_.won(child.slots[level], child.bid)) ++level;
      if (level == child.first_level && task.grid) continue;
      child.rank = task.ranking.rank(child.cost - leading_cost, std::max(0, level - 1));
      ++counts[child.rank];
    }
  }

  const M& model_;
  Meter& meter_;
  int threads_ = 1;
  std::size_t chunk_size_ = 1;
  CellTable table_;
  std::vector<Chunk> chunks_;
  std::vector<Ranking::Histogram> histograms_;
  std::optional<Cut> cut_;
};

}  // namespace strafeopt::search
