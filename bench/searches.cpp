// The whole search: its rate, and how it scales with threads, width and length.

#include <malloc.h>
#include <omp.h>

#include "formats/scenario.hpp"
#include "goldsrc/model/model.hpp"
#include "search/optimise.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

struct Cost {
  double seconds = 0;
  double frames = 0;
  double bytes = 0;
  std::vector<goldsrc::Command> commands;
};

double bytes_in_use() {
  const auto info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

// One pass of the beam: controls, stepping, estimates, cells, ranking and history.
Cost cost_of_beam(const goldsrc::HalfLife& model, std::size_t width, int threads,
                  bool watches_memory = false) {
  Cost cost;
  const double bytes_before = bytes_in_use();
  search::Options options{.threads = threads};
  if (watches_memory) {
    options.on_progress = [&](double, std::optional<double>) {
      cost.bytes = std::max(cost.bytes, bytes_in_use() - bytes_before);
    };
  }
  search::Meter meter(options, search::kNoCost);
  const Stopwatch watch;
  const auto attempt = search::beam_search(model, {.width = width, .hold = model.pace().hold}, meter);
  cost.seconds = watch.seconds();
  cost.frames = static_cast<double>(meter.frames());
  cost.commands = model.commands(attempt.controls);
  return cost;
}

// A whole search at the quick effort, refinement too.
Cost cost_of_solve(const goldsrc::HalfLife& model, int threads) {
  const Stopwatch watch;
  const auto result = search::optimise(model, {.effort = search::Effort::quick, .threads = threads});
  const double seconds = watch.seconds();
  return {seconds, static_cast<double>(result.simulated_frames), 0, model.commands(result.controls)};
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

void compare_sizes(benchmark::State& state, const goldsrc::HalfLife& small, std::size_t small_width,
                   const goldsrc::HalfLife& large, std::size_t large_width) {
  // Ten in a row, since a short run is likelier than a long one to find the machine quiet.
  const auto small_on_average = [&] {
    Cost average;
    for (int repeat = 0; repeat < 10; ++repeat) {
      const Cost cost = cost_of_beam(small, small_width, 1);
      average = {average.seconds + cost.seconds / 10, cost.frames};
    }
    return average;
  };
  const auto costs = best_of_five({small_on_average, [&] { return cost_of_beam(large, large_width, 1); }});
  const double bytes = cost_of_beam(small, small_width, 1, true).bytes;
  const double large_bytes = cost_of_beam(large, large_width, 1, true).bytes;
  state.counters = {{"time_x", costs[1].seconds / costs[0].seconds},
                    {"stepped_x", costs[1].frames / costs[0].frames},
                    {"memory_x", large_bytes / bytes},
                    {"peak_bytes", large_bytes}};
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
        measure_rate(state, load_scenario(route->file), cost_of_solve);
      });
    }
  }
  const auto flat = known_route("flat").value().file;
  register_once("rate/flat-1000fps", [=](benchmark::State& state) {
    measure_rate(state, load_scenario(flat, {"game.frame_ms=1"}), cost_of_wide_beam);
  });
  register_once("tenfold/width", [=](benchmark::State& state) {
    const HalfLife model(load_scenario(flat));
    compare_sizes(state, model, 2000, model, 20000);
  });
  // With the cap the speed settles, so only the length differs. Without it, the longer run is also far
  // faster.
  for (const std::string cap : {"true", "false"}) {
    register_once(cap == "true" ? "tenfold/frames" : "tenfold/frames-uncapped", [=](benchmark::State& state) {
      const auto running = [&](const std::string& frames) {
        return HalfLife(load_scenario(
            flat,
            {"world={plane=[{normal=[0,0,1],point=[0,0,0]}]}", "start.velocity=[700,0,0]",
             "game.bhop_cap=" + cap, "goal={maximize='position',direction=[1,0,0],frames=" + frames + "}"}));
      };
      compare_sizes(state, running("400"), 1000, running("4000"), 1000);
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
