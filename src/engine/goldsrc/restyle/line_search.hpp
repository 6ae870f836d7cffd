#pragma once

#include "hltas/play/game.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc::hltas {

struct FoundLines {
  // One for each frame: to the goal, or else to a little before the route was lost.
  std::vector<Bulk> lines;
  bool arrives = false;
  bool stopped_early = false;
  std::uint64_t simulated_frames = 0;
};

// Evolves a plan of auto-strafe lines for each span of a route in turn. Where one gives trouble, the changes
// reach back to the spans before it.
FoundLines find_lines(const Scenario& scenario, const Game& game, std::span<const Command> route,
                      const search::Options& options);

}  // namespace strafeopt::goldsrc::hltas
