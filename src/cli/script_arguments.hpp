#pragma once

#include "cli/common.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {

// The arguments of `solve` that say what script to start from and what kind to write.
struct ScriptArguments {
  bool standalone = false;
  bool robust = false;
  std::string after;
  std::string improve;
  std::string range;
  std::string style = "explicit";
  std::string camera = "free";

  void declare(Arguments& arguments);
  // Refuses what does not go together, and reads the scripts.
  void fill(const Problem& problem, SolveOptions& options) const;
};

// What --improve gained and what a style cost. `run` is the replay of the solution.
void add_script_results(Json& json, const Solution& solution, const Run& run);
std::string script_results_text(const Solution& solution, const Run& run, Style style);

}  // namespace strafeopt::cli
