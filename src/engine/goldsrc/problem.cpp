#include "engine/goldsrc/problem.hpp"

#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/solve.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "engine/goldsrc/verify.hpp"
#include "formats/scenario.hpp"
#include "formats/trace_csv.hpp"
#include "goldsrc/outcome.hpp"

namespace strafeopt::goldsrc {
namespace {

class HalfLifeProblem final : public Problem {
 public:
  HalfLifeProblem(const Value& root, std::filesystem::path file)
      : file_(std::move(file)), scenario_(read_scenario(root)) {}

  std::vector<std::filesystem::path> input_files() const override {
    if (scenario_.map.empty()) return {file_};
    return {file_, scenario_.map};
  }

  std::vector<std::string> warnings() const override {
    if (const auto warning = moving_entity_warning(*scenario_.world)) return {*warning};
    return {};
  }

  bool has_goal() const override { return scenario_.goal.is_set(); }
  bool higher_is_better() const override {
    return scenario_.goal.objective && !scenario_.goal.objective->minimize;
  }
  std::string script_extension() const override { return ".hltas"; }
  std::vector<std::string> solvers() const override { return solver_names(); }
  Solution solve(const SolveOptions& options) const override { return solve_scenario(scenario_, options); }
  std::optional<double> bound() const override { return score_bound(scenario_); }

  Run replay(std::string_view inputs, const std::string& file) const override {
    Playback playback = play_inputs(scenario_, inputs, file);
    Run run = judge_run(scenario_, playback.frames);
    run.warnings.insert(run.warnings.begin(), playback.warnings.begin(), playback.warnings.end());
    return run;
  }

  std::string trace(std::string_view inputs, const std::string& file) const override {
    return format_trace(play_inputs(scenario_, inputs, file).frames);
  }

  Verification verify(const std::filesystem::path& recording, bool each_frame) const override {
    return verify_recording(scenario_, recording, each_frame);
  }

 private:
  std::filesystem::path file_;
  Scenario scenario_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(const Value& root, const std::filesystem::path& file) {
  return std::make_unique<HalfLifeProblem>(root, file);
}

}  // namespace strafeopt::goldsrc
