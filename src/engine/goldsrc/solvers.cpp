#include "engine/goldsrc/solvers.hpp"
#include "engine/goldsrc/campaign/route.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/common_solvers.hpp"
#include "engine/goldsrc/beam_request.hpp"
#include "engine/goldsrc/exploration.hpp"
#include "engine/goldsrc/inherited_runs.hpp"
#include "engine/goldsrc/search.hpp"
#include "engine/goldsrc/steadying.hpp"
#include "goldsrc/search/model/trick_model.hpp"
#include "goldsrc/theory/bounds/bound.hpp"
#include "goldsrc/theory/policies/greedy.hpp"
#include "goldsrc/theory/policies/surfaces.hpp"
#include "goldsrc/theory/surf/plane_optimum.hpp"

namespace strafeopt::goldsrc {
namespace {

// In the model's cost units: about a third of a second, which leaves the search free to choose its moment,
// and more than any run can gain.
constexpr double kMildUrge = 30;
constexpr double kStrongUrge = 3000;

bool is_about_tricks(const Goal& goal) {
  return goal.measures_jump() || (!goal.entity && (goal.required != 0 || wants_edgebug(goal)));
}

Route trick_route(const Scenario& scenario, const SolveOptions& options, double urge, Incumbent& best) {
  const TrickModel model(scenario, urge);
  const auto result = run_generic_solver(model, options, {}, request_for(model, best));
  return {model.commands(result.controls), result.simulated_frames, result.stopped_early};
}

Route search_tricks(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  Route first = trick_route(scenario, options, kMildUrge, best);
  const bool has_urge = scenario.goal.required != 0 || wants_edgebug(scenario.goal);
  if (!has_urge || first.stopped_early || best.offer(first.commands)) return first;
  Route second = trick_route(scenario, options, kStrongUrge, best);
  second.simulated_frames += first.simulated_frames;
  return second;
}

// Where the drop to the goal kills and a jumpbug is forbidden, only an edgebug is left. The search aims for
// those when fall damage is limited, as it is here by the player's health.
std::optional<Scenario> with_edgebug_wanted(Scenario scenario) {
  if (!scenario.goal.reach || is_about_tricks(scenario.goal)) return std::nullopt;
  const Player& start = scenario.start;
  const double drop = start.position.z - scenario.goal.reach->max.z;
  const double square =
      start.velocity.z * start.velocity.z + 2 * scenario.settings.gravity * start.gravity_scale * drop;
  scenario.goal.max_fall_damage = start.health;
  const bool kills = scenario.settings.rules().fall_damage(std::sqrt(std::max(0.0, square))) >= start.health;
  return kills && wants_edgebug(scenario.goal) ? std::optional(std::move(scenario)) : std::nullopt;
}

Route searched_route(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  if (is_about_tricks(scenario.goal)) return search_tricks(scenario, options, best);
  Route by_edgebug;
  if (const auto limited = with_edgebug_wanted(scenario)) {
    by_edgebug = search_tricks(*limited, options, best);
    if (best.offer(by_edgebug.commands) || by_edgebug.stopped_early) return by_edgebug;
  }
  Route route = search_route(scenario, options.search, best);
  route.simulated_frames += by_edgebug.simulated_frames;
  return route;
}

Route beam_solver_route(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  for (const auto& run : inherited_beam_runs(scenario, options.search)) best.offer(run);
  Route route = searched_route(scenario, options, best);
  best.offer(route.commands);
  steady_fastest_run(scenario, options.search, best, route);
  if (best.requires_checks()) explore_within_checks(scenario, options.search, best, route);
  return route;
}

Route route_by_name(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  const std::string& name = options.solver;
  const auto flown_by = [&](const Policy& pilot) {
    return run_policy(scenario, pilot, options.search.should_stop);
  };
  if (!scenario.goal.level.empty()) {
    if (name == "beam") return campaign_route(scenario, options.search, best);
    // The baselines know only the first map, and head for its exit.
    Scenario first = scenario;
    first.goal.level.clear();
    first.start_world.tour.reset();
    return route_by_name(first, options, best);
  }
  if (name == "dp")
    return plane_optimum(scenario, plane_grid_cells(options.search.effort), options.search).route;
  if (name == "beam") return beam_solver_route(scenario, options, best);
  if (name == "greedy" && scenario.goal.measures_jump()) return search_tricks(scenario, options, best);
  if (name == "greedy") {
    return scenario.goal.objective ? flown_by(greedy_command) : greedy_route(scenario, options.search);
  }
  if (name == "coast") return flown_by(coast_policy(scenario));
  if (name == "balance") return flown_by(balance_policy(scenario));
  if (name == "wallstrafe") return flown_by(wallstrafe_policy(scenario));
  if (name == "slide") return flown_by(slide_policy(scenario));
  throw InputError({"--solver " + name}, "there is no such solver", suggest(name, solver_names()));
}

}  // namespace

std::vector<std::string> solver_names() {
  return {"beam", "greedy", "coast", "balance", "wallstrafe", "slide", "dp"};
}

Route run_solver(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  return best.finish(route_by_name(scenario, options, best));
}

Route run_solver(const Scenario& scenario, const SolveOptions& options) {
  Incumbent best(scenario);
  return run_solver(scenario, options, best);
}

std::optional<double> score_bound(const Scenario& scenario) { return proved_bound(scenario); }

}  // namespace strafeopt::goldsrc
