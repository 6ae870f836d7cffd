#pragma once

#include <map>
#include <utility>

#include "search/explore/move_drawing.hpp"
#include "search/explore/shortcuts.hpp"
#include "search/explore/slice_selection.hpp"

namespace strafeopt::search {

// The settings of one pass.
struct MovePass {
  // States expanded in each slice of time, and the share of them that the reference's line picks.
  double width = 10;
  double line_share = 0.5;
  // See ExplorableModel::cost_offset.
  float speed_horizon = 1;
  std::uint64_t seed = 0;
  // The part of the reference's time that is searched.
  float begin = 0;
  float end = INFINITY;
};

// A beam holds about this much for each state of its width.
template <ExplorableModel M>
inline constexpr double kBytesPerWidth = 400 * sizeof(ArchivedState<M>);

// What a beam has found.
template <ExplorableModel M>
struct Findings {
  // Finished only if it beats the reference.
  Itinerary<typename M::Move> run;
  Shortcuts<M> shortcuts;
  // For the graph: transitions, by the state that they began in.
  std::vector<std::pair<Descriptor, std::vector<TransitionGraph::Transition>>> news;

  // The graph is thinned between passes, since that renumbers it. Until then it stops growing when full.
  void tell(TransitionGraph& graph, std::size_t memory_bytes) {
    for (auto& [from, transitions] : news) {
      if (static_cast<double>(graph.bytes_held()) >= kExploreMemory.graph_bytes(memory_bytes)) break;
      const int node = graph.add(from);
      for (auto& transition : transitions) {
        transition.from = node;
        graph.record(transition);
      }
    }
    news.clear();
  }
};

// A beam search from landing to landing. Moves differ in length, so states are grouped in slices by the time
// at which they arrive, and ranked there by that time plus a cost-to-go. The best run so far is kept in the
// beam and its moves are tried again from states near it, so a pass returns nothing worse.
template <ExplorableModel M>
class MoveBeam {
 public:
  using Move = typename M::Move;

  MoveBeam(const M& model, TransitionGraph& graph, WorkBudget& work_budget, const MovePass& pass,
           const ReferenceRun<M>& reference)
      : model_(model),
        graph_(graph),
        work_budget_(work_budget),
        pass_(pass),
        random_(pass.seed),
        reference_(reference),
        selection_(reference_, work_budget),
        drawing_(model, graph, reference_, work_budget) {
    found_.run.cost = reference.cost();
  }

  Findings<M> run() {
    add_reference(progress_slice_ = static_cast<int>(pass_.begin / kSliceSeconds));
    if (pass_.begin == 0) run_up();
    while (!pending_.empty() && !work_budget_.stopped()) {
      std::vector<Entry> chosen;
      const int end = std::min(pending_.begin()->first + kSlicesPerStep, last_slice());
      if (pending_.begin()->first >= end) break;
      while (!pending_.empty() && pending_.begin()->first < end) choose_from_next_slice(chosen);
      expand(chosen);
      if (is_window()) continue;
      found_.tell(graph_, work_budget_.memory_bytes());
      watch_progress(chosen);
    }
    return std::move(found_);
  }

 private:
  using Entry = BeamEntry<M>;
  static constexpr const MoveBeamTuning& kTuning = kMoveBeamTuning;
  static constexpr float kSliceSeconds = 0.1F;
  // Few moves are so short as to end within a step, and more states feed more lanes and threads.
  static constexpr int kSlicesPerStep = 2;

  struct Task {
    int node = 0;
    Trials<M> trials;
    std::vector<Arrival<M>> arrivals;
    std::vector<Entry> children;
    std::uint64_t frames = 0;
  };

  static int slice_of(const Descriptor& state) { return static_cast<int>(state.time / kSliceSeconds); }
  // A window shares the graph with others, and may only read it.
  bool is_window() const { return pass_.end != INFINITY; }
  int last_slice() const {
    return 1 +
           static_cast<int>(std::min<double>(found_.run.cost, pass_.end + kTuning.closing) / kSliceSeconds);
  }

  // Past a window's end, only those go on that follow the reference and have yet to join it.
  void choose_from_next_slice(std::vector<Entry>& chosen) {
    slice_ = pending_.begin()->first;
    auto entries = std::move(pending_.extract(slice_).mapped());
    const bool is_closing = static_cast<float>(slice_) * kSliceSeconds > pass_.end;
    if (is_closing)
      std::erase_if(entries, [](const Entry& entry) { return entry.anchor.moves == entry.moves; });
    const double width = is_closing ? 0 : pass_.width;
    const auto by_line = static_cast<int>(width * pass_.line_share + random_.uniform());
    const auto by_graph = static_cast<int>(width * (1 - pass_.line_share) + random_.uniform());
    std::ranges::move(selection_.choose(std::move(entries), {by_graph, by_line}), std::back_inserter(chosen));
  }

  void rate(Entry& entry, int node) const {
    const Descriptor& state = entry.descriptor();
    const auto finish_by = [&](const CostToGo& way) {
      const bool offsets = work_budget_.uses(Heuristic::cost_offset);
      return state.time + way.to_go +
             (offsets ? model_.cost_offset(entry.archived.state, way.course, pass_.speed_horizon) : 0);
    };
    const CostToGo by_graph = graph_.estimate(state, node);
    entry.to_go = by_graph.to_go;
    entry.estimates.fill(finish_by(by_graph));
    // The line would take a pit beside it for progress.
    if (state.is_free || by_graph.to_go == TransitionGraph::kUnknown) {
      entry.likeness = reference_.likeness_of(state, entry.line_index);
      return;
    }
    auto [index, by_line] = reference_.locate(state, entry.line_index, by_graph.to_go);
    by_line.course.needed_speed = by_graph.course.needed_speed;
    entry.line_index = index;
    entry.likeness = reference_.likeness_of(state, index);
    entry.estimates[kByLine] = finish_by(by_line);
  }

  void add_reference(int first_slice) {
    for (int index = reference_.free_states(); index < std::ssize(reference_.states()); ++index) {
      const Descriptor& state = reference_.states()[index].descriptor;
      if (slice_of(state) < first_slice || state.time > pass_.end) continue;
      Entry& entry = pending_[slice_of(state)].emplace_back(reference_.entry(index));
      rate(entry, graph_.find(state.cell));
    }
  }

  // Before the clock starts, time is free. So the moves that start it best are varied for some rounds, and
  // the free states that promise most are taken further.
  void run_up() {
    std::vector<Entry> parents;
    for (int index = std::max(0, reference_.free_states() - 3); index < reference_.free_states(); ++index)
      parents.emplace_back(reference_.entry(index)).last_move = reference_.plan()[index].move;
    const auto keep_best = [](std::vector<Entry>& entries) {
      std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.estimates[kByLine]; });
      entries.resize(std::min(entries.size(), kTuning.run_up_width));
    };
    for (int round = 0; round < kTuning.run_up_rounds && !parents.empty(); ++round) {
      expand(parents);
      keep_best(starters_);
      keep_best(free_states_);
      parents = std::exchange(free_states_, {});
      parents.insert(parents.end(), starters_.begin(), starters_.end());
    }
  }

  void expand(const std::vector<Entry>& parents) {
    tasks_.resize(std::max(tasks_.size(), parents.size()));
    for (std::size_t index = 0; index < parents.size(); ++index)
      tasks_[index].node = graph_.find(parents[index].descriptor().cell);
    const std::uint64_t seed = random_.bits();
    run_trials(
        model_, parents.size(), work_budget_.threads(),
        [&](std::size_t index) -> Trials<M>& {
          drawing_.draw(parents[index], tasks_[index].node, Random(seed, index), tasks_[index].trials);
          return tasks_[index].trials;
        },
        [&](std::size_t index) { digest(parents[index], tasks_[index]); });

    std::uint64_t frames = 0;
    for (std::size_t index = 0; index < parents.size(); ++index) {
      frames += tasks_[index].frames;
      merge(parents[index], tasks_[index]);
    }
    work_budget_.spend(static_cast<double>(frames + parents.size() * kTuning.moves), frames);
  }

  // On any thread.
  void digest(const Entry& parent, Task& task) const {
    task.arrivals.clear();
    task.children.clear();
    task.frames = 0;
    const bool is_free = parent.descriptor().is_free;
    const float latest = parent.estimates[parent.guide] + kTuning.greatest_loss;
    for (auto& trial : task.trials) {
      Arrival<M> arrival = arrival_of(model_, graph_, parent.archived, task.node, trial);
      task.frames += arrival.outcome.frames;
      if (arrival.outcome.status == Status::running && (is_free || !arrival.descriptor().is_free)) {
        Entry child{.archived = {std::move(arrival.state), arrival.descriptor()},
                    .last_move = arrival.move,
                    .line_index = parent.line_index,
                    .moves = parent.moves + 1,
                    .root = parent.root,
                    .anchor = parent.anchor};
        rate(child, arrival.node);
        const float estimate = child.estimates[parent.guide];
        if (is_free ? estimate < INFINITY : &trial == task.trials.data() || estimate < latest)
          task.children.push_back(std::move(child));
      }
      if (arrival.is_news || arrival.has_finished()) task.arrivals.push_back(std::move(arrival));
    }
  }

  void note_shortcut(const Entry& parent, const Move& move, int to, double time) {
    if (const float gain = reference_.gain(parent.anchor, to, time); gain > kTuning.least_gain)
      found_.shortcuts.add({parent.anchor, to, gain, parent.root, {parent.archived.trail, move}});
  }

  // Part of the mismatch is charged, or shortcuts would gain by ending a little behind.
  void note_anchor(const Entry& parent, Entry& child) {
    const auto [index, apart] = child.likeness;
    if (index <= child.anchor.index || apart >= kTuning.anchor_distance) return;
    const float time = child.descriptor().time;
    note_shortcut(parent, *child.last_move, index, time + apart / 2 / kTrackerTuning.speed);
    child.anchor = {index, child.moves, time};
  }

  void merge(const Entry& parent, Task& task) {
    const auto& trail = parent.archived.trail;
    auto& news = found_.news.emplace_back(parent.descriptor(), 0).second;
    for (const Arrival<M>& arrival : task.arrivals) {
      if (arrival.is_news) news.push_back(arrival.transition);
      if (!arrival.has_finished()) continue;
      note_shortcut(parent, arrival.move, std::ssize(reference_.states()), arrival.outcome.cost);
      if (arrival.outcome.cost < found_.run.cost)
        found_.run = {Trail(trail, arrival.move).moves(), true, arrival.outcome.cost};
    }
    std::optional<Entry> starter;
    for (Entry& child : task.children) {
      if (child.descriptor().is_free) {
        child.archived.trail = {trail, *std::exchange(child.last_move, {})};
        free_states_.push_back(std::move(child));
        continue;
      }
      if (parent.descriptor().is_free &&
          (!starter || child.estimates[kByLine] < starter->estimates[kByLine])) {
        starter = parent;
        starter->last_move = child.last_move;
        starter->estimates = child.estimates;
      }
      note_anchor(parent, child);
      child.archived.trail = trail;
      pending_[std::max(slice_ + 1, slice_of(child.descriptor()))].push_back(std::move(child));
    }
    if (starter) starters_.push_back(*std::move(starter));
  }

  // A beam that gets no nearer for long has come to a jump that none of its states can make. It rejoins the
  // reference further on, and what it had gained is left to the splice.
  void watch_progress(std::span<const Entry> chosen) {
    float nearest = TransitionGraph::kUnknown;
    for (const Entry& entry : chosen) nearest = std::min(nearest, entry.to_go);
    if (nearest < nearest_ - 0.05F) {
      nearest_ = nearest;
      progress_slice_ = slice_;
    }
    if (slice_ >= progress_slice_ + kTuning.patience) give_up_lead();
  }

  void give_up_lead() {
    const auto is_past = [&](const ArchivedState<M>& archived) {
      const Descriptor& state = archived.descriptor;
      return !state.is_free && slice_of(state) > slice_ &&
             graph_.estimate(state, graph_.find(state.cell)).to_go < nearest_ - 0.5F;
    };
    const auto states = reference_.states();
    const auto past = std::ranges::find_if(states, is_past);
    pending_.clear();
    if (past == states.end()) return;
    progress_slice_ = slice_of(past->descriptor);
    add_reference(progress_slice_);
    selection_.forget();
  }

  const M& model_;
  TransitionGraph& graph_;
  WorkBudget& work_budget_;
  MovePass pass_;
  Random random_;
  const ReferenceRun<M>& reference_;
  Findings<M> found_;
  SliceSelection<M> selection_;
  MoveDrawing<M> drawing_;

  // Of the run-up: free states, with the move that started the clock best and without.
  std::vector<Entry> starters_;
  std::vector<Entry> free_states_;

  int slice_ = -1;
  std::map<int, std::vector<Entry>> pending_;
  std::vector<Task> tasks_;

  // The least cost-to-go so far, and when that was reached.
  float nearest_ = TransitionGraph::kUnknown;
  int progress_slice_ = 0;
};

}  // namespace strafeopt::search
