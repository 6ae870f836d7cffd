// The whole search: its rate, and how it scales with threads, width and length.

#include <malloc.h>
#include <omp.h>

#include "formats/scenario.hpp"
#include "goldsrc/model/model.hpp"
#include "search/beam.hpp"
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

// The machine's other tenants only ever slow a run down.
Cost best_of_three(const goldsrc::HalfLife& model, std::size_t width, int threads) {
  Cost best = cost_of_beam(model, width, threads);
  for (int repeat = 0; repeat < 2; ++repeat) {
    if (Cost cost = cost_of_beam(model, width, threads); cost.seconds < best.seconds) best = std::move(cost);
  }
  return best;
}

void measure_rate(benchmark::State& state, const goldsrc::Scenario& scenario) {
  constexpr std::size_t kWidth = 4000;
  const goldsrc::HalfLife model(scenario);
  const Cost alone = best_of_three(model, kWidth, 1);
  const Cost together = best_of_three(model, kWidth, omp_get_num_procs());
  const double baseline = baseline_rate(scenario, alone.commands);
  state.counters = {{"baseline_fps", baseline},
                    {"search_fps", alone.frames / alone.seconds},
                    {"search_x", alone.frames / alone.seconds / baseline},
                    {"all_cores_x", alone.seconds / together.seconds}};
}

void compare_sizes(benchmark::State& state, const goldsrc::HalfLife& small, std::size_t small_width,
                   const goldsrc::HalfLife& large, std::size_t large_width) {
  const double seconds = best_of_three(small, small_width, 1).seconds;
  const double bytes = cost_of_beam(small, small_width, 1, true).bytes;
  const double large_bytes = cost_of_beam(large, large_width, 1, true).bytes;
  state.counters = {{"time_x", best_of_three(large, large_width, 1).seconds / seconds},
                    {"memory_x", large_bytes / bytes},
                    {"peak_bytes", large_bytes}};
}

}  // namespace

void register_searches() {
  using goldsrc::HalfLife;
  using goldsrc::load_scenario;
  for (const char* name : {"flat", "surf_egypt"}) {
    if (const auto route = known_route(name)) {
      register_once("rate/" + route->name,
                    [=](benchmark::State& state) { measure_rate(state, load_scenario(route->file)); });
    }
  }
  const auto flat = known_route("flat").value().file;
  register_once("rate/flat-1000fps", [=](benchmark::State& state) {
    measure_rate(state, load_scenario(flat, {"game.frame_ms=1"}));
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
