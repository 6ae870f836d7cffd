// What a course's search would gain from more cores than this machine has, from its loops on one thread.

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "search/loop_watch.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr std::array kCoreCounts{2.0, 16.0, 64.0};

// A loop takes its even share of the time on each core, or its longest task's if that is more. Loops within a
// task have the cores that the outer one leaves idle. Waking threads and emptier lanes cost nothing here.
class CorePrediction final : public search::LoopWatcher {
 public:
  void begin(std::size_t tasks) override { open_.push_back({static_cast<double>(tasks), watch_.seconds()}); }

  void end(double longest_share) override {
    const Loop loop = open_.back();
    open_.pop_back();
    if (loop.tasks == 0) return;
    const double seconds = watch_.seconds() - loop.start;
    Loop& outer = open_.back();
    outer.inner_seconds += seconds;
    for (std::size_t index = 0; index < kCoreCounts.size(); ++index) {
      const double cores = std::max(1.0, kCoreCounts[index] / outer.tasks);
      const double share = std::max(longest_share, std::ceil(loop.tasks / cores) / loop.tasks);
      outer.inner_predicted[index] += share * (seconds - loop.inner_seconds + loop.inner_predicted[index]);
    }
    if (loop.inner_seconds == 0) by_tasks_.emplace_back(loop.tasks * outer.tasks, seconds);
  }

  benchmark::UserCounters counters() {
    const double seconds = watch_.seconds();
    const Loop& whole = open_.back();
    const double serial = seconds - whole.inner_seconds;
    benchmark::UserCounters counters{{"serial_share", serial / seconds}};
    for (std::size_t index = 0; index < kCoreCounts.size(); ++index) {
      counters["on_" + std::to_string(static_cast<int>(kCoreCounts[index])) + "_cores_x"] =
          seconds / (serial + whole.inner_predicted[index]);
    }
    // Of the time in shared loops.
    std::ranges::sort(by_tasks_);
    double all = 0, tasks = 0, so_far = 0;
    for (const auto& loop : by_tasks_) all += loop.second;
    for (const auto& loop : by_tasks_) {
      tasks += loop.first;
      if ((so_far += loop.second) >= all / 2) counters.try_emplace("median_tasks", loop.first);
    }
    counters["task_us"] = 1e6 * all / tasks;
    return counters;
  }

 private:
  struct Loop {
    double tasks = 1;
    double start = 0;
    double inner_seconds = 0;
    std::array<double, kCoreCounts.size()> inner_predicted{};
  };

  Stopwatch watch_;
  std::vector<Loop> open_{1};
  // The innermost loops: the tasks that run side by side, and the seconds.
  std::vector<std::pair<double, double>> by_tasks_;
};

}  // namespace

void register_many_cores() {
  for (const Course& course : recorded_courses()) {
    register_once("many-cores/" + course.name, [=](benchmark::State& state) {
      const auto scenario = goldsrc::load_scenario(course.file);
      CorePrediction prediction;
      search::loop_watcher = &prediction;
      goldsrc::explore_route(scenario, {.threads = 1});
      search::loop_watcher = nullptr;
      state.counters = prediction.counters();
    });
  }
}

}  // namespace strafeopt::bench
