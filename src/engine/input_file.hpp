#pragma once

#include <string>
#include <vector>

#include "engine/problem.hpp"

namespace strafeopt {

// A run that the user hands in.
struct InputFile {
  // A script or a trace with the bytes that it was saved with, a project's current script, or a demo's
  // commands.
  SourceScript saved;
  std::vector<std::string> warnings;
  // Where a demo has the player after each frame.
  std::vector<Vec3> recorded;

  // As `Problem::replay` takes it.
  std::string text() const;
  // The replay, with this file's warnings, and one more if it leaves a demo's own path.
  Run replay(const Problem& problem) const;
};

// Whether a demo stands for its commands alone, or for the run that it shows.
enum class DemoReading : std::uint8_t { commands, as_recorded };

InputFile read_input_file(const std::string& file, DemoReading reading = DemoReading::commands);

}  // namespace strafeopt
