// A run fails a check where it passes an edge or a door with no margin. So this climbs towards one that
// passes: it waits a moment at the start, or turns the view a little before the place where the first
// disturbed player parts from the true one.

#include "engine/goldsrc/steadying.hpp"

#include "core/random.hpp"
#include "engine/goldsrc/disturbances.hpp"
#include "search/explore/packing.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::goldsrc {
namespace {

// Of the search's frames, most of which were stepped in vector lanes at a tenth of the cost of these.
constexpr double kSteadyingShare = 0.01;
constexpr double kRequiredSteadyingShare = 0.1;
// In frames: a run that passes at this cost is not worth improving on, and a turn may cost this much.
constexpr double kNegligibleCost = 0.05;
constexpr double kTurnCostFrames = 2;
// Players this far apart have met different things. A lift that is a few frames on moves one less.
constexpr double kPartingDistance = 4;
constexpr int kTurnWithinMs = 1500;

class Steadier {
 public:
  Steadier(const Scenario& scenario, Incumbent& best, search::WorkBudget& work_budget, std::uint64_t seed)
      : scenario_(scenario), best_(best), work_budget_(work_budget), random_(seed, 2) {}

  // Nothing if none passes.
  std::vector<Command> run() {
    best_trial_.commands = best_.fastest();
    play(best_trial_);
    check_all(best_trial_);
    const std::vector<Command> fastest = best_.fastest();
    const int longest_wait = 2 * kMostClockFrames * kLeadInFrameMs;
    for (int msec = kLeadInFrameMs; msec <= longest_wait && goes_on(); msec += kLeadInFrameMs)
      consider(after_waiting(fastest, msec), best_.dearest_cost());
    const double dearest = std::min(best_.dearest_cost(), best_trial_.cost + kTurnCostFrames);
    while (goes_on()) consider(turned_before_parting(), dearest);
    return best_trial_.failures == 0 ? best_trial_.commands : std::vector<Command>{};
  }

 private:
  struct Trial {
    std::vector<Command> commands;
    std::vector<Vec3f> path;
    double cost = INFINITY;
    std::size_t failures = 0;
    // Of the checks that fail, the one whose player parts first, and on which frame.
    std::size_t worst = 0;
    std::size_t parting = SIZE_MAX;
  };

  bool goes_on() const {
    return best_trial_.failures > 0 && work_budget_.left() > 0 && !work_budget_.stopped();
  }

  Verified metered(const Scenario& scenario, std::span<const Command> commands, std::vector<Vec3f>& path) {
    const Verified run = verify_run(scenario, with_spare_frames(commands), &path);
    work_budget_.spend(static_cast<double>(run.frames), run.frames);
    return run;
  }

  void play(Trial& trial) {
    const Verified run = metered(scenario_, trial.commands, trial.path);
    trial.cost = run.cost.value_or(INFINITY);
    trial.commands = with_spare_frames(trial.commands);
    trial.commands.resize(run.frames);
  }

  // Nothing if the check is passed.
  std::optional<std::size_t> parting_in(std::size_t check, const Trial& trial) {
    std::vector<Vec3f> path;
    if (metered(best_.checks()[check], trial.commands, path).cost) return std::nullopt;
    const auto is_near = [](const Vec3f& a, const Vec3f& b) { return length(a - b) < kPartingDistance; };
    return std::ranges::mismatch(path, trial.path, is_near).in1 - path.begin();
  }

  void check_all(Trial& trial) {
    for (std::size_t check = 0; check < best_.checks().size(); ++check) {
      const auto parting = parting_in(check, trial);
      if (!parting) continue;
      ++trial.failures;
      if (*parting >= trial.parting) continue;
      trial.parting = *parting;
      trial.worst = check;
    }
  }

  void consider(std::vector<Command> commands, double dearest) {
    Trial trial{std::move(commands)};
    play(trial);
    if (trial.cost == INFINITY || trial.cost > dearest) return;
    // Most changes mend nothing, which one check is enough to show.
    const std::size_t same_place =
        best_trial_.parting + 2 * kMostClockFrames * kLeadInFrameMs / scenario_.frame_ms;
    if (parting_in(best_trial_.worst, trial).value_or(SIZE_MAX) <= same_place) return;
    check_all(trial);
    if (trial.parting > same_place || trial.failures < best_trial_.failures) best_trial_ = std::move(trial);
  }

  std::vector<Command> after_waiting(std::vector<Command> commands, int msec) const {
    const Command idle{.msec = static_cast<std::uint8_t>(scenario_.frame_ms), .yaw = commands.front().yaw};
    commands.insert(commands.begin(), (msec + scenario_.frame_ms - 1) / scenario_.frame_ms, idle);
    return commands;
  }

  // By up to three degrees, for up to 32 frames: sizes are spread evenly over their orders of magnitude.
  std::vector<Command> turned_before_parting() {
    std::vector<Command> commands = best_trial_.commands;
    const int end = static_cast<int>(std::min(best_trial_.parting + 1, commands.size()));
    const int first = end - 1 - random_.below(std::min(end, kTurnWithinMs / scenario_.frame_ms + 1));
    const int last = std::min(end, first + (1 << random_.below(6)));
    const int size = 1 << random_.below(10);
    const int turn = random_.chance(0.5) ? size : -size;
    for (int frame = first; frame < last; ++frame)
      commands[frame].yaw = static_cast<std::uint16_t>(commands[frame].yaw + turn);
    return commands;
  }

  const Scenario& scenario_;
  Incumbent& best_;
  search::WorkBudget& work_budget_;
  Random random_;
  Trial best_trial_;
};

}  // namespace

void steady_fastest_run(const Scenario& scenario, const search::Options& options, Incumbent& best,
                        Route& search) {
  if (!best.has_run() || search.stopped_early) return;
  if (best.passing_cost().value_or(INFINITY) <= best.least_cost() + kNegligibleCost) return;
  if (options.on_phase) options.on_phase("widening the run's margins");
  search::Options quiet = options;
  quiet.on_progress = {};
  const double share = best.requires_checks() ? kRequiredSteadyingShare : kSteadyingShare;
  search::WorkBudget work_budget(quiet, share * static_cast<double>(search.simulated_frames));
  work_budget.keep_journal("steadying");
  const auto steady = [&] {
    std::string bytes;
    search::pack(bytes, Steadier(scenario, best, work_budget, options.seed).run());
    return bytes;
  };
  const std::string found = work_budget.keeps_journal() ? work_budget.recall_or_run(steady) : steady();
  std::string_view bytes = found;
  best.offer(search::unpack<Command>(bytes));
  search.simulated_frames += work_budget.frames();
  search.stopped_early = work_budget.stopped();
}

}  // namespace strafeopt::goldsrc
