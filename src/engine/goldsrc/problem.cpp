#include "engine/goldsrc/problem.hpp"

#include <fmt/core.h>

#include "core/escape.hpp"
#include "core/files.hpp"
#include "engine/goldsrc/builds.hpp"
#include "engine/goldsrc/footage.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/pipeline.hpp"
#include "engine/goldsrc/scenery.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "engine/goldsrc/verify.hpp"
#include "engine/goldsrc/world_view.hpp"
#include "formats/game_start.hpp"
#include "formats/scenario.hpp"
#include "formats/trace_csv.hpp"
#include "formats/trigger_boxes.hpp"
#include "goldsrc/analysis/breaches.hpp"
#include "goldsrc/analysis/outcome.hpp"
#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/search/routing/closest_approach.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc {
namespace {

std::string how_to_play(const Scenario& whole) {
  const Settings& settings = whole.settings;
  const Weapon weapon = whole.start.gear.in_hand;
  const bool is_cs = settings.rules().has_weapon_speed;
  const std::string arms = !is_cs                   ? ""
                           : weapon == Weapon::none ? ", unarmed"
                                                    : fmt::format(", with the {}", spec_of(weapon).name);
  return fmt::format(
      "in {} with Bunnymod XT: it loads {} and starts {}{}; {}", is_cs ? "Counter-Strike 1.6" : "Half-Life",
      hltas::console_name(whole.map),
      whole.opening.first_commands.starts_with("bxt_ch_set_pos") ? "where the scenario does"
                                                                 : "at the game's own spawn",
      arms, whole.opening.text.find("sv_cheats") == std::string::npos ? "no cheat" : "it sets sv_cheats 1");
}

// Where a header cannot make the start that was asked for.
std::vector<std::string> header_caveats(const Scenario& asked, const Scenario& whole) {
  if (asked.map.empty()) return {"the scenario has no map, so the standalone script loads none"};
  std::vector<std::string> warnings;
  if (const std::string name = hltas::console_name(asked.map); name != asked.map.stem().string()) {
    warnings.push_back(
        fmt::format("the game's console cannot take the name of {}, so copy it into the game as {}.bsp",
                    escape_name(asked.map.filename().string()), name));
  }
  const auto unsettable = [](const Player& start) {
    return std::tuple(start.ducking, start.base_velocity, start.punch_pitch, start.gravity_scale,
                      start.friction_scale, start.stamina);
  };
  if (unsettable(asked.start) != unsettable(whole.start)) {
    warnings.emplace_back(
        "the cheats set only position, velocity and health, so the script is solved without the rest of this "
        "start");
  }
  return warnings;
}

void refuse_tool_options(const SolveOptions& options) {
  const std::string option = options.solver != "beam"        ? "--solver " + options.solver
                             : options.improve               ? "--improve"
                             : options.style != Style::plain ? "--style or --camera"
                                                             : "";
  if (!option.empty())
    throw InputError({option}, "this does not keep to a person's limits",
                     "leave it out, or --human and the table [player]");
}

class HalfLifeProblem final : public Problem {
 public:
  HalfLifeProblem(const Value& root, std::filesystem::path file)
      : root_(root), file_(std::move(file)), scenario_(read_scenario(root)) {}

  std::vector<std::filesystem::path> input_files() const override {
    std::vector files{file_};
    if (!scenario_.map.empty()) files.push_back(scenario_.map);
    if (root_["start"]["log"]) files.push_back(root_["start"]["log"].path());
    std::ranges::move(trigger_files(root_), std::back_inserter(files));
    if (const Value from = root_["start"]["from"])
      files.push_back(in_any_case(scenario_.map.parent_path() / (read_map_name(from) + ".bsp")));
    if (const auto& itinerary = scenario_.goal.itinerary; !itinerary.empty()) {
      std::ranges::move(files_on_way(*scenario_.start_world.tour->folder, *scenario_.world->level, itinerary),
                        std::back_inserter(files));
    }
    return files;
  }

  std::vector<std::string> warnings() const override {
    if (const auto warning = moving_entity_warning(*scenario_.world)) return {*warning};
    if (!has_extension(file_, ".bsp") || !scenario_.opening.text.empty()) return {};
    const Value start = root_["start"][root_["start"]["spawn"] ? "spawn" : "position"];
    if (!start || start.location().file.starts_with("--set")) return {};
    return {fmt::format(
        "the map has no info_player_start where the game would put the player, so the run starts at {}; "
        "--standalone gets there by cheats",
        root_["start"]["spawn"] ? "spawn " + start.toml() : start.toml() + ", near the start button")};
  }

  bool has_goal() const override { return scenario_.goal.is_set(); }
  bool higher_is_better() const override {
    return scenario_.goal.objective && !scenario_.goal.objective->minimize;
  }
  std::string script_extension() const override { return ".hltas"; }
  std::vector<std::string> solvers() const override {
    return scenario_.player_limits ? std::vector<std::string>{"beam"} : solver_names();
  }
  Solution solve(const SolveOptions& options) const override {
    if (scenario_.player_limits) refuse_tool_options(options);
    if (const auto& source = options.improve ? options.improve : options.after)
      return solve_scenario(played_by(source->text, source->file), options);
    const Scenario scenario = options.standalone ? with_header(root_, scenario_) : scenario_;
    Solution solution = solve_scenario(scenario, options);
    if (!scenario.opening.text.empty()) solution.how_to_play = how_to_play(scenario);
    if (options.standalone || !scenario.opening.text.empty())
      std::ranges::move(header_caveats(scenario_, scenario), std::back_inserter(solution.warnings));
    return solution;
  }
  bool takes_script_options() const override { return true; }
  std::optional<double> bound() const override { return score_bound(scenario_); }

  Run replay(std::string_view inputs, const std::string& file) const override {
    const Scenario scenario = played_by(inputs, file);
    Playback playback = play_inputs(scenario, inputs, file);
    Run run = judge_run(scenario, playback.frames);
    // A spawn is a little above its floor.
    if (scenario_.opening.text.empty() && length(scenario.start.position - scenario_.start.position) > 2) {
      const Vec3f& place = scenario.start.position;
      playback.warnings.push_back(fmt::format(
          "{}: the script loads the map, so it starts at {:g} {:g} {:g}, and not where the scenario does",
          file, place.x, place.y, place.z));
    }
    if (auto breach = first_breach(scenario, std::span(playback.frames).first(run.frames())))
      playback.warnings.push_back(file + ": " + *breach);
    if (run.miss && run.splits.empty())
      run.miss = closest_by_the_way(scenario_, std::span(playback.frames).first(run.frames()), *run.miss);
    run.warnings.insert(run.warnings.begin(), playback.warnings.begin(), playback.warnings.end());
    return run;
  }

  std::vector<Standing> other_builds(std::string_view inputs, const std::string& file) const override {
    std::vector<Standing> standings;
    if (!has_goal()) return standings;
    for (Scenario& other : under_each_build(scenario_)) {
      if (other.settings.build == scenario_.settings.build) continue;
      // Each build plays the lead-in in its own way.
      other.opening = {};
      standings.push_back(standing_of(scenario_for(root_, other, inputs, file), inputs, file));
      standings.back().name = name_of(other.settings.build);
    }
    return standings;
  }

  std::string trace(std::string_view inputs, const std::string& file) const override {
    const Scenario scenario = played_by(inputs, file);
    return format_trace(*scenario.world, play_inputs(scenario, inputs, file).frames);
  }

  bool keeps_to_one_map() const override { return scenario_.goal.itinerary.size() <= 1; }

  std::string footage(Footage format, const SourceScript& inputs) const override {
    return footage_of(played_by(inputs.text, inputs.file), format, inputs);
  }

  Verification verify(const std::filesystem::path& recording, bool each_frame) const override {
    return verify_recording(under_each_build(scenario_), recording, each_frame);
  }

  Scenery scenery(std::span<const Vec3> route) const override { return route_scenery(scenario_, route); }
  std::optional<view::World> view(std::span<const SourceScript> inputs,
                                  const std::filesystem::path& folder) const override {
    return world_view(scenario_, root_, inputs, folder);
  }

 private:
  Scenario played_by(std::string_view inputs, const std::string& file) const {
    return scenario_for(root_, scenario_, inputs, file);
  }

  Value root_;
  std::filesystem::path file_;
  Scenario scenario_;
};

}  // namespace

std::unique_ptr<Problem> make_problem(const Value& root, const std::filesystem::path& file) {
  return std::make_unique<HalfLifeProblem>(root, file);
}

}  // namespace strafeopt::goldsrc
