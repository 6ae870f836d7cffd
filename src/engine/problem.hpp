#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/run.hpp"
#include "core/verification.hpp"
#include "search/options.hpp"

namespace strafeopt {

struct SolveOptions {
  // One of the problem's `solvers()`.
  std::string solver = "beam";
  search::Options search;
  // Whether the script loads the map and sets the start itself.
  bool standalone = false;
  // Whether the script must reach the goal under every build of the game.
  bool robust = false;
};

struct Solution {
  std::string script;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
};

// A scenario bound to its movement model: all that the commands know of either.
class Problem {
 public:
  virtual ~Problem() = default;

  // The scenario and the files that it names, which no output may replace.
  virtual std::vector<std::filesystem::path> input_files() const = 0;
  virtual std::vector<std::string> warnings() const = 0;
  virtual bool has_goal() const = 0;
  virtual bool higher_is_better() const = 0;
  // With its dot.
  virtual std::string script_extension() const = 0;

  virtual std::vector<std::string> solvers() const = 0;
  virtual Solution solve(const SolveOptions& options) const = 0;
  // A score that no run can beat, where one is proved.
  virtual std::optional<double> bound() const { return std::nullopt; }

  // `inputs` is the text of a script or trace; `file` is its name in errors.
  virtual Run replay(std::string_view inputs, const std::string& file) const = 0;
  // The same replay as a trace file.
  virtual std::string trace(std::string_view inputs, const std::string& file) const = 0;
  virtual Verification verify(const std::filesystem::path& recording, bool each_frame) const = 0;
};

// Throws InputError for a bad scenario. Overrides have the form KEY=VALUE.
std::unique_ptr<Problem> load_problem(const std::filesystem::path& scenario,
                                      const std::vector<std::string>& overrides = {});

}  // namespace strafeopt
