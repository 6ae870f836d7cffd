#include "engine/goldsrc/search.hpp"

#include "goldsrc/model/model.hpp"
#include "search/optimise.hpp"

namespace strafeopt::goldsrc {
namespace {

static_assert(BranchingModel<HalfLife> && VersatileModel<HalfLife>);

Route route_of(const HalfLife& model, const search::Result<Control>& result) {
  return {model.commands(result.controls), result.simulated_frames, result.stopped_early};
}

bool arrives_under_every_build(const Scenario& scenario, const std::vector<Command>& commands) {
  return std::all_of(kBuilds.begin(), kBuilds.end(), [&](Build build) {
    Settings settings = scenario.settings;
    settings.build = build;
    Player player = scenario.start;
    Progress progress;
    for (const Command& command : commands) {
      const Verdict verdict =
          judge(scenario.goal, progress, player, step(scenario.scene(), settings, player, command));
      if (verdict != Verdict::running) return verdict == Verdict::reached;
    }
    return false;
  });
}

}  // namespace

Route search_route(const Scenario& scenario, const search::Options& options, bool robust) {
  const HalfLife model(scenario);
  search::Brief<Control> brief;
  if (robust) {
    brief.approves = [&](const auto& controls) {
      return arrives_under_every_build(scenario, model.commands(controls));
    };
  }
  return route_of(model, search::optimise(model, options, std::move(brief)));
}

Route improve_route(const Scenario& scenario, std::span<const Command> known,
                    const search::Options& options) {
  const HalfLife model(scenario, known);
  search::Brief<Control> brief;
  for (std::size_t index = 0; index < known.size(); ++index) brief.known.push_back(Control::scripted(index));
  const auto result = search::optimise(model, options, std::move(brief));
  Route route = route_of(model, result);
  if (!result.finished) route.commands.assign(known.begin(), known.end());
  return route;
}

Route greedy_route(const Scenario& scenario) {
  const HalfLife model(scenario);
  return route_of(model, search::greedy(model));
}

}  // namespace strafeopt::goldsrc
