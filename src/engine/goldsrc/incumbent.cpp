#include "engine/goldsrc/incumbent.hpp"

#include <algorithm>
#include <utility>

#include "engine/goldsrc/disturbances.hpp"
#include "goldsrc/analysis/breaches.hpp"
#include "goldsrc/game/simulator.hpp"
#include "search/sharing.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kMostRunsKept = 24;
// What a race may lose by default to pass the checks: this share of its time, and a wait for a late clock.
constexpr double kPassingShare = 0.03;
constexpr double kPassingMs = (kMostClockFrames + 1) * kLeadInFrameMs;

}  // namespace

Verified verify_run(const Scenario& scenario, std::span<const Command> commands, std::vector<Vec3f>* path) {
  const Goal& goal = scenario.goal;
  SimState state = scenario.start_state();
  Progress progress;
  Verified run;
  double msec = 0;
  for (const Command& command : commands) {
    const Vec3 before = state.player.position;
    const Events events = step(*scenario.world, scenario.settings, state, command);
    if (path != nullptr) path->push_back(state.player.position);
    ++run.frames;
    msec += command.msec;
    const Verdict verdict = judge(goal, progress, state.player, events);
    if (verdict == Verdict::running) continue;
    if (verdict != Verdict::reached) break;
    if (goal.objective) {
      run.cost = goal.objective->cost(score_of(goal, scenario.settings, progress, before, state.player));
      break;
    }
    if (goal.reach) msec -= (1 - goal.reach->entry_fraction(before, state.player.position)) * command.msec;
    run.cost = (goal.is_timed() ? progress.timer_ms : msec) / scenario.frame_ms;
    break;
  }
  return run;
}

std::vector<Command> with_spare_frames(std::span<const Command> commands) {
  std::vector<Command> longer(commands.begin(), commands.end());
  if (!commands.empty()) longer.insert(longer.end(), kMostClockFrames + 1, commands.back());
  return longer;
}

Incumbent::Incumbent(const Scenario& scenario, RouteListener on_best, Checks checks)
    : scenario_(scenario), on_best_(std::move(on_best)), checks_(std::move(checks)) {}

bool Incumbent::offer(std::span<const Command> commands) {
  const Verified run = verify_run(scenario_, commands);
  if (!run.cost) return false;
  if (scenario_.player_limits &&
      first_breach(scenario_, simulate(*scenario_.world, scenario_.settings, scenario_.start_state(),
                                       commands.first(run.frames))))
    return false;
  Entry entry{{commands.begin(), commands.begin() + static_cast<std::ptrdiff_t>(run.frames)}, *run.cost};
  if (std::ranges::find(runs_, entry.commands, &Entry::commands) != runs_.end()) return true;
  runs_.insert(std::ranges::upper_bound(runs_, entry.cost, {}, &Entry::cost), std::move(entry));
  const Entry* passing = checks_.are_required ? first_to_pass() : nullptr;
  announce(passing != nullptr ? *passing : runs_.front());
  // Nothing behind a run that passes can win, so the last is either that or of least use.
  if (passing != nullptr) runs_.resize(passing - runs_.data() + 1);
  if (runs_.size() > kMostRunsKept) runs_.erase(runs_.end() - (passing != nullptr ? 2 : 1));
  return true;
}

double Incumbent::dearest_cost() const {
  if (checks_.are_required) return INFINITY;
  // A share of a position or of an energy means nothing.
  if (scenario_.goal.objective) return least_cost();
  return least_cost() * (1 + kPassingShare) + kPassingMs / scenario_.frame_ms;
}

std::optional<double> Incumbent::passing_cost() {
  const Entry* passing = first_to_pass();
  return passing != nullptr ? std::optional(passing->cost) : std::nullopt;
}

const std::vector<Scenario>& Incumbent::checks() {
  if (!checked_in_) checked_in_ = checks_.scenarios ? checks_.scenarios() : std::vector<Scenario>{};
  return *checked_in_;
}

bool Incumbent::passes(std::span<const Command> commands) {
  const auto run = std::ranges::find_if(
      runs_, [&](const Entry& known) { return std::ranges::equal(known.commands, commands); });
  return run != runs_.end() && passes(*run);
}

bool Incumbent::passes(Entry& run) {
  if (std::exchange(run.is_checked, true)) return run.frames_to_pass.has_value();
  const std::vector<Command> longer = with_spare_frames(run.commands);
  const std::vector<Scenario>& scenarios = checks();
  std::vector frames(scenarios.size() + 1, run.commands.size());
  std::atomic<bool> has_failed = false;
  search::share_in_order(scenarios.size(), search::threads_for(checks_.threads), [&](std::size_t index) {
    if (has_failed) return;
    const Verified checked = verify_run(scenarios[index], longer);
    frames[index] = checked.frames;
    if (!checked.cost) has_failed = true;
  });
  if (!has_failed) run.frames_to_pass = std::ranges::max(frames);
  return !has_failed;
}

const Incumbent::Entry* Incumbent::first_to_pass() {
  for (Entry& run : runs_) {
    if (run.cost > dearest_cost()) break;
    if (passes(run)) return &run;
  }
  return nullptr;
}

std::vector<Command> Incumbent::commands_to_write(const Entry& run) {
  std::vector<Command> commands = with_spare_frames(run.commands);
  commands.resize(run.frames_to_pass.value_or(run.commands.size()));
  return commands;
}

void Incumbent::announce(const Entry& run) {
  if (!on_best_ || run.commands == announced_) return;
  announced_ = run.commands;
  on_best_({commands_to_write(run)});
}

Route Incumbent::finish(Route route) {
  offer(route.commands);
  if (!has_run()) return route;
  // A stop leaves no time to widen the fastest run's margins, and must not take back what has been written.
  if (route.stopped_early && !checks_.are_required) runs_.resize(1);
  const Entry* passing = first_to_pass();
  route.commands = commands_to_write(passing != nullptr ? *passing : runs_.front());
  route.notes.clear();
  route.explored.clear();
  return route;
}

}  // namespace strafeopt::goldsrc
