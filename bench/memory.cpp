// Whether --memory holds where exploration finds no way, and so would go on growing.

#include <malloc.h>

#include <fstream>

#include "engine/problem.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr double kExploringSeconds = 80;

// A figure of Linux's /proc/self/status.
double status_megabytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word && word != name;) continue;
  status >> kilobytes;
  return kilobytes / 1024;
}

void measure_memory(benchmark::State& state, const std::filesystem::path& file, std::size_t megabytes) {
  // Forgets the peak of earlier measurements.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  const auto problem = load_problem(file);
  const double loaded = status_megabytes("VmRSS:");
  SolveOptions options{
      .search = {.effort = search::Effort::quick, .threads = 1, .memory_bytes = megabytes << 20U}};
  options.search.should_stop = [watch = Stopwatch()] { return watch.seconds() >= kExploringSeconds; };
  const Solution solution = problem->solve(options);
  state.counters = {{"loaded_mb", loaded},
                    {"peak_mb", status_megabytes("VmHWM:")},
                    {"frames", static_cast<double>(solution.simulated_frames)}};
}

}  // namespace

void register_memory() {
  for (const char* name :
       {"faults/memory-not-bounded/wide.toml", "reference/courses/hard/kz_bhopwarehouse.toml"}) {
    const auto file = project_file(std::string("../shared/") + name);
    if (!std::filesystem::exists(file)) continue;
    for (const std::size_t megabytes : {64, 256}) {
      register_once("memory/" + file.stem().string() + "/" + std::to_string(megabytes) + "MB",
                    [=](benchmark::State& state) { measure_memory(state, file, megabytes); });
    }
  }
}

}  // namespace strafeopt::bench
