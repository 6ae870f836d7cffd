#include "engine/topdown/problem.hpp"

#include "core/files.hpp"
#include "engine/common_solvers.hpp"
#include "engine/trace_check.hpp"
#include "formats/topdown.hpp"
#include "topdown/game.hpp"
#include "topdown/goal.hpp"
#include "topdown/model.hpp"

namespace strafeopt::topdown {
namespace {

class TopDownProblem final : public Problem {
 public:
  TopDownProblem(const Value& root, std::filesystem::path file)
      : file_(std::move(file)), scenario_(read_scenario(root)) {}

  std::vector<std::filesystem::path> input_files() const override { return {file_}; }
  std::vector<std::string> warnings() const override { return {}; }
  bool has_goal() const override { return scenario_.has_goal(); }
  bool higher_is_better() const override { return false; }
  std::string script_extension() const override { return ".csv"; }
  std::vector<std::string> solvers() const override { return generic_solver_names(); }

  Solution solve(const SolveOptions& options) const override {
    const TopDown model(scenario_);
    const auto arrives = [&](const auto& script) { return judge_run(scenario_, held_on(script)).reached; };
    const auto on_best = [&](const std::vector<Keys>& script) {
      if (options.on_script && arrives(script)) options.on_script(format_script(held_on(script)));
    };
    auto result = run_generic_solver(model, options, 0,
                                     {inherited_run(model, options.search, parse_script), arrives, on_best});
    if (result.finished && options.solver == "beam" && !arrives(result.controls)) {
      search_second_half(model, options, result);
    }
    if (result.finished) {
      result.controls = held_on(result.controls);
      result.controls.resize(judge_run(scenario_, result.controls).frames());
    }
    return {format_script(result.controls), result.simulated_frames, result.stopped_early};
  }

  Run replay(std::string_view inputs, const std::string& file) const override {
    return judge_run(scenario_, parse_script(inputs, file));
  }

  std::string trace(std::string_view inputs, const std::string& file) const override {
    const auto script = parse_script(inputs, file);
    return format_trace(scenario_, script, play(scenario_, script));
  }

  Verification verify(const std::filesystem::path& recording, bool each_frame) const override {
    if (each_frame) {
      throw InputError({"--each-frame"}, "a topdown trace does not hold the whole state",
                       "leave the option out");
    }
    // LÖVE has its own copy of Box2D, of an older version.
    constexpr double kPixels = 0.1;
    std::vector<TracedVector> vectors{{{"x", "y"}, kPixels},
                                      {{"vx", "vy"}, kPixels * kFramesPerSecond, false}};
    for (std::size_t crate = 1; crate <= scenario_.crate_count; ++crate) {
      const std::string name = "crate" + std::to_string(crate);
      vectors.push_back({{name + "_x", name + "_y"}, kPixels});
    }
    const std::string text = read_text(recording);
    return compare_traces(text, recording.string(), trace(text, recording.string()), vectors);
  }

  Scenery scenery(std::span<const Vec3> /*route*/) const override {
    Scenery scenery{.unit = "pixels", .y_down = true, .has_height = false, .goal_radius = kHalfTile};
    for (const Box& wall : scenario_.walls) scenery.patches.push_back({Patch::Kind::wall, box_outline(wall)});
    for (std::size_t i = 0; i < scenario_.crate_count; ++i) {
      const Vec3 centre = scenario_.start.crates[i].position;
      scenery.patches.push_back(
          {Patch::Kind::crate, box_outline(Box{centre, centre}.grown({kHalfTile, kHalfTile, 0}))});
    }
    scenery.goal = scenario_.reach;
    for (const Delivery& delivery : scenario_.deliveries) {
      if (scenery.goal) {
        scenery.waypoints.push_back(delivery.square);
      } else {
        scenery.goal = delivery.square;
      }
    }
    return scenery;
  }

 private:
  // The search's worlds differ a little from a fresh one, where a run may need a few more frames.
  static std::vector<Keys> held_on(std::vector<Keys> script) {
    constexpr std::size_t kSpareFrames = 3;
    if (!script.empty()) script.resize(script.size() + kSpareFrames, Keys{script.back()});
    return script;
  }

  // For a run that the fresh world does not follow: goes on from where that world really is, each time later.
  void search_second_half(const TopDown& model, SolveOptions options, search::Result<Keys>& result) const {
    options.search.effort = search::Effort::quick;
    options.search.on_progress = nullptr;
    for (std::size_t part = 2; part <= 8 && !result.stopped_early; part *= 2) {
      auto script = result.controls;
      script.resize(script.size() - script.size() / part);
      const auto rest = search::optimise(model.starting_from(play(scenario_, script).back()), options.search);
      result.simulated_frames += rest.simulated_frames;
      result.stopped_early = rest.stopped_early;
      if (!rest.finished) return;
      script.insert(script.end(), rest.controls.begin(), rest.controls.end());
      result.controls = script;
      if (judge_run(scenario_, held_on(script)).reached) return;
    }
  }

  std::filesystem::path file_;
  Scenario scenario_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(const Value& root, const std::filesystem::path& file) {
  return std::make_unique<TopDownProblem>(root, file);
}

}  // namespace strafeopt::topdown
