#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/run.hpp"
#include "report/summary.hpp"
#include "report/text_table.hpp"

namespace strafeopt {

struct ComparedRun {
  // "coast", "greedy", "beam", "refined", or a script's file name.
  std::string name;
  Run run;
  // Nothing for a user's script.
  std::optional<std::uint64_t> simulated_frames;
  bool stopped_early = false;
  // False for a run under other settings or frame times than those that the bound is proved for.
  bool is_bounded = true;
  // The script or trace, for a picture that plays it again. It may be left empty.
  std::string inputs;
};

// The time to the goal, for a run whose score counts frames: all but the last, and a fraction of that; or
// what its timer shows. Nothing for any other score.
std::optional<double> race_seconds(const Run& run, bool higher_is_better);

// Of two runs that count frames, the one that takes fewer seconds; else the one with the better score.
bool is_better_run(const Run& a, const Run& b, bool higher_is_better);

struct Comparison {
  bool higher_is_better = false;
  // The solvers, then the user's scripts.
  std::vector<ComparedRun> rows;
  std::optional<double> bound;

  // By how much a score is better than greedy's, as a share of greedy's.
  std::optional<double> gain_over_greedy(std::optional<double> score) const;
  // By how much the bound is better than a score, as a share of the score.
  std::optional<double> gap_to_bound(std::optional<double> score) const;

  // The same for a row, whose frames may be of another length and to which the bound may not apply.
  std::optional<double> gain_of(const ComparedRun& row) const;
  std::optional<double> gap_of(const ComparedRun& row) const;
  // Whether the rows' scores count frames of different lengths.
  bool mixes_frame_times() const;
  // The best solver's row, or null if none arrives.
  const ComparedRun* best_search() const;
};

// The headings, then a row for each solver, the bound and each script. Where frame times differ, seconds
// are a further column. Without a solver, the columns about solvers are left out.
std::vector<TableRow> comparison_table(const Comparison& comparison);
std::string comparison_text(const Comparison& comparison);
Json comparison_json(const Comparison& comparison);

}  // namespace strafeopt
