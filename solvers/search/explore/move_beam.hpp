#pragma once

#include <deque>
#include <map>
#include <set>

#include "search/explore/expansion.hpp"
#include "search/sharing.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// The settings of one pass.
struct MovePass {
  // States expanded in each slice of time, and moves tried from each.
  std::size_t width = 100;
  int moves = 16;
  // See ExplorableModel::cost offset.
  float speed_horizon = 1;
  std::uint64_t seed = 0;
};

// A beam search from landing to landing. Moves differ in length, so states are grouped in slices by the time
// at which they arrive, and ranked there by that time plus the transition graph's cost-to-go. The best run so
// far is kept in the beam and its moves are tried again from states near it, so a pass returns nothing worse.
template <ExplorableModel M>
class MoveBeam {
 public:
  using Move = typename M::Move;

  // `run_ups` are free states from which to start the clock; without any, it runs from the start.
  MoveBeam(const M& model, TransitionGraph& graph, WorkBudget& work_budget, const MovePass& pass,
           const Itinerary<Move>& known, std::span<const ArchivedState<M>> run_ups)
      : model_(model),
        graph_(graph),
        work_budget_(work_budget),
        pass_(pass),
        random_(pass.seed),
        best_(known),
        known_moves_(known.moves),
        reference_(retrace(model, known.moves)) {
    for (std::size_t index = 0; index < reference_.size(); ++index)
      by_district_.emplace(reference_[index].descriptor.district, index);
    add_reference(0);
    for (const ArchivedState<M>& state : run_ups) chosen_.push_back({state});
    expand_chosen();
  }

  Itinerary<Move> run() {
    while (!pending_.empty() && !work_budget_.stopped()) {
      slice_ = pending_.begin()->first;
      if (slice_ * kSliceSeconds >= best_.cost) break;
      std::vector<Entry> entries = std::move(pending_.begin()->second);
      pending_.erase(pending_.begin());
      choose(entries);
      expand_chosen();
      watch_progress();
    }
    return std::move(best_);
  }

 private:
  static constexpr const MoveBeamTuning& kTuning = kMoveBeamTuning;
  static constexpr float kSliceSeconds = 0.1F;

  struct Likeness {
    int index = -1;
    float apart = INFINITY;
  };

  struct Entry {
    ArchivedState<M> archived;
    // The move from the end of the trail, while that has not been added to it.
    std::optional<Move> last_move;
    float to_go = 0;
    // The time at which it is expected to finish.
    float estimate = 0;
    bool is_reference = false;
    bool is_follower = false;
    Likeness likeness;
  };

  struct Task {
    int node = 0;
    Trials<M> trials;
    std::vector<Arrival<M>> arrivals;
    std::vector<Entry> children;
    std::uint64_t frames = 0;
  };

  struct Past {
    int slice = 0;
    std::vector<Entry> chosen;
  };

  static int slice_of(const Descriptor& descriptor) {
    return static_cast<int>(descriptor.time / kSliceSeconds);
  }
  int boost() const { return slice_ <= rescue_until_ ? 1 << std::min(rescues_, 2) : 1; }

  void rate(Entry& entry, int node) const {
    const Descriptor& descriptor = entry.archived.descriptor;
    const TransitionGraph::Estimate way = graph_.estimate(descriptor, node);
    entry.to_go = way.to_go;
    entry.likeness = likeness_of(descriptor);
    entry.estimate = descriptor.time + way.to_go;
    if (work_budget_.uses(Heuristic::cost_offset))
      entry.estimate += model_.cost_offset(entry.archived.state, way.course, pass_.speed_horizon);
  }

  void add_reference(int first_slice) {
    followers_.assign(reference_.size(), kTuning.follower_distance);
    for (const ArchivedState<M>& state : reference_) {
      if (state.descriptor.is_free || slice_of(state.descriptor) < first_slice) continue;
      Entry entry{.archived = state, .is_reference = true};
      rate(entry, graph_.find(state.descriptor.cell));
      pending_[slice_of(state.descriptor)].push_back(std::move(entry));
    }
  }

  // An estimate is less to be trusted between states the less alike they are, so each pays for every better
  // one that is like it. To linger where the beam has already been costs more and more, which drives it out
  // of any hollow in the estimate.
  void choose(std::vector<Entry>& entries) {
    order_.clear();
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
      const Descriptor& descriptor = entries[index].archived.descriptor;
      const auto visit = first_visits_.find(descriptor.cell + descriptor.context);
      const float lingering = visit == first_visits_.end() || !work_budget_.uses(Heuristic::lingering)
                                  ? 0
                                  : std::max(0.0F, descriptor.time - visit->second - kTuning.free_lingering);
      order_.emplace_back(entries[index].estimate + lingering, index);
    }
    std::sort(order_.begin(), order_.end());
    crowds_.clear();
    const auto crowd = [&](std::uint64_t key) { return static_cast<float>(crowds_[key]++); };
    const auto spread = static_cast<float>(work_budget_.uses(Heuristic::crowding) ? boost() : 0);
    for (auto& [rank, index] : order_) {
      const Descriptor& descriptor = entries[index].archived.descriptor;
      const auto speed_class = static_cast<std::uint64_t>(descriptor.speed / 24);
      rank +=
          spread * (kTuning.twin_cost *
                        crowd(descriptor.cell + scramble(descriptor.state_class + (speed_class << 32U) + 1)) +
                    kTuning.cell_cost * crowd(descriptor.cell) +
                    kTuning.district_cost * std::sqrt(crowd(descriptor.district)));
      entries[index].is_follower =
          work_budget_.uses(Heuristic::followers) && follows_reference(entries[index]);
      if (entries[index].is_reference || entries[index].is_follower) rank = -1;
    }
    std::sort(order_.begin(), order_.end());
    const std::size_t width =
        pass_.width * boost() +
        std::count_if(order_.begin(), order_.end(), [](const auto& place) { return place.first < 0; });
    chosen_.clear();
    for (const auto& [rank, index] : std::span(order_).first(std::min(width, order_.size()))) {
      Entry& entry = chosen_.emplace_back(std::move(entries[index]));
      if (entry.last_move)
        entry.archived.trail = {std::move(entry.archived.trail), *std::exchange(entry.last_move, {})};
      first_visits_.try_emplace(entry.archived.descriptor.cell + entry.archived.descriptor.context,
                                entry.archived.descriptor.time);
    }
  }

  void expand_chosen() {
    tasks_.resize(std::max(tasks_.size(), chosen_.size()));
    for (std::size_t index = 0; index < chosen_.size(); ++index)
      tasks_[index].node = graph_.add(chosen_[index].archived.descriptor);
    const std::uint64_t seed = random_.bits();
    run_trials(
        model_, chosen_.size(), work_budget_.threads(),
        [&](std::size_t index) -> Trials<M>& {
          return plan(chosen_[index], tasks_[index], Random(seed, index));
        },
        [&](std::size_t index) { digest(chosen_[index], tasks_[index]); });
    // The transition graph is thinned between passes, since that renumbers it.
    const bool has_room =
        static_cast<double>(graph_.bytes_held()) < kExploreMemory.graph_bytes(work_budget_.memory_bytes());
    std::uint64_t frames = 0;
    for (std::size_t index = 0; index < chosen_.size(); ++index) {
      Task& task = tasks_[index];
      const auto& trail = chosen_[index].archived.trail;
      frames += task.frames;
      for (const Arrival<M>& arrival : task.arrivals) {
        if (arrival.is_news && has_room) graph_.record(arrival.transition);
        if (arrival.has_finished() && arrival.outcome.cost < best_.cost)
          best_ = {Trail(trail, arrival.move).moves(), true, arrival.outcome.cost};
      }
      for (Entry& child : task.children) {
        child.archived.trail = trail;
        pending_[std::max(slice_ + 1, slice_of(child.archived.descriptor))].push_back(std::move(child));
      }
    }
    work_budget_.spend(static_cast<double>(frames + chosen_.size() * pass_.moves), frames);
  }

  // The places within a move, the most promising first.
  void rank_aims(const Entry& entry, Random& random, std::vector<Aim>& aims) const {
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
    std::stable_sort(aims.begin(), aims.end(),
                     [](const Aim& a, const Aim& b) { return a.seconds < b.seconds; });
  }

  // The state of the reference run that is most like this one, if any is near.
  Likeness likeness_of(const Descriptor& descriptor) const {
    Likeness found;
    for (auto [entry, end] = by_district_.equal_range(descriptor.district); entry != end; ++entry) {
      const Descriptor& other = reference_[entry->second].descriptor;
      const auto apart = static_cast<float>(length(other.position - descriptor.position) +
                                            0.3 * length(other.velocity - descriptor.velocity));
      if (apart < found.apart && entry->second < known_moves_.size())
        found = {static_cast<int>(entry->second), apart};
    }
    return found;
  }

  // A state that has a lead on the reference and is nearly the same can keep that lead by making the same
  // moves, whatever the transition graph thinks of them. The first to come is spared, and each later one that
  // is much more alike.
  bool follows_reference(const Entry& entry) {
    const auto [index, apart] = entry.likeness;
    if (index < 0 || apart >= followers_[index] ||
        entry.archived.descriptor.time >= reference_[index].descriptor.time)
      return false;
    followers_[index] = apart / 2;
    return true;
  }

  Move draw_move(const Entry& entry, int node, std::span<const Aim> aims, const Move* model_move,
                 Random& random) const {
    if (model_move != nullptr && random.chance(kTuning.reference_share))
      return model_.vary(*model_move, random);
    const auto edges = graph_.edges(node);
    if (!edges.empty() && graph_.node(node).to_go != TransitionGraph::kUnknown &&
        random.chance(kTuning.edge_share) && work_budget_.uses(Heuristic::graph_edges)) {
      const TransitionGraph::Node& next =
          graph_.node(edges[favouring_first(std::min<std::size_t>(edges.size(), 15), random)].to);
      return model_.propose(
          entry.archived.state,
          {.point = next.course.from, .onward = next.course.direction, .is_strict = next.cell != 0}, random);
    }
    return model_.propose(entry.archived.state, aims[favouring_first(aims.size(), random)], random);
  }

  Trials<M>& plan(const Entry& entry, Task& task, Random random) const {
    static thread_local std::vector<Aim> aims;
    rank_aims(entry, random, aims);
    const Move* known = entry.likeness.index < 0 || !work_budget_.uses(Heuristic::reference_moves)
                            ? nullptr
                            : &known_moves_[entry.likeness.index];
    task.trials.clear();
    for (int count = 0; count < pass_.moves * (entry.is_reference || entry.is_follower ? 2 : 1); ++count) {
      const Move move = count == 0 && known != nullptr && !entry.is_reference
                            ? *known
                            : draw_move(entry, task.node, aims, known, random);
      task.trials.push_back({entry.archived.state, move});
    }
    return task.trials;
  }

  void digest(const Entry& entry, Task& task) const {
    task.arrivals.clear();
    task.children.clear();
    task.frames = 0;
    for (auto& trial : task.trials) {
      Arrival<M> arrival = arrival_of(model_, graph_, entry.archived, task.node, trial);
      task.frames += arrival.outcome.frames;
      if (arrival.outcome.status == Status::running && !arrival.descriptor().is_free) {
        Entry child{{std::move(arrival.state), arrival.descriptor()}, arrival.move};
        rate(child, arrival.node);
        if (entry.archived.descriptor.is_free
                ? child.estimate < INFINITY
                : &trial == task.trials.data() ||
                      child.estimate < entry.estimate + kTuning.greatest_loss * static_cast<float>(boost()))
          task.children.push_back(std::move(child));
      }
      if (arrival.is_news || arrival.has_finished()) task.arrivals.push_back(std::move(arrival));
    }
  }

  // A beam that gets no nearer for a while has come to a jump that none of its states can make. It charges
  // a penalty there, goes back, further each time, and comes again wider. If that fails too, it has lost its
  // lead and rejoins the reference.
  void watch_progress() {
    float nearest = TransitionGraph::kUnknown;
    for (const Entry& entry : chosen_) nearest = std::min(nearest, entry.to_go);
    past_.push_back({slice_, std::move(chosen_)});
    while (past_.front().slice < slice_ - kTuning.kept_slices) past_.pop_front();
    if (nearest < nearest_ - 0.05F) {
      nearest_ = nearest;
      progress_slice_ = slice_;
    }
    if (progress_slice_ > rescue_until_ + kTuning.patience) rescues_ = 0;
    if (slice_ < progress_slice_ + kTuning.patience) return;
    if (rescues_ < kTuning.rescues && work_budget_.uses(Heuristic::rescues)) return go_back();
    if (slice_ >= progress_slice_ + kTuning.kept_slices) give_up_lead();
  }

  void penalise_dead_ends() {
    std::set<int> dead_ends;
    for (const Past& past : past_) {
      for (const Entry& entry : past.chosen) {
        if (entry.to_go < nearest_ + kTuning.penalty_band)
          dead_ends.insert(graph_.find(entry.archived.descriptor.cell));
      }
    }
    for (const int node : dead_ends)
      graph_.penalise(node, kTuning.first_penalty * static_cast<float>(1 << (2 * rescues_ - 2)));
    graph_.update_costs_to_go();
  }

  void go_back() {
    ++rescues_;
    penalise_dead_ends();
    const int first = std::max(0, progress_slice_ - kTuning.step_back * (1 + rescues_));
    rescue_until_ = std::max(rescue_until_, progress_slice_ + kTuning.step_back);
    pending_.clear();
    for (; !past_.empty() && past_.back().slice >= first; past_.pop_back()) {
      for (Entry& entry : past_.back().chosen) {
        rate(entry, graph_.find(entry.archived.descriptor.cell));
        if (!entry.is_reference) pending_[past_.back().slice].push_back(std::move(entry));
      }
    }
    nearest_ = TransitionGraph::kUnknown;
    add_reference(first);
    std::erase_if(first_visits_, [&](const auto& visit) {
      return visit.second >= static_cast<float>(first) * kSliceSeconds;
    });
  }

  void give_up_lead() {
    const auto is_past = [&](const ArchivedState<M>& state) {
      return !state.descriptor.is_free && slice_of(state.descriptor) > slice_ &&
             graph_.estimate(state.descriptor, graph_.find(state.descriptor.cell)).to_go < nearest_ - 0.5F;
    };
    const auto past = std::find_if(reference_.begin(), reference_.end(), is_past);
    pending_.clear();
    if (past == reference_.end()) return;
    progress_slice_ = slice_of(past->descriptor);
    add_reference(progress_slice_);
    first_visits_.clear();
  }

  const M& model_;
  TransitionGraph& graph_;
  WorkBudget& work_budget_;
  MovePass pass_;
  Random random_;
  Itinerary<Move> best_;
  std::vector<Move> known_moves_;
  std::vector<ArchivedState<M>> reference_;
  std::multimap<std::uint64_t, std::size_t> by_district_;
  // By the reference's state: how alike a state must be to be spared.
  std::vector<float> followers_;

  int slice_ = -1;
  std::map<int, std::vector<Entry>> pending_;
  std::vector<Entry> chosen_;
  std::vector<Task> tasks_;
  std::vector<std::pair<float, std::uint32_t>> order_;
  std::unordered_map<std::uint64_t, int> crowds_;
  std::unordered_map<std::uint64_t, float> first_visits_;

  std::deque<Past> past_;
  // The least cost-to-go so far, and when that was reached.
  float nearest_ = TransitionGraph::kUnknown;
  int progress_slice_ = 0;

  int rescues_ = 0;
  int rescue_until_ = -1;
};

}  // namespace strafeopt::search
