// The whole search: its rate, and how it scales with threads, width and length.

#include <omp.h>

#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/optimise.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

struct Cost {
  double seconds = 0;
  double frames = 0;
  double bytes = 0;
  std::vector<goldsrc::Command> commands;
};

// One pass of the beam: controls, stepping, estimates, cells, ranking and history.
Cost cost_of_beam(const goldsrc::HalfLife& model, std::size_t width, int threads,
                  bool watches_memory = false) {
  Cost cost;
  search::Options options{.threads = threads};
  if (watches_memory) watch_memory(options, cost.bytes);
  search::WorkBudget work_budget(options, search::kNoCost);
  const Stopwatch watch;
  const auto attempt = search::beam_search(model, {.width = width, .hold = model.pace().hold}, work_budget);
  cost.seconds = watch.seconds();
  cost.frames = static_cast<double>(work_budget.frames());
  cost.commands = model.commands(attempt.controls);
  return cost;
}

// A whole search, refinement too.
Cost cost_of_solve(const goldsrc::HalfLife& model, search::Options options, bool watches_memory = false) {
  double bytes = 0;
  if (watches_memory) watch_memory(options, bytes);
  const Stopwatch watch;
  const auto result = search::optimise(model, options);
  const double seconds = watch.seconds();
  return {seconds, static_cast<double>(result.simulated_frames), bytes, model.commands(result.controls)};
}

// The machine's other tenants only ever slow a run down. Taking turns gives each measurement the same
// chances.
std::vector<Cost> best_of_five(const std::vector<std::function<Cost()>>& measurements) {
  std::vector<Cost> best(measurements.size(), {search::kNoCost});
  for (int repeat = 0; repeat < 5; ++repeat) {
    for (std::size_t index = 0; index < best.size(); ++index) {
      if (Cost cost = measurements[index](); cost.seconds < best[index].seconds)
        best[index] = std::move(cost);
    }
  }
  return best;
}

// `run` takes a number of threads. The ceiling of their gain is that of a search of its own on every core.
void measure_rate(benchmark::State& state, const goldsrc::Scenario& scenario,
                  const std::function<Cost(const goldsrc::HalfLife&, int)>& run) {
  const goldsrc::HalfLife model(scenario);
  const int cores = omp_get_num_procs();
  const auto commands = run(model, cores).commands;
  const auto side_by_side = [&] {
    const Stopwatch watch;
#pragma omp parallel num_threads(cores)
    run(model, 1);
    return Cost{watch.seconds() / cores};
  };
  const auto costs =
      best_of_five({[&] { return run(model, 1); }, [&] { return run(model, cores); }, side_by_side,
                    [&] { return Cost{1 / baseline_rate(scenario, commands)}; }});
  const double rate = costs[0].frames / costs[0].seconds;
  state.counters = {{"baseline_fps", 1 / costs[3].seconds},
                    {"search_fps", rate},
                    {"search_x", rate * costs[3].seconds},
                    {"all_cores_x", costs[0].seconds / costs[1].seconds},
                    {"cores_ceiling_x", costs[0].seconds / costs[2].seconds}};
}

Cost cost_of_wide_beam(const goldsrc::HalfLife& model, int threads) {
  return cost_of_beam(model, 4000, threads);
}

Cost cost_of_quick_solve(const goldsrc::HalfLife& model, int threads) {
  return cost_of_solve(model, {.effort = search::Effort::quick, .threads = threads});
}

Cost cost_of_normal_solve(const goldsrc::HalfLife& model, int threads) {
  return cost_of_solve(model, {.effort = search::Effort::normal, .threads = threads});
}

// `small` and `large` are told whether to watch the memory, which takes time.
void compare_sizes(benchmark::State& state, const std::function<Cost(bool)>& small,
                   const std::function<Cost(bool)>& large) {
  // Ten in a row, since a short run is likelier than a long one to find the machine quiet.
  const auto small_on_average = [&] {
    Cost average;
    for (int repeat = 0; repeat < 10; ++repeat) {
      const Cost cost = small(false);
      average = {average.seconds + cost.seconds / 10, cost.frames};
    }
    return average;
  };
  const auto costs = best_of_five({small_on_average, [&] { return large(false); }});
  const double bytes = small(true).bytes;
  const double large_bytes = large(true).bytes;
  state.counters = {{"time_x", costs[1].seconds / costs[0].seconds},
                    {"stepped_x", costs[1].frames / costs[0].frames},
                    {"memory_x", large_bytes / bytes},
                    {"peak_bytes", large_bytes}};
}

auto beam_on(const goldsrc::HalfLife& model, std::size_t width) {
  return [=](bool watches_memory) { return cost_of_beam(model, width, 1, watches_memory); };
}

// At a quarter of the quick effort, or the long one would take minutes.
auto solve_on(const goldsrc::HalfLife& model) {
  return [=](bool watches_memory) {
    return cost_of_solve(model, {.effort = search::Effort::quick, .effort_scale = 0.25, .threads = 1},
                         watches_memory);
  };
}

// With the cap the speed settles, so only the length differs. Without it, the longer run is also far faster.
goldsrc::HalfLife running(const std::filesystem::path& flat, bool is_capped, int frames) {
  return goldsrc::HalfLife(goldsrc::load_scenario(
      flat, {"world={plane=[{normal=[0,0,1],point=[0,0,0]}]}", "start.velocity=[700,0,0]",
             is_capped ? "game.bhop_cap=true" : "game.bhop_cap=false",
             "goal={maximize='position',direction=[1,0,0],frames=" + std::to_string(frames) + "}"}));
}

}  // namespace

void register_searches() {
  using goldsrc::HalfLife;
  using goldsrc::load_scenario;
  for (const char* name : {"flat", "surf_egypt"}) {
    if (const auto route = known_route(name)) {
      register_once("rate/" + route->name, [=](benchmark::State& state) {
        measure_rate(state, load_scenario(route->file), cost_of_wide_beam);
      });
      register_once("rate/solve/" + route->name, [=](benchmark::State& state) {
        measure_rate(state, load_scenario(route->file), cost_of_quick_solve);
      });
      register_once("rate/normal-solve/" + route->name, [=](benchmark::State& state) {
        measure_rate(state, load_scenario(route->file), cost_of_normal_solve);
      });
    }
  }
  const auto flat = known_route("flat").value().file;
  register_once("rate/flat-1000fps", [=](benchmark::State& state) {
    measure_rate(state, load_scenario(flat, {"game.frame_ms=1"}), cost_of_wide_beam);
  });
  register_once("tenfold/width", [=](benchmark::State& state) {
    const HalfLife model(load_scenario(flat));
    compare_sizes(state, beam_on(model, 2000), beam_on(model, 20000));
  });
  for (const bool is_capped : {true, false}) {
    const std::string name = is_capped ? "frames" : "frames-uncapped";
    register_once("tenfold/" + name, [=](benchmark::State& state) {
      compare_sizes(state, beam_on(running(flat, is_capped, 400), 1000),
                    beam_on(running(flat, is_capped, 4000), 1000));
    });
    // Below 800 frames the budget is not in proportion to the length, which would flatter the long run.
    register_once("tenfold/solve/" + name, [=](benchmark::State& state) {
      compare_sizes(state, solve_on(running(flat, is_capped, 800)), solve_on(running(flat, is_capped, 8000)));
    });
  }
  auto files = community_scenarios();
  if (const auto egypt = known_route("surf_egypt")) files.push_back(egypt->file);
  for (const auto& file : files) {
    register_once("ready/" + file.stem().string(), [=](benchmark::State& /*state*/) {
      benchmark::DoNotOptimize(HalfLife(load_scenario(file)).pace());
    });
  }
}

}  // namespace strafeopt::bench
