#include "engine/goldsrc/solve.hpp"

#include <fmt/core.h>

#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "hltas/restyle/draft.hpp"
#include "hltas/splice/handed_back.hpp"
#include "hltas/splice/improve.hpp"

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

Solution search_and_write(const Scenario& scenario, const SolveOptions& options) {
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
  const Route route = run_solver(from.rest, options, [&](const Route& best) {
    if (options.on_script) options.on_script(plain_script(best));
  });
  Solution solution{plain_script(route), route.simulated_frames, route.stopped_early};
  solution.notes = route.notes;
  solution.explored = route.explored;
  if (options.style == Style::plain) return solution;

  const Draft styled = draft_route(from, route, options.style, styling_options(options));
  if (styled.stopped_early) solution.warnings.emplace_back("there was no time left for the style");
  solution.stopped_early = solution.stopped_early || styled.stopped_early;
  Restyling restyling = styled.summary();
  restyling.plain = standing_of(scenario, solution.script, kOwnScript);
  solution.restyling = restyling;
  solution.script = write(styled);
  solution.simulated_frames += styled.simulated_frames;
  return solution;
}

}  // namespace

Solution solve_scenario(const Scenario& scenario, const SolveOptions& options) {
  if (const auto& source = options.improve)
    return handed_back(scenario, *source, improve_script(scenario, *source, options));
  if (const auto& source = options.after)
    return handed_back(scenario, *source, search_and_write(scenario, options));
  return search_and_write(scenario, options);
}

}  // namespace strafeopt::goldsrc
