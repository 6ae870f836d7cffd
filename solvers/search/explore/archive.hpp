#pragma once

#include <optional>

#include "search/explore/cell_ranking.hpp"
#include "search/explore/expansion.hpp"
#include "search/explore/forgotten_cells.hpp"
#include "search/explore/frontier.hpp"
#include "search/explore/stage_log.hpp"
#include "search/explore/surfaces.hpp"
#include "search/sharing.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// Go-Explore (Ecoffet et al., "First return, then explore", Nature 590, 2021): keeps real states in cells,
// returns to the least visited, and tries moves from there. Every move goes into the transition graph.
template <ExplorableModel M>
class Archive {
 public:
  using Move = typename M::Move;

  Archive(const M& model, TransitionGraph& graph, WorkBudget& work_budget, std::uint64_t seed)
      : model_(model),
        graph_(graph),
        work_budget_(work_budget),
        budget_(kExploreMemory.graph_bytes(work_budget.memory_bytes())),
        random_(seed) {
    const ArchivedState<M> start{model.start(), model.descriptor(model.start())};
    start_ = graph_.add(start.descriptor);
    graph_.update_depths(start_);
    keep(start_, start, start.descriptor);
  }

  // Takes in a run from elsewhere, as far as it gets.
  void follow(std::span<const Move> moves) {
    cells_.resize(graph_.size());
    follow({model_.start(), model_.descriptor(model_.start())}, moves);
  }

  void expand_round() {
    if (bytes_held() > budget_) make_room();
    choose_cells();
    const std::uint64_t seed = random_.bits();
    run_trials(
        model_, tasks_.size(), work_budget_.threads(),
        [&](std::size_t index) -> Trials<M>& { return plan(tasks_[index], Random(seed, index)); },
        [&](std::size_t index) { digest(tasks_[index]); });
    std::uint64_t frames = 0;
    for (Task& task : tasks_) {
      frames += task.frames;
      for (Arrival<M>& arrival : task.arrivals) take(task.from, arrival);
      for (const Aim& aim : task.sighted)
        frontier_.sight(task.from.descriptor, cells_[task.node].surface, aim, random_);
      // Or else the promising cells would never be the least visited, whatever was new in them.
      if (task.is_least_visited)
        visit(task.node, task.sees_new_footing ? kTuning.frontier_visit : kTuning.inland_visit);
    }
    work_budget_.spend(static_cast<double>(frames + tasks_.size() * kTuning.moves_per_cell), frames);
    if (work_budget_.uses(Heuristic::near_misses)) practise();
  }

  // Between rounds. The transition graph is not part of it.
  void pack_into(std::string& bytes) const {
    pack(bytes, std::vector{counts_});
    pack(bytes, std::vector{std::bit_cast<std::uint64_t>(random_)});
    pack(bytes, queue_);
    pack(bytes, forgotten_.words);
    stages_.pack_into(bytes);
    frontier_.pack_into(bytes);
    pack_cells(bytes, cells_);
  }

  void unpack_from(std::string_view& bytes, Itinerary<Move> best) {
    counts_ = unpack<Counts>(bytes).at(0);
    random_ = std::bit_cast<Random>(unpack<std::uint64_t>(bytes).at(0));
    queue_ = unpack<Turn>(bytes);
    forgotten_.words = unpack<std::uint64_t>(bytes);
    stages_.unpack_from(bytes);
    frontier_.unpack_from(bytes);
    cells_ = unpack_cells(model_, bytes);
    list_surfaces();
    best_ = std::move(best);
  }

  const Itinerary<Move>& best() const { return best_; }
  std::size_t cell_bytes() const { return counts_.bytes + 2 * frontier_.bytes_held(); }
  // The transition graph's nodes, with those that were forgotten and have not been found again.
  int cells_found() const { return graph_.size() + counts_.forgotten; }
  std::size_t places_reached() const { return stages_.places_reached(); }
  std::vector<RefutedJump> refuted_jumps() const {
    return frontier_.refuted(model_, {graph_, cells_}, stages_.stage());
  }
  float to_go() const { return graph_.node(start_).to_go; }

  std::vector<const ArchivedState<M>*> furthest_first() {
    graph_.update_depths(start_);
    return furthest_states(model_, graph_, cells_);
  }

 private:
  static constexpr ArchiveTuning kTuning{};
  using Cell = ArchiveCell<M>;

  // A cell's place in the queue, which is stale once its count of visits has changed.
  struct Turn {
    float visits = 0;
    int node = 0;

    // The least visited first, and of those the newest.
    static bool is_later(const Turn& a, const Turn& b) {
      return std::pair(a.visits, b.node) > std::pair(b.visits, a.node);
    }
  };

  struct Counts {
    // Of the cells: as last measured, and the most that can have come since.
    std::size_t bytes = 0;
    int forgotten = 0;
    std::size_t round_size = kTuning.cells_per_round[0];
  };

  struct Task {
    int node = 0;
    ArchivedState<M> from;
    Trials<M> trials;
    std::vector<Arrival<M>> arrivals;
    std::vector<Aim> sighted;
    std::uint64_t frames = 0;
    bool sees_new_footing = false;
    bool is_least_visited = false;
  };

  bool is_left_behind(int node) const { return stages_.is_left_behind(cells_[node].states[0].descriptor); }

  std::vector<int> deepest_first() const {
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(cells_); ++node) {
      if (!cells_[node].states.empty() && !is_left_behind(node)) nodes.push_back(node);
    }
    std::ranges::sort(nodes, std::greater{}, [&](int node) {
      return std::tuple(graph_.node(node).stage, graph_.node(node).depth, node);
    });
    return nodes;
  }

  double bytes_held() const {
    return static_cast<double>(graph_.bytes_held() + frontier_.bytes_held() + counts_.bytes +
                               2 * sizeof(Turn) * queue_.size() +
                               sizeof(std::uint64_t) * forgotten_.words.size());
  }

  // Those nearest the fastest way, if there is one.
  std::vector<int> most_promising() {
    graph_.update_depths(start_);
    if (!best_.finished) return deep_and_unvisited(cells_, deepest_first());
    graph_.update_costs_to_go();
    return graph_.nodes_by_detour();
  }

  // First the less promising cells lose most of their states; then the least promising are forgotten.
  void make_room() {
    counts_.bytes = bytes_of(model_, cells_);
    if (bytes_held() < kExploreMemory.full * budget_) return;
    frontier_.thin(kExploreMemory.jumps * budget_);
    const std::vector<int> order = most_promising();
    double whole_bytes = 0;
    for (const int node : order) {
      if (whole_bytes > kExploreMemory.whole_cells * budget_) cells_[node].thin();
      for (const ArchivedState<M>& state : cells_[node].states) whole_bytes += bytes_of(model_, state);
    }
    queue_.clear();
    counts_.bytes = bytes_of(model_, cells_);
    if (const double share = kExploreMemory.thinned * budget_ / bytes_held(); share < 1) forget(order, share);
    for (int node = 0; node < std::ssize(cells_); ++node) {
      if (!cells_[node].states.empty()) visit(node, 0);
    }
  }

  void forget(std::span<const int> order, double share) {
    // A thirty-second of the budget has some thirty bits for each cell that the budget holds.
    forgotten_.words.resize(static_cast<std::size_t>(budget_) / 32 / sizeof(std::uint64_t));
    const std::vector<int> new_index = graph_.thin(start_, order, share);
    for (int node = TransitionGraph::kGoal + 1; node < std::ssize(cells_); ++node) {
      if (new_index[node] != TransitionGraph::kNone) {
        if (new_index[node] != node) cells_[new_index[node]] = std::move(cells_[node]);
      } else if (!cells_[node].states.empty()) {
        forgotten_.add(cells_[node].states[0].descriptor.cell);
        ++counts_.forgotten;
      }
    }
    cells_.resize(graph_.size());
    counts_.bytes = bytes_of(model_, cells_);
    list_surfaces();
  }

  void list_surfaces() {
    surfaces_ = {};
    for (int node = 0; node < std::ssize(cells_); ++node)
      surfaces_.add(node, cells_[node], graph_.node(node).stage);
  }

  std::optional<int> least_visited() {
    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, Turn::is_later);
      const auto [visits, node] = queue_.back();
      queue_.pop_back();
      if (visits == cells_[node].visits && !is_left_behind(node)) return node;
    }
    return std::nullopt;
  }

  // Nothing if the least visited cell is to have its turn.
  std::optional<int> promising_node() {
    if (best_.finished) return std::nullopt;
    if (random_.chance(kTuning.nearest_share) && work_budget_.uses(Heuristic::nearest_surfaces))
      return surfaces_.draw_nearest(cells_, random_);
    if (random_.chance(kTuning.recent_share) && work_budget_.uses(Heuristic::recent_surfaces)) {
      if (const auto node = surfaces_.draw_recent(random_); node && !is_left_behind(*node)) return node;
    }
    return std::nullopt;
  }

  void choose_cells() {
    tasks_.resize(counts_.round_size);
    counts_.round_size = std::min(tasks_.size() + kTuning.cells_per_session, kTuning.cells_per_round[1]);
    for (Task& task : tasks_) {
      const auto promising = promising_node();
      const auto least = promising ? std::nullopt : least_visited();
      // A young archive has fewer cells than a round, and takes some twice.
      const auto taken = static_cast<int>(&task - tasks_.data());
      task.node = promising   ? *promising
                  : least     ? *least
                  : taken > 0 ? tasks_[random_.below(taken)].node
                              : start_;
      task.is_least_visited = least.has_value();
      Cell& cell = cells_[task.node];
      task.from = cell.fresh >= 0 ? cell.states[cell.fresh] : cell.any_state(random_);
      cell.fresh = -1;
    }
  }

  Trials<M>& plan(Task& task, Random random) const {
    static thread_local std::vector<Aim> aims;
    aims.clear();
    model_.aims(task.from.state, random, aims);
    const auto unreached =
        std::stable_partition(aims.begin(), aims.end(),
                              [&](const Aim& aim) {
                                return aim.cell != 0 && graph_.find(aim.cell) == TransitionGraph::kNone &&
                                       !forgotten_.has(aim.cell) && work_budget_.uses(Heuristic::new_footing);
                              }) -
        aims.begin();
    task.sees_new_footing = unreached > 0;
    task.sighted.clear();
    std::ranges::copy_if(aims, std::back_inserter(task.sighted), [&](const Aim& aim) {
      return aim.surface != 0 && !frontier_.is_reached(aim.surface);
    });
    task.trials.clear();
    for (int count = 0; count < kTuning.moves_per_cell; ++count) {
      const Aim& aim = aims[random.below(
          static_cast<int>(unreached > 0 && random.chance(0.6) ? unreached : std::ssize(aims)))];
      task.trials.push_back({task.from.state, model_.propose(task.from.state, aim, random)});
    }
    return task.trials;
  }

  void digest(Task& task) const {
    task.arrivals.clear();
    task.frames = 0;
    for (auto& trial : task.trials) {
      Arrival<M> arrival = arrival_of(model_, graph_, task.from, task.node, trial);
      task.frames += arrival.outcome.frames;
      if (arrival.outcome.status != Status::dead) task.arrivals.push_back(std::move(arrival));
    }
  }

  void practise() {
    const std::size_t sessions = tasks_.size() / kTuning.cells_per_session / (best_.finished ? 2 : 1);
    for (const Landing<M>& landing :
         frontier_.practise(model_, {graph_, cells_}, stages_.stage(), sessions, work_budget_, random_))
      follow(landing.from, landing.moves);
  }

  void follow(ArchivedState<M> from, std::span<const Move> moves) {
    for (const Move& move : moves) {
      Trial<typename M::State, Move> trial{from.state, move};
      trial.outcome = model_.roll_out(trial.state, move);
      Arrival<M> arrival = arrival_of(model_, graph_, from, graph_.find(from.descriptor.cell), trial);
      if (arrival.outcome.status == Status::dead) return;
      ArchivedState<M> next{arrival.state, arrival.descriptor(), {from.trail, move}};
      take(from, arrival);
      if (arrival.has_finished()) return;
      from = std::move(next);
    }
  }

  void take(const ArchivedState<M>& from, Arrival<M>& arrival) {
    const int node = arrival.is_news ? graph_.record(arrival.transition) : arrival.node;
    if (arrival.has_finished()) {
      if (best_.finished && arrival.outcome.cost >= best_.cost) return;
      best_ = {Trail(from.trail, arrival.move).moves(), true, arrival.outcome.cost};
      return;
    }
    if (arrival.descriptor().stage > from.descriptor.stage)
      stages_.note_pass(from.descriptor.stage, arrival.descriptor().position);
    cells_.resize(graph_.size());
    if (cells_[node].place_for(arrival.descriptor()) >= 0)
      keep(node, {std::move(arrival.state), arrival.descriptor(), {from.trail, arrival.move}},
           from.descriptor);
  }

  void note_surface(int node, const ArchivedState<M>& state, const Descriptor& from) {
    Cell& cell = cells_[node];
    cell.came_from.fill(from.cell);
    cell.surface = model_.surface(state.state);
    // A teleport's far end is new ground, even if it is in the air.
    if (cell.surface == 0 && is_teleported(from, state.descriptor)) cell.surface = state.descriptor.cell;
    const std::uint64_t surface = cell.surface;
    if (surface != 0 && !best_.finished) cell.seconds_away = model_.seconds_away(state.state);
    surfaces_.add(node, cell, state.descriptor.stage);
    if (surface == 0 || frontier_.is_reached(surface)) return;
    frontier_.reach(surface);
    counts_.round_size = kTuning.cells_per_round[0];
  }

  void keep(int node, ArchivedState<M> state, const Descriptor& from) {
    cells_.resize(graph_.size());
    Cell& cell = cells_[node];
    const int index = cell.place_for(state.descriptor);
    const bool is_first = cell.states.empty();
    if (is_first) note_surface(node, state, from);
    if (is_first && forgotten_.has(state.descriptor.cell)) {
      // It goes to the back of the queue, and no speed is new to it.
      --counts_.forgotten;
      cell.top_speed = cell.top_reserve = INFINITY;
      visit(node, (queue_.empty() ? 0 : queue_.front().visits) + 4 * kTuning.inland_visit);
    } else if (is_first) {
      // Each door that can be open or shut doubles the layers, so later ones must wait their turn.
      cell.visits = std::floor(static_cast<float>(stages_.add_cell(state.descriptor)) / 4);
    }
    if ((is_first && cell.top_speed == 0) || state.descriptor.speed > cell.top_speed * kTuning.new_speed ||
        state.descriptor.reserve > cell.top_reserve) {
      cell.top_speed = std::max(cell.top_speed, state.descriptor.speed);
      cell.top_reserve = std::max(cell.top_reserve, state.descriptor.reserve);
      cell.came_from[1] = from.cell;
      cell.fresh = index;
      visit(node, is_first ? 0 : std::min(0.0F, kTuning.renewed_visits - cell.visits));
    }
    counts_.bytes +=
        bytes_of(model_, state) + Trail<Move>::Numbering::kLinkBytes + (is_first ? 2 * sizeof(Cell) : 0);
    if (index < std::ssize(cell.states)) {
      cell.states[index] = std::move(state);
    } else {
      cell.states.push_back(std::move(state));
    }
  }

  void visit(int node, float count) {
    queue_.push_back({cells_[node].visits += count, node});
    std::ranges::push_heap(queue_, Turn::is_later);
  }

  const M& model_;
  TransitionGraph& graph_;
  WorkBudget& work_budget_;
  double budget_;
  Random random_;
  // The first node after the goal's, and so through any thinning.
  int start_ = 0;
  // By the transition graph's node.
  std::vector<Cell> cells_;
  Counts counts_;
  ForgottenCells forgotten_;
  Surfaces<M> surfaces_;
  Frontier<M> frontier_;
  StageLog stages_;
  // A heap.
  std::vector<Turn> queue_;

  std::vector<Task> tasks_;
  Itinerary<Move> best_;
};

}  // namespace strafeopt::search
