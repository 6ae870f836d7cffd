#pragma once

#include <string>
#include <vector>

#include "engine/problem.hpp"

namespace strafeopt {

// A run that the user hands in.
struct InputFile {
  // A script or a trace with the bytes that it was saved with, or a demo's commands as one of the two.
  SourceScript saved;
  std::vector<std::string> warnings;

  // As `Problem::replay` takes it.
  std::string text() const;
};

InputFile read_input_file(const std::string& file);

}  // namespace strafeopt
