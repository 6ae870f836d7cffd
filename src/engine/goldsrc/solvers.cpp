#include "engine/goldsrc/solvers.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/goldsrc/frame_search.hpp"
#include "engine/goldsrc/tricks.hpp"
#include "goldsrc/theory/bounds/bound.hpp"
#include "goldsrc/theory/policies/greedy.hpp"
#include "goldsrc/theory/policies/surfaces.hpp"
#include "goldsrc/theory/surf/plane_optimum.hpp"

namespace strafeopt::goldsrc {

std::vector<std::string> solver_names() {
  return {"beam", "greedy", "coast", "balance", "wallstrafe", "slide", "dp"};
}

Route baseline_route(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  const std::string& name = options.solver;
  const auto flown_by = [&](const Policy& pilot) {
    return run_policy(scenario, pilot, options.search.should_stop);
  };
  if (!scenario.goal.level.empty()) {
    // The baselines know only the first map, and head for its exit.
    Scenario first = scenario;
    first.goal.level.clear();
    first.start_world.tour.reset();
    return baseline_route(first, options, best);
  }
  if (name == "dp")
    return plane_optimum(scenario, plane_grid_cells(options.search.effort), options.search).route;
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

std::optional<double> score_bound(const Scenario& scenario) { return proved_bound(scenario); }

}  // namespace strafeopt::goldsrc
