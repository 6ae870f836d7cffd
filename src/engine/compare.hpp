#pragma once

#include <functional>

#include "engine/problem.hpp"
#include "report/plot.hpp"

namespace strafeopt {

// Gives the options for the row of this name, just before its solver starts.
using OptionsForRow = std::function<search::Options(const std::string& row)>;

// Runs those of coast, greedy, beam and refined beam that the problem's model has, and replays the scripts.
// A script that cannot be read throws InputError before any search begins.
Comparison compare(const Problem& problem, const std::vector<std::string>& scripts,
                   const OptionsForRow& options_for);

// A run beside the bound and the solvers that need no search.
Comparison compare_with_baselines(const Problem& problem, const ComparedRun& run);

// The runs, of which there is at least one, with the scenery around them.
Picture picture_of(const Problem& problem, std::vector<ComparedRun> runs);

// The runs' own warnings, and what else a reader of the table should know.
std::vector<std::string> comparison_warnings(const Comparison& comparison);

}  // namespace strafeopt
