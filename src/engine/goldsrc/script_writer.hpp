#pragma once

#include "engine/goldsrc/disturbances.hpp"
#include "engine/goldsrc/incumbent.hpp"
#include "engine/goldsrc/restyle/draft.hpp"

namespace strafeopt::goldsrc {

// Turns routes into whole scripts: after the lines that start the game, or after an author's own.
class ScriptWriter {
 public:
  // The arguments must outlive it.
  ScriptWriter(const Scenario& scenario, std::span<const Disturbed> disturbances,
               const SolveOptions& options);

  // What is left to do after those first lines, and the same in each game that the run should survive.
  const Scenario& rest() const { return from_.rest; }
  Checks checks() const;
  // Tells the options' listener of each route, as a script.
  RouteListener listener() const;
  // From the scripts that another version left in the checkpoint.
  std::vector<std::vector<Command>> inherited_runs() const;

  // In the style asked for, unless that would lose the goal.
  Solution solution(const Route& route, Incumbent& best) const;

 private:
  std::string write(const Draft& draft) const;
  std::string plain_script(const Route& route) const;
  std::optional<std::string> loss_by_style(const std::string& plain, const std::string& styled) const;

  const Scenario& scenario_;
  std::span<const Disturbed> disturbances_;
  const SolveOptions& options_;
  Opening opening_;
  Resumption from_;
};

// The options, with scripts told to their listener in the bytes that an author's own was saved in.
SolveOptions with_saved_bytes(SolveOptions options, const SourceScript& source);

// Replays the script under each disturbance, if it arrives.
Solution with_margins(const Scenario& scenario, std::span<const Disturbed> disturbances, Solution solution,
                      int threads);

}  // namespace strafeopt::goldsrc
