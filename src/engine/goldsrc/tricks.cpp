#include "engine/goldsrc/tricks.hpp"

#include "engine/common_solvers.hpp"
#include "engine/goldsrc/beam_request.hpp"
#include "goldsrc/search/model/trick_model.hpp"

namespace strafeopt::goldsrc {
namespace {

// In the model's cost units: about a third of a second, which leaves the search free to choose its moment,
// and more than any run can gain.
constexpr double kMildUrge = 30;
constexpr double kStrongUrge = 3000;

Route trick_route(const Scenario& scenario, const SolveOptions& options, double urge, Incumbent& best) {
  const TrickModel model(scenario, urge);
  const auto result = run_generic_solver(model, options, {}, request_for(model, best));
  return {model.commands(result.controls), result.simulated_frames, result.stopped_early};
}

}  // namespace

bool is_about_tricks(const Goal& goal) {
  return goal.measures_jump() || (!goal.entity && (goal.required != 0 || wants_edgebug(goal)));
}

Route search_tricks(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  Route first = trick_route(scenario, options, kMildUrge, best);
  const bool has_urge = scenario.goal.required != 0 || wants_edgebug(scenario.goal);
  if (!has_urge || first.stopped_early || best.offer(first.commands)) return first;
  Route second = trick_route(scenario, options, kStrongUrge, best);
  second.simulated_frames += first.simulated_frames;
  return second;
}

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

}  // namespace strafeopt::goldsrc
