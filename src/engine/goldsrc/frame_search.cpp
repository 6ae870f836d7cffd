#include "engine/goldsrc/frame_search.hpp"

#include <fmt/core.h>

#include "engine/common_solvers.hpp"
#include "engine/goldsrc/beam_request.hpp"
#include "engine/goldsrc/inherited_runs.hpp"
#include "goldsrc/search/explore/out_of_reach.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/optimise.hpp"

namespace strafeopt::goldsrc {
namespace {

static_assert(BranchingModel<HalfLife> && FollowingModel<HalfLife> && VersatileModel<HalfLife>);

Route route_of(const HalfLife& model, const search::Result<Control>& result) {
  return {model.commands(result.controls), result.simulated_frames, result.stopped_early};
}

// Beyond this, one of the distance field's guesses is likely to be wrong.
constexpr double kLongestStretchSeconds = 12;
constexpr double kTokenWork = 100'000;
constexpr double kScoutEffort = 0.1;

Route beam_route(const HalfLife& model, const search::Options& options, Incumbent& best) {
  Route route = route_of(model, search::optimise(model, options, request_for(model, best)));
  best.offer(route.commands);
  return route;
}

search::Request<Control> refining(std::size_t known_frames, search::Request<Control> request) {
  for (std::size_t index = 0; index < known_frames; ++index)
    request.known.push_back(Control::scripted(index));
  return request;
}

}  // namespace

Route refined_route(const Scenario& scenario, const search::Options& options, Incumbent& best) {
  const HalfLife model(scenario, best.fastest());
  return route_of(
      model, search::optimise(model, options, refining(best.fastest().size(), request_for(model, best))));
}

// A ramp may throw a surfer straight to the goal by a line so fine that a quick search misses it, and goes
// the long way or nowhere. So a surf that is far slower than the field expects is searched again at the
// normal effort.
Route stretch_route(const HalfLife& model, search::Options options, Incumbent& best) {
  Route route = beam_route(model, options, best);
  if (options.effort != search::Effort::quick || !options.refine || model.outlook_count() == 1 ||
      !model.pace().is_race)
    return route;
  const double misled = search::kMultiStartTuning.misled_ratio * model.pace().expected_frames;
  if (route.stopped_early || (best.has_run() && best.least_cost() <= misled)) return route;
  options.effort = search::Effort::normal;
  Route again = beam_route(model, options, best);
  again.simulated_frames += route.simulated_frames;
  if (again.stopped_early) again.commands = std::move(route.commands);
  return again;
}

std::optional<Route> route_below_goal(const Scenario& scenario, const search::Options& options) {
  const auto ceiling = scenario.goal.objective ? std::nullopt : ceiling_below_goal(scenario);
  if (!ceiling) return std::nullopt;
  const HalfLife model(scenario);
  search::WorkBudget work_budget(options, kTokenWork);
  Route route = route_of(model, search::greedy(model, work_budget, kTokenWork));
  route.notes = {
      fmt::format("the goal is too high: jumps from the floors in reach lift the player's centre to about "
                  "{:.0f}, and the goal begins at {:.0f}",
                  *ceiling, scenario.goal.reach->min.z)};
  return route;
}

std::optional<HalfLife> model_with_field(const Scenario& scenario) {
  if (scenario.goal.objective) return HalfLife(scenario);
  if (scenario.goal.entity || is_sealed_off(scenario)) return std::nullopt;
  HalfLife model(scenario);
  if (scenario.world->from_map &&
      model.pace().expected_frames * scenario.frame_ms > 1000 * kLongestStretchSeconds)
    return std::nullopt;
  return model;
}

Route scouted_route(const HalfLife& model, search::Options options) {
  options = {.effort = search::Effort::quick,
             .effort_scale = kScoutEffort * std::min(1.0, options.effort_scale),
             .refine = false,
             .threads = options.threads,
             .seed = options.seed,
             .memory_bytes = options.memory_bytes,
             .should_stop = options.should_stop};
  return optimised_route(model, 0, options);
}

Route optimised_route(const HalfLife& model, std::size_t known_frames, const search::Options& options,
                      const RouteListener& on_best) {
  search::Request<Control> request;
  if (on_best) request.on_best = [&](const auto& controls) { on_best({model.commands(controls)}); };
  return route_of(model, search::optimise(model, options, refining(known_frames, std::move(request))));
}

Route improve_route(const Scenario& scenario, std::span<const Command> known, const search::Options& options,
                    const RouteListener& on_best) {
  Incumbent best(scenario, on_best);
  for (const auto& run : inherited_beam_runs(scenario, options, known)) best.offer(run);
  const std::vector<Command> first =
      best.has_run() ? best.fastest() : std::vector(known.begin(), known.end());
  RouteListener offer;
  if (on_best) offer = [&](const Route& better) { best.offer(better.commands); };
  Route route = best.finish(optimised_route(HalfLife(scenario, first), first.size(), options, offer));
  if (!best.has_run()) route.commands.assign(known.begin(), known.end());
  return route;
}

Route greedy_route(const Scenario& scenario, const search::Options& options) {
  if (auto route = route_below_goal(scenario, options)) return *std::move(route);
  const HalfLife model(scenario);
  return route_of(model, run_greedy(model, options));
}

}  // namespace strafeopt::goldsrc
