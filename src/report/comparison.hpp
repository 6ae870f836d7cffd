#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/run.hpp"
#include "report/summary.hpp"

namespace strafeopt {

struct ComparedRun {
  // "coast", "greedy", "beam", "refined", or a script's file name.
  std::string name;
  Run run;
  // Nothing for a user's script.
  std::optional<std::uint64_t> simulated_frames;
  bool stopped_early = false;
};

struct Comparison {
  bool higher_is_better = false;
  // The solvers, then the user's scripts.
  std::vector<ComparedRun> rows;
  std::optional<double> bound;

  // By how much a score is better than greedy's, as a share of greedy's.
  std::optional<double> gain_over_greedy(std::optional<double> score) const;
  // By how much the bound is better than a score, as a share of the score.
  std::optional<double> gap_to_bound(std::optional<double> score) const;
};

// The headings, then a row for each solver, the bound and each script.
std::vector<std::vector<std::string>> comparison_table(const Comparison& comparison);
std::string comparison_text(const Comparison& comparison);
Json comparison_json(const Comparison& comparison);

}  // namespace strafeopt
