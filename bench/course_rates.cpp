// How fast a whole course is searched: against the scalar simulator, on more threads, and on a busy machine.

#include <sys/time.h>

#include <thread>

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/lanes/scheduler.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/optimise.hpp"
#include "search/thread_pool.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

// Takes a number of threads.
using Search = std::function<void(int)>;

std::atomic<int> samples, scalar_samples;

// The share of a search's time, on this thread alone, that goes to frames outside the lanes.
double sample_scalar_share(const std::function<void()>& search) {
  samples = scalar_samples = 0;
  std::signal(SIGPROF, [](int /*signal*/) {
    ++samples;
    scalar_samples += goldsrc::is_in_scalar_frame;
  });
  const auto sample_every = [](int microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_PROF, &timer, nullptr);
  };
  sample_every(1000);
  search();
  sample_every(0);
  return 1.0 * scalar_samples / std::max(1, samples.load());
}

void measure_course_rate(benchmark::State& state, const std::filesystem::path& file) {
  const auto scenario = goldsrc::load_scenario(file);
  goldsrc::Route route;
  const Stopwatch watch;
  const double scalar_share = sample_scalar_share(
      [&] { route = goldsrc::explore_route(scenario, {.effort = search::Effort::quick, .threads = 1}); });
  const double rate = static_cast<double>(route.simulated_frames) / watch.seconds();
  const double baseline = baseline_rate(scenario, route.commands);
  state.counters = {{"baseline_fps", baseline},
                    {"search_fps", rate},
                    {"search_x", rate / baseline},
                    {"scalar_share", scalar_share}};
}

// Of `copies` searches side by side.
double seconds_of(const Search& search, int threads, int copies = 1) {
  const Stopwatch watch;
  std::vector<std::jthread> others;
  for (int copy = 1; copy < copies; ++copy) others.emplace_back(search, threads);
  search(threads);
  others.clear();
  return watch.seconds();
}

// The costs are times over one thread's, so lower is better. The serial share is Amdahl's, from the gain as a
// part of what separate searches gain.
void measure_threads(benchmark::State& state, const Search& search) {
  const int cores = search::available_cores();
  const double alone = seconds_of(search, 1);
  const double gain = alone / seconds_of(search, cores);
  const double ceiling = cores * alone / seconds_of(search, 1, cores);
  state.counters = {{"all_cores_x", gain},
                    {"cores_ceiling_x", ceiling},
                    {"serial_share", (ceiling / gain - 1) / std::max(1, cores - 1)},
                    {"too_many_threads_cost_x", seconds_of(search, 8 * cores) / alone}};
  std::vector<std::jthread> load;
  load.reserve(cores);
  for (int core = 0; core < cores; ++core) {
    load.emplace_back([](const std::stop_token& end) {
      while (!end.stop_requested()) benchmark::ClobberMemory();
    });
  }
  state.counters["under_load_cost_x"] = seconds_of(search, cores) / seconds_of(search, 1);
}

}  // namespace

void register_course_rates() {
  for (const Course& course : recorded_courses()) {
    register_once("course-rate/" + course.name,
                  [=](benchmark::State& state) { measure_course_rate(state, course.file); });
    if (course.name != "klbk_beachhop") continue;
    register_once("threads/" + course.name, [=](benchmark::State& state) {
      const auto scenario = goldsrc::load_scenario(course.file);
      measure_threads(state, [&](int threads) {
        goldsrc::explore_route(scenario, {.effort = search::Effort::quick, .threads = threads});
      });
    });
  }
  for (const char* name : {"flat", "surf_egypt"}) {
    const auto route = known_route(name);
    if (!route) continue;
    register_once("threads/" + route->name, [=](benchmark::State& state) {
      const auto scenario = goldsrc::load_scenario(route->file);
      measure_threads(state, [&](int threads) {
        search::optimise(goldsrc::HalfLife(scenario), {.effort = search::Effort::quick, .threads = threads});
      });
    });
  }
}

}  // namespace strafeopt::bench
