#include "engine/compare.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "goldsrc/theory/surf/plane_optimum.hpp"
#include "report/route_gap.hpp"

namespace strafeopt {
namespace {

struct SolverRow {
  const char* name;
  const char* solver;
  bool refine;
};

constexpr SolverRow kSolverRows[] = {{"coast", "coast", false},
                                     {"greedy", "greedy", false},
                                     {"beam", "beam", false},
                                     {"refined", "beam", true}};

bool has_frames_of(const Run& run, double seconds) {
  const auto is_off = [&](const Sample& before, const Sample& after) {
    return std::abs(after.time - before.time - seconds) > 1e-7;
  };
  return std::adjacent_find(run.samples.begin(), run.samples.end(), is_off) == run.samples.end();
}

ComparedRun solved_row(const Problem& problem, const SolverRow& row, const OptionsForRow& options_for) {
  SolveOptions options{.solver = row.solver, .search = options_for(row.name)};
  options.search.refine = row.refine;
  const Solution solution = problem.solve(options);
  return {row.name,
          problem.replay(solution.script, row.name),
          solution.simulated_frames,
          solution.stopped_early,
          true,
          solution.script};
}

// Nothing off a plane, or if it is cut short, which leaves it no run to show.
std::optional<ComparedRun> plane_row(const Problem& problem, const OptionsForRow& options_for) {
  const auto known = problem.solvers();
  if (std::find(known.begin(), known.end(), "dp") == known.end()) return std::nullopt;
  try {
    ComparedRun row = solved_row(problem, {"dp", "dp", false}, options_for);
    return row.stopped_early ? std::nullopt : std::optional(std::move(row));
  } catch (const goldsrc::NotOnPlane&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_bounded(const Problem& problem, std::string_view inputs, const std::string& file, const Run& run) {
  // Only such scripts can change the settings or the frame time.
  if (!problem.takes_script_options()) return true;
  // Stopped at once, a coast is one frame of the scenario's own.
  const Solution coast = problem.solve({.solver = "coast", .search = {.should_stop = [] { return true; }}});
  if (!has_frames_of(run, problem.replay(coast.script, "coast").samples.back().time)) return false;
  // A trace has the commands, and none of the script's console lines.
  try {
    const Run plain = problem.replay(problem.trace(inputs, file), "trace.csv");
    const auto is_same = [](const Sample& a, const Sample& b) {
      return a.position == b.position && a.velocity == b.velocity;
    };
    return std::equal(run.samples.begin(), run.samples.end(), plain.samples.begin(), plain.samples.end(),
                      is_same);
  } catch (const InputError&) {
    // It has more frames than a trace may, or none.
    return false;
  }
}

Comparison compare_saved(const Problem& problem, const std::vector<std::string>& scripts,
                         DemoReading reading) {
  Comparison comparison{.higher_is_better = problem.higher_is_better()};
  if (problem.has_goal()) comparison.bound = problem.bound();
  for (const std::string& file : scripts) {
    const InputFile input = read_input_file(file, reading);
    ComparedRun& row = comparison.rows.emplace_back(ComparedRun{escape_name(file), input.replay(problem)});
    row.inputs = input.text();
    row.is_bounded = !comparison.bound || is_bounded(problem, row.inputs, file, row.run);
  }
  return comparison;
}

Comparison compare(const Problem& problem, const std::vector<std::string>& scripts,
                   const OptionsForRow& options_for, DemoReading reading) {
  Comparison comparison = compare_saved(problem, scripts, reading);
  std::vector<ComparedRun> replayed = std::exchange(comparison.rows, {});

  // First, since the last search takes all the time that is left.
  const auto on_plane = plane_row(problem, options_for);
  const auto known = problem.solvers();
  for (const SolverRow& row : kSolverRows) {
    if (std::find(known.begin(), known.end(), row.solver) == known.end()) continue;
    comparison.rows.push_back(solved_row(problem, row, options_for));
  }
  if (on_plane) comparison.rows.push_back(*on_plane);
  std::move(replayed.begin(), replayed.end(), std::back_inserter(comparison.rows));
  return comparison;
}

Comparison baselines(const Problem& problem, const std::function<bool()>& should_stop,
                     const std::string& except) {
  if (!problem.has_goal()) return {};
  Comparison comparison{.higher_is_better = problem.higher_is_better(), .bound = problem.bound()};
  for (const std::string& solver : problem.solvers()) {
    if ((solver != "coast" && solver != "greedy") || solver == except) continue;
    if (should_stop && should_stop()) break;
    const Solution solution = problem.solve({.solver = solver, .search = {.should_stop = should_stop}});
    if (solution.stopped_early) continue;
    comparison.rows.push_back({solver, problem.replay(solution.script, solver), solution.simulated_frames});
  }
  return comparison;
}

Picture picture_of(const Problem& problem, std::vector<ComparedRun> runs) {
  Picture picture{escape_name(problem.input_files().front().stem().string()), std::move(runs)};
  for (std::size_t i = 0; i < picture.runs.size(); ++i) {
    if (!is_better_run(picture.runs[picture.best].run, picture.runs[i].run, problem.higher_is_better()))
      picture.best = i;
  }
  // The best run goes first, which is where the picture looks for its ground.
  std::vector<Vec3> route;
  for (std::size_t i = 0; i < picture.runs.size(); ++i) {
    const Run& run = picture.runs[(picture.best + i) % picture.runs.size()].run;
    for (const Sample& sample : run.samples) route.push_back(sample.position);
  }
  picture.scenery = problem.scenery(route);
  picture.scenery.ground.resize(picture.runs[picture.best].run.samples.size());
  for (const ComparedRun& row : picture.runs)
    picture.gaps.push_back(seconds_behind(row.run, picture.runs[picture.best].run));
  return picture;
}

std::vector<std::string> comparison_warnings(const Comparison& comparison) {
  std::vector<std::string> warnings;
  for (const ComparedRun& row : comparison.rows) {
    const std::string prefix = one_line(row.name) + ": ";
    for (const std::string& warning : row.run.warnings) warnings.push_back(prefix + warning);
    if (row.stopped_early) warnings.push_back(prefix + "stopped early; this is the best found so far");
    if (comparison.gap_to_bound(row.run.score).value_or(0) < 0) {
      warnings.push_back(prefix +
                         "this passes the bound, which holds only at the scenario's frame time and settings");
    } else if (comparison.bound && !row.is_bounded) {
      warnings.push_back(prefix + "the bound does not apply, since this has its own frame time or settings");
    }
  }
  return warnings;
}

}  // namespace strafeopt
