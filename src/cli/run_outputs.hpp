#pragma once

#include "cli/common.hpp"
#include "engine/input_file.hpp"
#include "report/page.hpp"

namespace strafeopt::cli {

// --as-recorded.
struct DemoArguments {
  bool as_recorded = false;

  void declare(Arguments& arguments);
  DemoReading reading() const { return as_recorded ? DemoReading::as_recorded : DemoReading::commands; }
};

// --plot and --report.
struct PictureOutputs {
  std::string plot;
  std::string report;

  void declare(Arguments& arguments);
  // Draws `runs`. The page's table is `comparison`. Its doors move for the runs whose `inputs` are given.
  void write(const Problem& problem, const std::vector<ComparedRun>& runs, const Comparison& comparison,
             std::vector<SourceScript> inputs = {}, const view::Findings& findings = {},
             const std::vector<PageSection>& sections = {}) const;
};

// The optional files that describe one run.
struct RunOutputs {
  std::string trace;
  std::string jumps;
  std::string demo;
  std::string bot;
  PictureOutputs pictures;

  void declare(Arguments& arguments);
  // Refuses those that the problem's model cannot give.
  void check(const Problem& problem) const;
  std::vector<OutputName> paths() const;
  // Renames each output that exists to a new file beside it, with this label. Returns the new names.
  std::vector<std::string> divert(std::string_view label);
  // `inputs` is the text of the script that was replayed, and `file` its name. The page sets the run beside
  // `others`.
  void write(const Problem& problem, std::string_view inputs, const std::string& file, const ComparedRun& run,
             Comparison others, const view::Findings& findings = {}) const;
};

}  // namespace strafeopt::cli
