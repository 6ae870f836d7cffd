#include "support.hpp"

#include <malloc.h>

#include <algorithm>

#include "core/files.hpp"
#include "formats/csv.hpp"

namespace strafeopt::bench {
namespace {

double bytes_in_use() {
  const auto info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

}  // namespace

std::filesystem::path project_file(const std::string& relative) {
  return (std::filesystem::path(PROJECT_FOLDER) / relative).lexically_normal();
}

void watch_memory(search::Options& options, double& peak) {
  options.on_progress = [&peak, before = bytes_in_use(), watch = Stopwatch(), next = 0.0](
                            double /*share*/, std::optional<double> /*cost*/) mutable {
    const double now = watch.seconds();
    if (now < next) return;
    peak = std::max(peak, bytes_in_use() - before);
    // Counting walks the whole heap, so it is kept to a hundredth of the time.
    next = now + 100 * (watch.seconds() - now);
  };
}

std::vector<KnownRoute> known_routes() {
  const std::string text = read_text(project_file("bench/best-known.csv"));
  CsvReader csv(text, "bench/best-known.csv", {"route", "score"});
  std::vector<KnownRoute> routes;
  while (csv.next_row()) {
    const std::string name(csv.text(csv.column("route")));
    for (const char* folder : {"scenarios/routes/", "../shared/reference/routes/"}) {
      const auto file = project_file(folder + name + ".toml");
      if (!std::filesystem::exists(file)) continue;
      routes.push_back({name, file, csv.number(csv.column("score"))});
      break;
    }
  }
  return routes;
}

std::optional<KnownRoute> known_route(const std::string& name) {
  for (const KnownRoute& route : known_routes()) {
    if (route.name == name) return route;
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> community_scenarios() {
  if (!std::filesystem::exists(project_file("../shared/public/maps"))) return {};
  std::vector<std::filesystem::path> files{
      std::filesystem::directory_iterator(project_file("bench/community")), {}};
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Course> recorded_courses() {
  const auto folder = project_file("../shared/reference/courses");
  if (!std::filesystem::exists(folder)) return {};
  std::vector<Course> courses;
  const std::string text = read_text(project_file("bench/records.csv"));
  for (CsvReader csv(text, "bench/records.csv", {"course", "record"}); csv.next_row();) {
    const std::string name(csv.text(csv.column("course")));
    courses.push_back({name, folder / (name + ".toml"), csv.number(csv.column("record"))});
  }
  return courses;
}

void register_once(const std::string& name, const std::function<void(benchmark::State&)>& measure) {
  const auto body = [measure](benchmark::State& state) {
    while (state.KeepRunning()) measure(state);
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

double baseline_rate(const goldsrc::Scenario& scenario, const std::vector<goldsrc::Command>& commands) {
  const Stopwatch watch;
  double frames = 0;
  while (watch.seconds() < 0.3) {
    goldsrc::SimState state = scenario.start_state();
    for (const auto& command : commands) goldsrc::step(*scenario.world, scenario.settings, state, command);
    benchmark::DoNotOptimize(state);
    frames += static_cast<double>(commands.size());
  }
  return frames / watch.seconds();
}

}  // namespace strafeopt::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    strafeopt::bench::register_steps();
    strafeopt::bench::register_searches();
    strafeopt::bench::register_routes();
    strafeopt::bench::register_courses();
    strafeopt::bench::register_course_rates();
    strafeopt::bench::register_many_cores();
    strafeopt::bench::register_heuristics();
    strafeopt::bench::register_memory();
    strafeopt::bench::register_environments();
    benchmark::RunSpecifiedBenchmarks();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
