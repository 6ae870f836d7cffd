#include "engine/goldsrc/solve.hpp"

#include "engine/goldsrc/solvers.hpp"
#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {

Solution solve_scenario(const Scenario& scenario, const SolveOptions& options) {
  const Route route = run_solver(scenario, options);
  return {format_trace(simulate(scenario.scene(), scenario.settings, scenario.start, route.commands)),
          route.simulated_frames, route.stopped_early};
}

}  // namespace strafeopt::goldsrc
