#include "engine/goldsrc/solve.hpp"

#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {

std::vector<std::string> solver_names() { return {"coast"}; }

Solution solve_scenario(const Scenario& scenario, const SolveOptions& /*options*/) {
  const int frames = scenario.goal.objective ? scenario.goal.objective->frames : 10'000 / scenario.frame_ms;
  const std::vector<Command> commands(frames, {.msec = static_cast<std::uint8_t>(scenario.frame_ms)});
  return {format_trace(simulate(scenario.scene(), scenario.settings, scenario.start, commands)),
          commands.size()};
}

}  // namespace strafeopt::goldsrc
