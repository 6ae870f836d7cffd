#pragma once

#include <functional>

#include "engine/input_file.hpp"
#include "engine/problem.hpp"
#include "report/plot.hpp"

namespace strafeopt {

// Gives the options for the row of this name, just before its solver starts.
using OptionsForRow = std::function<search::Options(const std::string& row)>;

// Runs those of coast, greedy, beam, refined beam and dp that suit the problem, and replays the scripts.
// A script that cannot be read throws InputError before any search begins.
Comparison compare(const Problem& problem, const std::vector<std::string>& scripts,
                   const OptionsForRow& options_for, DemoReading reading = DemoReading::commands);
// The scripts alone, with no solver.
Comparison compare_saved(const Problem& problem, const std::vector<std::string>& scripts,
                         DemoReading reading);

// The bound and the solvers that need no search. A solver that `should_stop` cuts short gets no row, and nor
// does the one named `except`.
Comparison baselines(const Problem& problem, const std::function<bool()>& should_stop,
                     const std::string& except = {});

// Whether the problem's bound holds for these inputs, of which `run` is the replay: they use the scenario's
// frame time, and move the player just as their commands alone do under the scenario's settings.
bool is_bounded(const Problem& problem, std::string_view inputs, const std::string& file, const Run& run);

// The runs, of which there is at least one, with the scenery around them.
Picture picture_of(const Problem& problem, std::vector<ComparedRun> runs);

// The runs' own warnings, and what else a reader of the table should know.
std::vector<std::string> comparison_warnings(const Comparison& comparison);

}  // namespace strafeopt
