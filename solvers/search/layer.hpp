#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "search/auction.hpp"
#include "search/escort.hpp"
#include "search/history.hpp"
#include "search/layer_task.hpp"
#include "search/meter.hpp"
#include "search/sharing.hpp"

namespace strafeopt::search {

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
    chunk_size_ = kChunkUnit * std::clamp<std::size_t>(parents.size() / 128, 2, 8);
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

  // A chunk has a multiple of this many parents.
  static constexpr std::size_t kChunkUnit = 4;
  static constexpr int kSlack = Ranking::kStepsPerDoubling / 4;
  // The work of ranking one child.
  static constexpr double kRankingWork = 0.3;

  // Where a bidder comes from.
  struct Origin {
    const Child* child;
    bool guided;
    std::uint32_t variation;

    Link<Control> link(std::size_t first) const {
      return {child->control, static_cast<std::uint32_t>(first + child->parent), guided, variation};
    }
  };

  struct Candidate {
    Candidate(const Bidder& bidder, const Origin& origin, std::size_t first)
        : bid(bidder.bid), link(origin.link(first)), cost(bidder.cost), protect(bidder.is_protected) {}

    std::uint64_t bid;
    Link<Control> link;
    float cost;
    int rank = Ranking::kRanks + 1;
    bool protect;
  };

  struct alignas(64) Chunk {
    std::vector<Candidate> children;
    // One for each child.
    std::vector<Holding> holdings;
    std::vector<State> states;
    Notable<Control> finisher;
    Notable<Control> leader;
    double work = 0;
    std::uint64_t frames = 0;
    std::size_t offset = 0;
    bool has_bid = false;
  };

  struct Scratch {
    std::vector<Child> children;
    Escort<M> escort;
    std::vector<Bidder> bidders;
    std::vector<Origin> origins;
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
    chunk.finisher = {};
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
    scratch.origins.resize(scratch.bidders.size());
    const auto bidders = admit_all(first, task, chunk, scratch);
    chunk.leader = leader_among(bidders, scratch.origins, first);
    if (task.grid) {
      place_bids(bidders, task.ranking, standing, table_, threads_ > 1, chunk.holdings);
    } else {
      chunk.holdings.clear();
      for (std::uint32_t bidder = 0; bidder < bidders.size(); ++bidder) chunk.holdings.push_back({bidder});
    }
    keep_holders(chunk, scratch, first);
  }

  [[gnu::flatten]] static void keep_holders(Chunk& chunk, const Scratch& scratch, std::size_t first) {
    chunk.children.clear();
    chunk.states.clear();
    for (const Holding& holding : chunk.holdings) {
      const Origin& origin = scratch.origins[holding.bidder];
      chunk.children.emplace_back(scratch.bidders[holding.bidder], origin, first);
      chunk.states.push_back(origin.child->state);
    }
  }

  static float distance(const Place& a, const Place& b) {
    float sum = 0;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < a.coordinates.size(); ++i) {
      sum += (a.coordinates[i] - b.coordinates[i]) * (a.coordinates[i] - b.coordinates[i]);
    }
    return std::sqrt(sum);
  }

  // Takes children and followers in order of parent, and returns those that are still running.
  [[gnu::flatten]] std::span<Bidder> admit_all(std::size_t first, const LayerTask<Control>& given_task,
                                               Chunk& chunk, Scratch& scratch) const {
    // The compiler knows that nothing writes to a copy.
    const LayerTask<Control> task = given_task;
    Bidder* bidder = scratch.bidders.data();
    Origin* origin = scratch.origins.data();
    std::uint64_t frames = 0;
    auto serial = static_cast<std::uint32_t>(first * 128);
    const Child* follower = scratch.escort.children().data();
    const Child* const last_follower = follower + scratch.escort.children().size();
    const Child* const end = scratch.children.data() + scratch.children.size();
    for (const Child* next = scratch.children.data(); next != end || follower != last_follower;) {
      const bool guided = follower != last_follower && (next == end || follower->parent <= next->parent);
      const std::uint32_t variation = guided ? scratch.escort.variation_of(*follower) : 0;
      const Child& child = guided ? *follower++ : *next++;
      const Outcome& outcome = child.outcome;
      frames += outcome.frames;
      *origin = {&child, guided, variation};
      if (outcome.status == Status::finished)
        chunk.finisher.challenge({outcome.cost, origin->link(first), outcome.frames});
      if (outcome.status != Status::running) continue;
      prepare(*bidder, child, task);
      bidder->bid = make_bid(bidder->cost, serial++);
      bidder->is_protected = first + child.parent == 0 && guided && variation == 0;
      ++bidder;
      ++origin;
    }
    chunk.frames = frames;
    return {scratch.bidders.data(), bidder};
  }

  void prepare(Bidder& bidder, const Child& child, const LayerTask<Control>& task) const {
    const Place place = model_.place(child.state);
    auto cost = static_cast<float>(child.outcome.cost);
    if (task.guide_place) {
      cost += task.pull * std::max(0.0F, distance(place, *task.guide_place) - task.radius) +
              task.tilt.cost(place, *task.guide_place);
    }
    if (task.haunts != nullptr) cost += task.haunts->penalty(place, task.frame);
    bidder.cost = cost;
    if (task.grid) task.grid->locate(place, bidder.point);
  }

  static Notable<Control> leader_among(std::span<const Bidder> bidders, std::span<const Origin> origins,
                                       std::size_t first) {
    std::size_t best = 0;
    float least = INFINITY;
    for (std::size_t index = 0; index < bidders.size(); ++index) {
      best = bidders[index].cost < least ? index : best;
      least = std::min(least, bidders[index].cost);
    }
    if (least == INFINITY) return {};
    return {least, origins[best].link(first), origins[best].child->outcome.frames};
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
    const Holding* holding = chunk.holdings.data();
    for (Candidate& child : chunk.children) {
      const int level = holding->end_won(table_, child.bid);
      if (level == holding++->first_level && task.grid) continue;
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
