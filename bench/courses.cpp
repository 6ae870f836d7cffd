// Whole courses: times against the records, how the cost grows with the length, and what a moving world
// costs.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/goldsrc/exploration.hpp"
#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr int kCourseSeeds = 5;

// In seconds, from a replay of the script.
std::optional<double> time_of(const Problem& problem, const std::string& script) {
  const Run run = problem.replay(script, "the script");
  if (!run.reached) return std::nullopt;
  return run.timer.value_or(run.samples.back().time);
}

void measure_course(benchmark::State& state, const std::filesystem::path& file, search::Effort effort,
                    double record, const std::vector<std::string>& overrides = {}) {
  const Stopwatch watch;
  const auto problem = load_problem(file, overrides);
  SolveOptions options{.search = {.effort = effort}};
  double peak = 0;
  watch_memory(options.search, peak);
  options.on_script = [&](const std::string& script) {
    const double seconds = watch.seconds();
    if (time_of(*problem, script).value_or(record) >= record) return;
    state.counters.try_emplace("record_beaten_s", seconds);
    state.counters.try_emplace("of_record_x", seconds / record);
  };
  const Solution solution = problem->solve(options);
  const auto time = time_of(*problem, solution.script);
  if (!time) return state.SkipWithError("the goal was not reached");
  state.SetLabel(fmt::format("{:.3f} s, {:+.1f}% on the record", *time, 100 * (*time / record - 1)));
  state.counters["peak_mb"] = peak / 1e6;
  if (solution.margins)
    state.counters["failed_checks"] = static_cast<double>(solution.margins->failed.size());
}

// Those in a folder have a start of their own.
std::filesystem::path input_of(const Course& course) {
  return course.name.find('/') == std::string::npos ? goldsrc::load_scenario(course.file).map : course.file;
}

void measure_seeds(benchmark::State& state, const std::filesystem::path& file, search::Effort effort) {
  const auto problem = load_problem(file);
  std::vector<double> times;
  for (std::uint64_t seed = 0; seed < kCourseSeeds; ++seed)
    times.push_back(time_of(*problem, problem->solve({.search = {.effort = effort, .seed = seed}}).script)
                        .value_or(INFINITY));
  const auto [least, most] = std::minmax_element(times.begin(), times.end());
  state.SetLabel(fmt::format("{:.2f} s; spread {:.1f}%", fmt::join(times, ", "), 100 * (*most / *least - 1)));
}

// Blocks in a winding row over a pit, under Counter-Strike's rules.
goldsrc::Scenario row_of_blocks(int count) {
  std::string boxes;
  Vec3 at;
  for (int block = 0; block <= count; ++block) {
    at = {block * 200.0, block % 4 * 40.0, 0};
    boxes += fmt::format("{{min=[{},{},-16],max=[{},{},0]}},", at.x - 40, at.y - 40, at.x + 40, at.y + 40);
  }
  return goldsrc::read_scenario(
      Value::parse_scenario(fmt::format("game.rules='cs'\nworld.box=[{}]\nstart.position=[0,0,36.03125]\n"
                                        "goal.reach={{min=[{},-100,0],max=[{},300,200]}}\ngoal.keep_out=[{{"
                                        "min=[-1e5,-1e5,-1e5],max=[1e5,1e5,-30]}}]",
                                        boxes, at.x, at.x + 100),
                            "blocks.toml"));
}

void measure_length(benchmark::State& state) {
  const auto cost_of = [&](int blocks) {
    const auto scenario = row_of_blocks(blocks);
    search::Options options{.effort = search::Effort::quick};
    double peak = 0;
    watch_memory(options, peak);
    const Stopwatch watch;
    const auto route = goldsrc::explore_route(scenario, options);
    const double seconds = watch.seconds();
    if (!goldsrc::arrival_score(scenario, route.commands)) state.SkipWithError("the goal was not reached");
    return std::array{static_cast<double>(route.commands.size()), seconds, peak};
  };
  const auto single = cost_of(35);
  const auto tenfold = cost_of(350);
  state.counters = {{"length_x", tenfold[0] / single[0]},
                    {"time_x", tenfold[1] / single[1]},
                    {"memory_x", tenfold[2] / single[2]},
                    {"peak_mb", tenfold[2] / 1e6}};
}

// The same run, played in the moving world as the search has it and as `replay` has it. Each frame is also
// played from the same state in the frozen world, where the run itself would soon go astray.
void measure_moving_world(benchmark::State& state, const std::filesystem::path& file) {
  using namespace goldsrc;
  const Scenario moving = load_scenario(file);
  const Scenario frozen = load_scenario(file, {"world.moving=false", "goal={maximize='speed',frames=1}"});
  const auto commands =
      explore_route(moving, {.effort = search::Effort::quick, .effort_scale = 0.25, .refine = false})
          .commands;
  const auto frames = simulate(*moving.world, moving.settings, moving.start_state(), commands);
  const auto seconds_in = [&](const Scenario& scenario, const WorldState& start) {
    const Stopwatch watch;
    SimState sim{scenario.start, start};
    for (const Frame& frame : frames) {
      step(*scenario.world, scenario.settings, sim, frame.command);
      sim.player = frame.player;
    }
    return watch.seconds();
  };
  std::array<double, 3> best{INFINITY, INFINITY, INFINITY};
  for (int turn = 0; turn < 20; ++turn) {
    best[0] = std::min(best[0], seconds_in(frozen, frozen.start_world));
    best[1] = std::min(best[1], seconds_in(moving, without_bystanders(*moving.world, moving.start_world)));
    best[2] = std::min(best[2], seconds_in(moving, moving.start_world));
  }
  state.counters = {{"frozen_ns", best[0] * 1e9 / static_cast<double>(frames.size())},
                    {"search_cost_x", best[1] / best[0]},
                    {"replay_cost_x", best[2] / best[0]}};
}

}  // namespace

void register_courses() {
  register_once("course-length", measure_length);
  const auto folder = project_file("../shared/reference/courses");
  if (!std::filesystem::exists(folder)) return;
  register_once("moving-world/bhop_platinum",
                [=](benchmark::State& state) { measure_moving_world(state, folder / "bhop_platinum.toml"); });
  for (const auto& effort : {std::pair<std::string, search::Effort>{"quick", search::Effort::quick},
                             {"normal", search::Effort::normal}}) {
    for (const Course& course : recorded_courses()) {
      register_once("course/" + effort.first + "/" + course.name, [=](benchmark::State& state) {
        measure_course(state, input_of(course), effort.second, course.record);
      });
      register_once("course-by-hand/" + effort.first + "/" + course.name, [=](benchmark::State& state) {
        measure_course(state, input_of(course), effort.second, course.record, {"player.human=true"});
      });
    }
    for (const std::string name : {"surf_egypt", "bhop_janne"}) {
      register_once("course-seeds/" + effort.first + "/" + name, [=](benchmark::State& state) {
        measure_seeds(state, folder / (name + ".toml"), effort.second);
      });
    }
  }
}

}  // namespace strafeopt::bench
