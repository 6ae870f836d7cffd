#include "engine/stance/problem.hpp"

#include "core/files.hpp"
#include "engine/common_solvers.hpp"
#include "engine/trace_check.hpp"
#include "formats/stance.hpp"
#include "stance/model.hpp"
#include "stance/simulator.hpp"

namespace strafeopt::stance {
namespace {

void add_relief(const Scenario& scenario, Scenery& scenery) {
  constexpr double kTilesAlongSide = 48;
  const Vec3 size = scenario.terrain.area.max;
  const double side = std::max(size.x, size.y) / kTilesAlongSide;
  for (int row = 0; row * side < size.y; ++row) {
    for (int column = 0; column * side < size.x; ++column) {
      const Vec3 corner{column * side, row * side, 0};
      const Box tile{corner, scenario.terrain.area.nearest(corner + Vec3{side, side, 0})};
      const Footing ground = scenario.footing(tile.centre());
      scenery.patches.push_back({ground.steepness() > kSteepestClimb ? Patch::Kind::ramp : Patch::Kind::floor,
                                 box_outline(tile.moved({0, 0, ground.height}))});
    }
  }
}

class StanceProblem final : public Problem {
 public:
  StanceProblem(const Value& root, std::filesystem::path file)
      : file_(std::move(file)), scenario_(read_scenario(root)) {}

  std::vector<std::filesystem::path> input_files() const override { return {file_}; }
  std::vector<std::string> warnings() const override { return {}; }
  bool has_goal() const override { return scenario_.goal.is_set(); }
  bool higher_is_better() const override { return scenario_.goal.maximize_flags; }
  std::string script_extension() const override { return ".csv"; }
  std::vector<std::string> solvers() const override { return generic_solver_names(); }

  Solution solve(const SolveOptions& options) const override {
    const Input idle{static_cast<std::int16_t>(std::lround(scenario_.start.facing))};
    const OpenWorld model(scenario_);
    const auto on_best = [&](const std::vector<Input>& script) {
      if (options.on_script) options.on_script(format_script(script));
    };
    const auto result =
        run_generic_solver(model, options, idle,
                           {.known = inherited_run(model, options.search, parse_script), .on_best = on_best});
    return {format_script(result.controls), result.simulated_frames, result.stopped_early};
  }

  Run replay(std::string_view inputs, const std::string& file) const override {
    return judge_run(scenario_, parse_script(inputs, file));
  }

  std::string trace(std::string_view inputs, const std::string& file) const override {
    const auto script = parse_script(inputs, file);
    return format_trace(script, play(scenario_, script));
  }

  Verification verify(const std::filesystem::path& recording, bool each_frame) const override {
    if (each_frame) {
      throw InputError({"--each-frame"}, "a stance trace does not hold the whole state",
                       "leave the option out");
    }
    const std::string text = read_text(recording);
    return compare_traces(text, recording.string(), trace(text, recording.string()),
                          {{{"x", "y", "z"}}, {{"vx", "vy", "vz"}, 0, false}});
  }

  Scenery scenery(std::span<const Vec3> route) const override {
    const Terrain& terrain = scenario_.terrain;
    Scenery scenery{.unit = "metres", .goal_radius = 1};
    const auto add = [&](Patch::Kind kind, std::vector<Vec3> outline) {
      scenery.patches.push_back({kind, std::move(outline)});
    };
    add_relief(scenario_, scenery);
    for (const Zone& water : terrain.waters)
      add(Patch::Kind::water, box_outline(water.area.moved({0, 0, water.value})));
    for (const Zone& ledge : terrain.ledges)
      add(Patch::Kind::wall, box_outline(ledge.area.moved({0, 0, ledge.value})));
    for (const Vec3& listener : terrain.listeners) {
      add(Patch::Kind::earshot, circle_outline(listener, scenario_.rules.noise_radius));
    }
    if (terrain.mount) add(Patch::Kind::mount, circle_outline(*terrain.mount, scenario_.rules.mount_reach));
    if (const auto& goal = scenario_.goal.reach) {
      scenery.goal = goal->moved({0, 0, scenario_.footing(goal->centre()).height}).grown({0, 0, 1});
    }
    for (const Vec3& point : route) scenery.ground.emplace_back(scenario_.footing(point).height);
    return scenery;
  }

 private:
  std::filesystem::path file_;
  Scenario scenario_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(const Value& root, const std::filesystem::path& file) {
  return std::make_unique<StanceProblem>(root, file);
}

}  // namespace strafeopt::stance
