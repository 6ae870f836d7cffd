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
