#include "goldsrc/search/wiring/pathfinder.hpp"

#include <set>
#include <unordered_set>
#include <utility>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/wiring/barriers.hpp"
#include "goldsrc/search/wiring/run_up.hpp"
#include "search/explore/expansion.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::goldsrc {
namespace {

// By Effort: the seconds of play after which it gives up.
constexpr std::array<double, 3> kPathSeconds{250'000, 1'000'000, 4'000'000};
// The frames that following a link costs as much as.
constexpr double kLinkWork = 0.04;

constexpr int kGuidedMoves = 5;
constexpr int kFreeMoves = 3;
// In seconds of the guide's, for each point of health that is lost.
constexpr float kHarmCost = 0.12F;
// A stage with so many idle expansions has stalled, and each time it takes half as many more.
constexpr int kPatientExpansions = 80;
constexpr int kNewDistrictPatience = 4;
constexpr int kLongestWaitMs = 60'000;
// Of the budget: what a skip past a barrier gets, before other maps are thought of.
constexpr double kSkipShare = 0.01;

class Pathfinder {
 public:
  Pathfinder(const Scenario& scenario, const CourseModel& model, const search::Options& options,
             const PathHooks& hooks)
      : scenario_(scenario),
        level_(*scenario.world->level),
        model_(model),
        options_(options),
        hooks_(hooks),
        budget_(options, kPathSeconds[static_cast<int>(options.effort)] * options.effort_scale /
                             model.frame_seconds()),
        planner_(scenario),
        pilot_(scenario, model, planner_),
        random_(options.seed, 3),
        book_(level_, planner_, options) {}

  Path run() {
    SearchNode start{model_.start()};
    take(book_.stage_for(start.state, -1, 0), start);
    bool has_asked = false;
    while (!path_.is_found && budget_.left() > 0 && !budget_.stopped()) {
      const int index = choose_stage();
      expand(index);
      const Stage& stage = stages_[index];
      if (stage.idle > kPatientExpansions * (2 + stage.stalls) * (1 + stage.stalls) / 2) doubt(index);
      budget_.spend(
          kLinkWork * static_cast<double>(planner_.work() - std::exchange(planning_, planner_.work())), 0);
      make_room();
      if (!has_asked && is_barred()) {
        has_asked = true;
        if (hooks_.gives_up()) break;
      }
    }
    if (!path_.is_found) describe_miss();
    if (path_.is_found && hooks_.runs_up) run_up();
    path_.simulated_frames = budget_.frames();
    path_.stopped_early = budget_.stopped();
    return std::move(path_);
  }

 private:
  struct Task {
    SearchNode from;
    search::Trials<CourseModel> trials;
  };

  // `node.bearing` comes as that of the state before.
  void take(int index, SearchNode node) {
    Stage& stage = stages_[index];
    const Player& player = node.state.player;
    if (const Pilot::Bearing bearing = pilot_.bearing_of(stage.guide, node.state); bearing.berth >= 0) {
      node.bearing = bearing;
      node.bearing.cost += kHarmCost * std::max(0.0F, scenario_.start.health - player.health);
    } else {
      node.bearing = {-1, stage.size() == 0 ? 10 * kBarrierCost
                                            : std::max(node.bearing.cost, stage.best().bearing.cost) + 0.5F};
    }
    const search::Descriptor descriptor = model_.descriptor(node.state);
    node.state_class = descriptor.state_class;
    if (districts_.insert(descriptor.district).second && !descriptor.is_sparse) {
      stage.idle -= std::min(stage.idle / 2, kNewDistrictPatience);
      path_.explored.push_back(descriptor.position);
    }
    const std::size_t size = stage.size();
    const std::size_t bytes = sizeof(SearchNode) + sizeof(Maneuver) + model_.heap_bytes(node.state);
    stage.keep(std::move(node), descriptor.cell, descriptor.district);
    nodes_ += stage.size() - size;
    node_bytes_ += (static_cast<double>(bytes) - node_bytes_) / 64;
  }

  // Returns the stage that it belongs to, or -1 if it has ended.
  int arrive(int index, const SearchNode& from, const search::Trial<SearchState, Maneuver>& trial,
             SearchNode& next) {
    budget_.spend(trial.outcome.frames + 10, trial.outcome.frames);
    if (trial.outcome.status == Status::dead || path_.is_found) return -1;
    next = {trial.state, {from.trail, trial.move}, from.bearing};
    if (trial.outcome.status == Status::running) {
      const int stage = book_.stage_after(index, trial.state);
      take(stage, next);
      return stage;
    }
    std::vector<Maneuver> moves = next.trail.moves();
    budget_.spend(trial.state.progress.frame, 0);
    if (!hooks_.accepts(moves)) return -1;
    path_.moves = std::move(moves);
    path_.is_found = true;
    arrival_ms_ = trial.state.elapsed_ms;
    path_.explored.clear();
    std::set<Slot> gates;
    for (int stage = index; stage >= 0; stage = stages_[stage].parent)
      gates.insert(stages_[stage].plan.watched.begin(), stages_[stage].plan.watched.end());
    // A global state that only this way needs is no condition of leaving.
    std::erase_if(gates, [&](Slot slot) { return level_.blueprints[slot].kind == EntityKind::global; });
    gates.insert(scenario_.goal.gates.begin(), scenario_.goal.gates.end());
    path_.gates.assign(gates.begin(), gates.end());
    return -1;
  }

  // Each stage has its turn once the better ones have been idle for long enough.
  int choose_stage() const {
    float least = INFINITY;
    for (const Stage& stage : stages_) least = std::min(least, stage.best().bearing.cost);
    const auto claim = [&](const Stage& stage) {
      const float behind = 1 + (stage.best().bearing.cost - least) / 20;
      return stage.size() == 0 ? INFINITY
                               : static_cast<float>(stage.idle + 4) * std::min(behind * behind, 16.0F);
    };
    return static_cast<int>(
               std::min_element(stages_.rbegin(), stages_.rend(),
                                [&](const Stage& a, const Stage& b) { return claim(a) < claim(b); })
                   .base() -
               stages_.begin()) -
           1;
  }

  void propose(const Stage& stage, Task& task, Random random) const {
    static thread_local std::vector<search::Aim> aims;
    const SearchState& state = task.from.state;
    task.trials.clear();
    aims.clear();
    model_.aims(state, random, aims);
    const bool is_guided = task.from.bearing.berth >= 0 && pilot_.ride_of(state) == nullptr;
    for (int count = 0; count < kGuidedMoves + kFreeMoves; ++count) {
      const bool follows =
          is_guided && count < (stage.idle < kPatientExpansions / 4 ? kGuidedMoves + 1 : kGuidedMoves - 1);
      const search::Aim& aim = aims[random.below(static_cast<int>(aims.size()))];
      task.trials.push_back(
          {state, follows ? pilot_.move_from(stage.guide, task.from.bearing.berth, state, random)
                          : model_.propose(state, aim, random)});
    }
    if (pilot_.ride_of(state) != nullptr)
      task.trials[0].move = pilot_.wait(state.player, 500 + random.below(3000));
  }

  // A round is small while the stage gets on, so that the next starts from what this one found.
  void expand(int index) {
    Stage& stage = stages_[index];
    tasks_.resize(std::clamp(stage.idle / 16, 1, 12));
    for (Task& task : tasks_)
      task.from = stage.draw(stage.idle > kPatientExpansions / 4 && random_.chance(0.35), random_);
    const std::uint64_t seed = random_.bits();
    search::run_trials(
        model_, tasks_.size(), tasks_.size() > 1 ? budget_.threads() : 1,
        [&](std::size_t task) -> search::Trials<CourseModel>& {
          propose(stage, tasks_[task], Random(seed, task));
          return tasks_[task].trials;
        },
        [](std::size_t /*task*/) {});
    SearchNode next;
    for (const Task& task : tasks_) {
      for (const auto& trial : task.trials) arrive(index, task.from, trial, next);
    }
    if (stage.plan.waits && stage.idle > 3 + 12 * stage.waits * stage.waits)
      wait(index, stage.waits++ % 2 == 0 ? stage.best() : tasks_[0].from);
  }

  // Until what the plan waits for has come.
  void wait(int index, SearchNode from) {
    constexpr int kSpellMs = 500;
    for (int msec = 0, stage = index; stage == index && msec < kLongestWaitMs; msec += kSpellMs) {
      search::Trial<SearchState, Maneuver> trial{from.state, pilot_.wait(from.state.player, kSpellMs)};
      trial.outcome = model_.roll_out(trial.state, trial.move);
      SearchNode next;
      stage = arrive(index, from, trial, next);
      from = std::move(next);
    }
  }

  // The first hard link ahead of the best state, or the step there, is less sure than the plan took it to be.
  void doubt(int index) {
    constexpr int kLinksAhead = 6;
    Stage& stage = stages_[index];
    const SearchNode best = stage.best();
    // Each doubt that did not help makes the next one wider and dearer.
    const int earlier = static_cast<int>(std::min<std::uint64_t>(editions_, 6));
    const float seconds = 12.0F * static_cast<float>(1 << std::min(stage.stalls++ + earlier / 2, 5));
    int berth = best.bearing.berth;
    for (int count = 0; berth >= 0 && stage.guide.next[berth] >= 0 &&
                        count < kLinksAhead * 16 / planner_.graph().columns().spacing();
         ++count) {
      const NavLink& link = planner_.graph().links()[stage.guide.next[berth]];
      berth = link.to;
      if (link.kind > NavLink::Kind::swim) break;
    }
    if (berth >= 0 && stage.guide.next[berth] < -1) {
      planner_.doubt_entity(static_cast<Slot>(-1 - stage.guide.next[berth]), 2 * seconds);
      // It may be only this side of it that is wrong.
      planner_.doubt_berth(berth, 32, seconds / 4);
    } else if (berth >= 0) {
      planner_.doubt_berth(berth, 64 + 32 * earlier, seconds);
    }
    // The best state may be in a trap, so every other time the plan is made from elsewhere.
    const SearchNode from = stage.stalls % 2 == 1 ? best : stage.draw(true, random_);
    take(book_.stage_for(from.state, index, ++editions_), from);
  }

  void make_room() {
    const double guides = 8.0 * planner_.graph().columns().size() * static_cast<double>(stages_.size());
    if (guides + node_bytes_ * static_cast<double>(nodes_) < 0.5 * static_cast<double>(options_.memory_bytes))
      return;
    Stage& largest = *std::max_element(stages_.begin(), stages_.end(),
                                       [](const Stage& a, const Stage& b) { return a.size() < b.size(); });
    // With nothing left to forget, the guides alone fill the memory.
    if (largest.size() <= 1) budget_.spend(budget_.left(), 0);
    nodes_ -= largest.size() - 1;
    largest.forget();
  }

  void run_up() {
    if (options_.on_phase) options_.on_phase("gathering speed");
    std::vector<Maneuver> moves =
        find_run_up(scenario_, model_, book_, pilot_, options_, budget_, arrival_ms_);
    if (!moves.empty() && hooks_.accepts(moves)) path_.moves = std::move(moves);
  }

  const Stage& best_stage() const {
    return *std::min_element(stages_.begin(), stages_.end(), [](const Stage& a, const Stage& b) {
      return a.best().bearing.cost < b.best().bearing.cost;
    });
  }

  bool is_barred() const {
    return !path_.is_found && budget_.spent() > kSkipShare * budget_.budget() &&
           best_stage().idle > kPatientExpansions / 2 && !best_stage().plan.is_clear();
  }

  void describe_miss() {
    const Stage& best = best_stage();
    const SearchState& state = best.best().state;
    path_.moves = best.best().trail.moves();
    path_.notes = describe_barriers(scenario_, planner_, {state.player, state.world}, best.guide,
                                    best.best().bearing.berth);
  }

  const Scenario& scenario_;
  const Level& level_;
  const CourseModel& model_;
  const search::Options& options_;
  const PathHooks& hooks_;
  search::WorkBudget budget_;
  Planner planner_;
  Pilot pilot_;
  Random random_;
  StageBook book_;
  std::deque<Stage>& stages_ = book_.stages;
  std::unordered_set<std::uint64_t> districts_;
  std::vector<Task> tasks_;
  std::uint64_t editions_ = 0;
  std::int64_t arrival_ms_ = 0;
  // The planner's work that has been counted.
  std::uint64_t planning_ = 0;
  std::size_t nodes_ = 0;
  double node_bytes_ = 0;
  Path path_;
};

}  // namespace

Path find_path(const Scenario& scenario, const CourseModel& model, const search::Options& options,
               const PathHooks& hooks) {
  return Pathfinder(scenario, model, options, hooks).run();
}

}  // namespace strafeopt::goldsrc
