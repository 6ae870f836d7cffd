#pragma once

#include "cli/common.hpp"

namespace strafeopt::cli {

// The optional files that describe one run.
struct RunOutputs {
  std::string trace;

  void declare(Arguments& arguments);
  std::vector<std::string> paths() const { return {trace}; }
  // `inputs` is the text of the script that was replayed, and `file` its name.
  void write(const Problem& problem, std::string_view inputs, const std::string& file) const;
};

}  // namespace strafeopt::cli
