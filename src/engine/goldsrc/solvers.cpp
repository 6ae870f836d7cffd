#include "engine/goldsrc/solvers.hpp"

#include "engine/goldsrc/search.hpp"

namespace strafeopt::goldsrc {

std::vector<std::string> solver_names() { return {"beam"}; }

Route run_solver(const Scenario& scenario, const SolveOptions& options) {
  return search_route(scenario, options.search, options.robust);
}

std::optional<double> score_bound(const Scenario& /*scenario*/) { return std::nullopt; }

}  // namespace strafeopt::goldsrc
