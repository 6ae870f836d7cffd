#pragma once

#include <array>
#include <vector>

#include "core/run.hpp"

namespace strafeopt {

// A stretch of a route that another run leaves out.
struct Shortcut {
  // The samples at which the two part and meet again: the route's, and then the other run's.
  std::array<std::size_t, 2> skipped{};
  std::array<std::size_t, 2> taken{};
  // Less ground covered, and less time.
  double distance = 0;
  double seconds = 0;
};

// For each sample, whether the run later comes back to where it was before it, with no button pressed on the
// way, as after a fall.
std::vector<bool> loops_of(const Run& run);

// In the route's order. To skip a block on the same line, to leave out a loop or merely to be faster is no
// shortcut.
std::vector<Shortcut> shortcuts_of(const Run& run, const Run& route);

}  // namespace strafeopt
