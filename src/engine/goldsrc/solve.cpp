#include "engine/goldsrc/solve.hpp"

#include <fmt/core.h>

#include "core/file_kind.hpp"
#include "engine/goldsrc/builds.hpp"
#include "engine/goldsrc/disturbances.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/restyle/draft.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "engine/goldsrc/splice/handed_back.hpp"
#include "engine/goldsrc/splice/improve.hpp"
#include "hltas/splice/bytes.hpp"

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

// What is left to do after the lines already written, in each game that the run should survive.
Checks checks_after(const Resumption& from, std::span<const Disturbed> disturbances, bool robust) {
  const auto scenarios = [&from, disturbances, robust] {
    std::vector<Scenario> checks;
    for (const Disturbed& disturbed : disturbances) {
      Resumption other = resume_after(disturbed.scenario, from.text, kOwnScript);
      if (other.verdict == Verdict::running) checks.push_back(std::move(other.rest));
    }
    if (!robust) return checks;
    const auto builds = under_each_build(from.rest);
    checks.insert(checks.end(), builds.begin() + 1, builds.end());
    return checks;
  };
  return {scenarios, robust};
}

void offer_inherited_script(const Scenario& scenario, const Resumption& from, const SolveOptions& options,
                            Incumbent& best) {
  if (options.search.checkpoint == nullptr) return;
  for (const std::string& script : options.search.checkpoint->inherited(search::kBestScriptKey)) {
    const auto frames = play_inputs(scenario, script, "the checkpoint's script").frames;
    std::vector<Command> commands;
    for (std::size_t index = from.game.frames; index < frames.size(); ++index)
      commands.push_back(frames[index].command);
    best.offer(commands);
  }
}

// A style may cost time, but not the goal, nor what --robust has secured.
std::optional<std::string> loss_by_style(const Scenario& scenario, std::span<const Disturbed> disturbances,
                                         const std::string& plain, const std::string& styled, bool robust) {
  if (!standing_of(scenario, plain, kOwnScript).reached) return std::nullopt;
  if (!standing_of(scenario, styled, kOwnScript).reached) return "does not arrive";
  const auto passes = [&](const std::string& script) {
    return margins_of(disturbances, script, kOwnScript).failed.empty() &&
           arrives_under_all(under_each_build(scenario), script, kOwnScript);
  };
  if (robust && !passes(styled) && passes(plain)) return "fails the checks of --robust";
  return std::nullopt;
}

Solution search_and_write(const Scenario& scenario, std::span<const Disturbed> disturbances,
                          const SolveOptions& options) {
  const auto opening = options.after ? Opening{} : hltas::open_script(scenario, options.standalone);
  const Resumption from = options.after ? resume_after_author(scenario, *options.after)
                                        : resume_after(scenario, opening.text, kOwnScript);
  const auto write = [&](const Draft& draft) {
    hltas::LineWriter writer(from.game.client, from.game.settings.speed_limit());
    writer.run_once(opening.first_commands);
    if (options.after) writer.run_once(from.first_commands);
    if (options.robust && scenario.settings.build != Build::anniversary) writer.run_once("sv_rollangle 0");
    for (std::size_t i = 0; i < draft.frames.size(); ++i) draft.write_frame(i, writer);
    return from.text + writer.finish();
  };

  const auto plain_script = [&](const Route& route) {
    return write(draft_route(from, route, Style::plain, options.search));
  };
  RouteListener on_best;
  if (options.on_script) on_best = [&](const Route& better) { options.on_script(plain_script(better)); };
  Incumbent best(from.rest, on_best, checks_after(from, disturbances, options.robust));
  offer_inherited_script(scenario, from, options, best);
  const Route route = run_solver(from.rest, options, best);
  Solution solution{plain_script(route), route.simulated_frames, route.stopped_early, route.warnings};
  solution.notes = route.notes;
  solution.explored = route.explored;
  if (const auto cost = best.passing_cost(); cost && *cost > best.least_cost()) {
    solution.margins = {.fastest = standing_of(scenario, plain_script({best.fastest()}), kOwnScript),
                        .cost = *cost - best.least_cost()};
  }
  if (options.style == Style::plain) return solution;
  if (from.rest.goal.itinerary.size() > 1) {
    solution.warnings.emplace_back(
        "the script is explicit, since a style keeps to one map; solve map by map with --after");
    return solution;
  }

  const Draft styled = draft_route(from, route, options.style, styling_options(options));
  if (styled.stopped_early) solution.warnings.emplace_back("there was no time left for the style");
  solution.stopped_early = solution.stopped_early || styled.stopped_early;
  solution.simulated_frames += styled.simulated_frames;
  std::string script = write(styled);
  if (const auto loss = loss_by_style(scenario, disturbances, solution.script, script, options.robust)) {
    solution.warnings.push_back("the script is explicit, since the one in the style " + *loss);
    return solution;
  }
  solution.restyling = styled.summary();
  solution.restyling->plain = standing_of(scenario, solution.script, kOwnScript);
  solution.script = std::move(script);
  return solution;
}

Solution solve_from_source(const Scenario& scenario, std::span<const Disturbed> disturbances,
                           const SourceScript& source, SolveOptions options) {
  if (options.on_script && kind_of(source.text) == FileKind::script) {
    options.on_script = [&source, tell = options.on_script](const std::string& script) {
      tell(hltas::with_saved_bytes(script, source.text));
    };
  }
  return handed_back(scenario, source,
                     options.improve ? improve_script(scenario, source, options)
                                     : search_and_write(scenario, disturbances, options));
}

}  // namespace

Solution solve_scenario(const Scenario& scenario, const SolveOptions& options) {
  if (options.improve && !scenario.goal.level.empty()) {
    throw InputError({options.improve->file}, "--improve keeps to one map, and this goal is another",
                     "name the level change as goal.touch, or end the script sooner and go on with --after");
  }
  const std::vector<Disturbed> disturbances = disturbances_of(scenario);
  const auto& source = options.improve ? options.improve : options.after;
  Solution solution = source ? solve_from_source(scenario, disturbances, *source, options)
                             : search_and_write(scenario, disturbances, options);
  if (!standing_of(scenario, solution.script, kOwnScript).reached) return solution;
  Margins margins = margins_of(disturbances, solution.script, kOwnScript);
  if (solution.margins) {
    margins.fastest = solution.margins->fastest;
    margins.cost = solution.margins->cost;
  }
  solution.margins = std::move(margins);
  return solution;
}

}  // namespace strafeopt::goldsrc
