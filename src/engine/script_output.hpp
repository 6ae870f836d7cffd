#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "engine/problem.hpp"

namespace strafeopt {

// Where a solve's script went.
struct WrittenScript {
  std::filesystem::path file;
  // Why that is not the file that was asked for; empty if it is.
  std::string diversion;
  // Where the better script went that a finished solve replaced.
  std::filesystem::path earlier;
};

// The file for a solve's script. It is written as the run improves, and no good run is lost by it.
class ScriptOutput {
 public:
  // With `must_be_new`, a number is added to the name if a file has it.
  ScriptOutput(const Problem& problem, std::filesystem::path file, bool must_be_new = false);

  // A script that arrives, and is the best so far. Writes are spaced out, so call `write_if_due` often.
  void keep(std::string script);
  void write_if_due();

  // `run` is the script's replay.
  WrittenScript finish(const std::string& script, const Run& run, bool was_stopped);

 private:
  void look_at_file();
  bool holds_better_than(const Run& run) const;
  void write_to_file(const std::string& script);
  void write_beside(const std::string& script);

  const Problem& problem_;
  std::filesystem::path file_;
  bool must_be_new_;
  // What the file last held, and what it held that this solve did not write.
  std::string seen_;
  std::string earlier_;
  std::optional<Run> earlier_run_;
  // For scripts that may not go in the file; empty until there is one.
  std::filesystem::path beside_;
  std::optional<std::string> unwritten_;
  std::chrono::steady_clock::time_point next_write_;
};

}  // namespace strafeopt
