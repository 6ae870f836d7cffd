#include "engine/compare.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"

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

}  // namespace

Comparison compare(const Problem& problem, const std::vector<std::string>& scripts,
                   const OptionsForRow& options_for) {
  std::vector<ComparedRun> replayed;
  replayed.reserve(scripts.size());
  for (const std::string& file : scripts) replayed.push_back({file, problem.replay(read_text(file), file)});

  Comparison comparison{.higher_is_better = problem.higher_is_better(), .bound = problem.bound()};
  const auto known = problem.solvers();
  for (const SolverRow& row : kSolverRows) {
    if (std::find(known.begin(), known.end(), row.solver) == known.end()) continue;
    SolveOptions options{.solver = row.solver, .search = options_for(row.name)};
    options.search.refine = row.refine;
    const Solution solution = problem.solve(options);
    comparison.rows.push_back({row.name, problem.replay(solution.script, row.name), solution.simulated_frames,
                               solution.stopped_early});
  }
  std::move(replayed.begin(), replayed.end(), std::back_inserter(comparison.rows));
  return comparison;
}

Comparison compare_with_baselines(const Problem& problem, const ComparedRun& run) {
  if (!problem.has_goal()) return {.rows = {run}};
  Comparison comparison{.higher_is_better = problem.higher_is_better(), .bound = problem.bound()};
  for (const std::string& solver : problem.solvers()) {
    if ((solver != "coast" && solver != "greedy") || (solver == run.name && run.simulated_frames)) continue;
    const Solution solution = problem.solve({.solver = solver});
    comparison.rows.push_back({solver, problem.replay(solution.script, solver), solution.simulated_frames});
  }
  comparison.rows.push_back(run);
  return comparison;
}

Picture picture_of(const Problem& problem, std::vector<ComparedRun> runs) {
  Picture picture{problem.input_files().front().stem().string(), std::move(runs)};
  const auto cost = [&](std::size_t index) {
    const auto& score = picture.runs[index].run.score;
    return !score ? std::numeric_limits<double>::infinity() : problem.higher_is_better() ? -*score : *score;
  };
  for (std::size_t i = 0; i < picture.runs.size(); ++i) {
    if (cost(i) <= cost(picture.best)) picture.best = i;
  }
  // The best run goes first, which is where the picture looks for its ground.
  std::vector<Vec3> route;
  for (std::size_t i = 0; i < picture.runs.size(); ++i) {
    const Run& run = picture.runs[(picture.best + i) % picture.runs.size()].run;
    for (const Sample& sample : run.samples) route.push_back(sample.position);
  }
  picture.scenery = problem.scenery(route);
  picture.scenery.ground.resize(picture.runs[picture.best].run.samples.size());
  return picture;
}

std::vector<std::string> comparison_warnings(const Comparison& comparison) {
  std::vector<std::string> warnings;
  for (const ComparedRun& row : comparison.rows) {
    const std::string prefix = one_line(row.name) + ": ";
    for (const std::string& warning : row.run.warnings) warnings.push_back(prefix + warning);
    if (row.stopped_early) warnings.push_back(prefix + "stopped early; this is the best found so far");
    if (comparison.gap_to_bound(row.run.score).value_or(0) < 0) {
      warnings.push_back(prefix + "this passes the bound, which holds only at the scenario's frame time");
    }
  }
  return warnings;
}

}  // namespace strafeopt
