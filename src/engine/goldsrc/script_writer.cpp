#include "engine/goldsrc/script_writer.hpp"

#include <fmt/core.h>

#include "core/file_kind.hpp"
#include "engine/goldsrc/builds.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "hltas/splice/bytes.hpp"
#include "hltas/text/header.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr const char* kOwnScript = "the script";

Resumption resume_after_author(const Scenario& scenario, const SourceScript& script) {
  Resumption from = resume_after(scenario, as_script(scenario, script.text, script.file), script.file);
  if (from.verdict == Verdict::running) {
    if (!from.game.lobby.has_spawned() || from.game.lobby.is_frozen()) {
      throw InputError({script.file}, "this script ends before the player is free to move",
                       "join with 'jointeam 2' and 'joinclass 1', and wait until the freeze time is over");
    }
    from.text += fmt::format("// strafeopt continues from frame {}.\n", from.game.frames);
    return from;
  }
  const std::string frame = fmt::format(" on frame {}", from.game.frames);
  if (from.verdict != Verdict::reached) {
    throw InputError({script.file}, "this script's run is lost" + frame,
                     "replay it to see why, and end it sooner");
  }
  if (scenario.goal.objective) {
    throw InputError({script.file}, "this script already uses all of the goal's frames",
                     "raise goal.frames, which counts from the start of the script");
  }
  throw InputError({script.file}, "this script already reaches the goal" + frame,
                   "use --improve to beat it, or move the goal further on");
}

// For a goal that names a map. A detour makes them more than its itinerary has.
std::vector<std::string> maps_entered(const Scenario& scenario, std::string_view script) {
  std::vector<std::string> maps;
  if (scenario.goal.level.empty()) return maps;
  for (const Frame& frame : play_inputs(scenario, script, kOwnScript).frames) {
    if (frame.events.has(kArrived)) maps.push_back(*frame.events.next_map);
  }
  return maps;
}

}  // namespace

ScriptWriter::ScriptWriter(const Scenario& scenario, std::span<const Disturbed> disturbances,
                           const SolveOptions& options)
    : scenario_(scenario),
      disturbances_(disturbances),
      options_(options),
      opening_(options.after ? Opening{} : hltas::open_script(scenario, options.standalone)),
      from_(options.after ? resume_after_author(scenario, *options.after)
                          : resume_after(scenario, opening_.text, kOwnScript)) {}

Checks ScriptWriter::checks() const {
  const auto scenarios = [this] {
    std::vector<Scenario> checks;
    for (const Disturbed& disturbed : disturbances_) {
      Resumption other = resume_after(disturbed.scenario, from_.text, kOwnScript);
      if (other.verdict == Verdict::running) checks.push_back(std::move(other.rest));
    }
    if (!options_.robust) return checks;
    const auto builds = under_each_build(from_.rest);
    checks.insert(checks.end(), builds.begin() + 1, builds.end());
    return checks;
  };
  return {scenarios, options_.robust, options_.search.threads};
}

RouteListener ScriptWriter::listener() const {
  if (!options_.on_script) return {};
  return [this](const Route& better) { options_.on_script(plain_script(better)); };
}

std::vector<std::vector<Command>> ScriptWriter::inherited_runs() const {
  std::vector<std::vector<Command>> runs;
  if (options_.search.checkpoint == nullptr) return runs;
  for (const std::string& script : options_.search.checkpoint->inherited(search::kBestScriptKey)) {
    const auto frames = play_inputs(scenario_, script, "the checkpoint's script").frames;
    std::vector<Command>& commands = runs.emplace_back();
    for (std::size_t index = from_.game.frames; index < frames.size(); ++index)
      commands.push_back(frames[index].command);
  }
  return runs;
}

std::string ScriptWriter::write(const Draft& draft) const {
  hltas::LineWriter writer(from_.game.client, from_.game.settings.speed_limit());
  writer.run_once(opening_.first_commands);
  if (options_.after) writer.run_once(from_.first_commands);
  if (options_.robust && scenario_.settings.build != Build::anniversary) writer.run_once("sv_rollangle 0");
  for (std::size_t i = 0; i < draft.frames.size(); ++i) draft.write_frame(i, writer);
  return from_.text + writer.finish();
}

std::string ScriptWriter::plain_script(const Route& route) const {
  return write(draft_route(from_, route, Style::plain, options_.search));
}

// A style may cost time, but not the goal, nor what --robust has secured.
std::optional<std::string> ScriptWriter::loss_by_style(const std::string& plain,
                                                       const std::string& styled) const {
  if (!standing_of(scenario_, plain, kOwnScript).reached) return std::nullopt;
  if (!standing_of(scenario_, styled, kOwnScript).reached) return "does not arrive";
  const auto passes = [&](const std::string& script) {
    return margins_of(disturbances_, script, kOwnScript, options_.search.threads).failed.empty() &&
           arrives_under_all(under_each_build(scenario_), script, kOwnScript);
  };
  if (options_.robust && !passes(styled) && passes(plain)) return "fails the checks of --robust";
  return std::nullopt;
}

Solution ScriptWriter::solution(const Route& route, Incumbent& best) const {
  Solution solution{plain_script(route), route.simulated_frames, route.stopped_early, route.warnings};
  solution.notes = route.notes;
  solution.explored = route.explored;
  if (const auto cost = best.passing_cost(); cost && *cost > best.least_cost()) {
    solution.margins = {.fastest = standing_of(scenario_, plain_script({best.fastest()}), kOwnScript),
                        .cost = *cost - best.least_cost()};
  }
  if (options_.style == Style::plain) return solution;
  const auto changes_in = [&](std::string_view text) { return maps_entered(scenario_, text).size(); };
  if (from_.rest.goal.itinerary.size() > 1 || changes_in(solution.script) > 1 + changes_in(from_.text)) {
    solution.warnings.emplace_back(
        "the script is explicit, since a style keeps to one map; solve map by map with --after");
    return solution;
  }

  const Draft styled = draft_route(from_, route, options_.style, styling_options(options_));
  if (styled.stopped_early) solution.warnings.emplace_back("there was no time left for the style");
  solution.stopped_early = solution.stopped_early || styled.stopped_early;
  solution.simulated_frames += styled.simulated_frames;
  std::string script = write(styled);
  if (const auto loss = loss_by_style(solution.script, script)) {
    solution.warnings.push_back("the script is explicit, since the one in the style " + *loss);
    return solution;
  }
  solution.restyling = styled.summary();
  solution.restyling->plain = standing_of(scenario_, solution.script, kOwnScript);
  solution.script = std::move(script);
  return solution;
}

SolveOptions with_saved_bytes(SolveOptions options, const SourceScript& source) {
  if (options.on_script && kind_of(source.text) == FileKind::script) {
    options.on_script = [&source, tell = options.on_script](const std::string& script) {
      tell(hltas::with_saved_bytes(script, source.text));
    };
  }
  return options;
}

Solution with_margins(const Scenario& scenario, std::span<const Disturbed> disturbances, Solution solution,
                      int threads) {
  if (!standing_of(scenario, solution.script, kOwnScript).reached) return solution;
  Scenario travelled = scenario;
  travelled.goal.itinerary = maps_entered(scenario, solution.script);
  const bool is_detour = travelled.goal.itinerary.size() > scenario.goal.itinerary.size();
  Margins margins =
      margins_of(is_detour ? disturbances_of(travelled) : disturbances, solution.script, kOwnScript, threads);
  if (solution.margins) {
    margins.fastest = solution.margins->fastest;
    margins.cost = solution.margins->cost;
  }
  solution.margins = std::move(margins);
  return solution;
}

}  // namespace strafeopt::goldsrc
