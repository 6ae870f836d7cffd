#pragma once

#include "cli/common.hpp"
#include "report/comparison.hpp"

namespace strafeopt::cli {

// --plot and --report.
struct PictureOutputs {
  std::string plot;
  std::string report;

  void declare(Arguments& arguments);
  // Draws `runs`. The page's table is `comparison`. Its doors move for the runs whose `inputs` are given.
  void write(const Problem& problem, const std::vector<ComparedRun>& runs, const Comparison& comparison,
             std::vector<SourceScript> inputs = {}, const std::vector<Vec3>& explored = {}) const;
};

// The optional files that describe one run.
struct RunOutputs {
  std::string trace;
  PictureOutputs pictures;

  void declare(Arguments& arguments);
  std::vector<OutputName> paths() const {
    return {{trace, ".csv"}, {pictures.plot, ".svg"}, {pictures.report, ".html"}};
  }
  // Renames each output that exists to a new file beside it, with this label. Returns the new names.
  std::vector<std::string> divert(std::string_view label);
  // `inputs` is the text of the script that was replayed, and `file` its name. The page sets the run beside
  // `others`.
  void write(const Problem& problem, std::string_view inputs, const std::string& file, const ComparedRun& run,
             Comparison others, const std::vector<Vec3>& explored = {}) const;
};

}  // namespace strafeopt::cli
