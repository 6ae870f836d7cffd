#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/common.hpp"

namespace strafeopt::cli {

std::vector<CommandEntry> all_commands() {
  return {
      {"solve", "Find the best inputs and write a script", "solve scenarios/surf-ramp.toml -o run.hltas",
       solve_command},
      {"replay", "Run a script, or a trace's inputs, and report the outcome",
       "replay scenarios/surf-ramp.toml run.hltas --trace run.csv", replay_command},
      {"verify", "Compare the simulator with a recording", "verify scenarios/surf-ramp.toml run.csv",
       verify_command},
      {"compare",
       "Set your runs side by side, jump by jump, or beside coasting, greedy, the search and the bound",
       "compare scenarios/surf-ramp.toml --effort quick", compare_command},
      {"batch", "Solve many scenarios, with sweeps, on one machine or many",
       "batch scenarios/routes --sweep game.sv_airaccelerate=10,100 --out results", batch_command},
      {"threshold", "Find the value of a key at which the goal stops being reached",
       "threshold scenarios/tricks/gap.toml --key world.box.1.min.0 --from 200 --to 400 --effort quick",
       threshold_command},
      {"angle", "Give the best strafing angle for one frame", "angle balance --speed 500 --slope 30",
       angle_command},
      {"map", "Show what a .bsp holds", "map scenarios/maps/cistern.bsp", map_command},
      {"view", "Write a page that shows a map and any runs in 3D, and builds a scenario from clicks",
       "view scenarios/maps/cistern.bsp -o cistern.html", view_command},
      {"review", "Tell a mapper whether a course can be finished, its hardest jumps and its shortcuts",
       "review scenarios/maps/hops.bsp --rules cs --effort quick --report review.html", review_command},
      {"audit", "Check a stance run against the speed caps", "audit scenarios/stance/flags.toml run.csv",
       audit_command},
      {"init", "Write a commented scenario for a map", "init scenarios/maps/bend.bsp -o bend.toml",
       init_command},
  };
}

}  // namespace strafeopt::cli

int main(int argc, char** argv) {
  try {
    return strafeopt::cli::run_command_line(argc, argv);
  } catch (const std::bad_alloc&) {
    strafeopt::cli::complain("error: out of memory\n  remedy: give a smaller --memory, or fewer --threads\n");
    return strafeopt::cli::kBadInput;
  } catch (const std::exception& error) {
    strafeopt::cli::complain(std::string("error: ") + error.what() + '\n');
    return strafeopt::cli::kBadInput;
  }
}
