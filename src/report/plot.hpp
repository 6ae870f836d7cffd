#pragma once

#include <array>

#include "core/scenery.hpp"
#include "report/comparison.hpp"

namespace strafeopt {

// One run or several in their surroundings.
struct Picture {
  std::string title;
  std::vector<ComparedRun> runs;
  // The run that is drawn last and carries the marks. The scenery's ground is under this one.
  std::size_t best = 0;
  Scenery scenery;
  // For each run, its `seconds_behind` the best. It may be left empty.
  std::vector<std::vector<double>> gaps;
};

inline constexpr int kSpeedColours[] = {0x3b5bfd, 0xa835e0, 0xef3b83, 0xff7a2f, 0xf7c600};
// The speeds of the first and the last of those. A start from rest or one fall would leave a single colour
// for all the rest, so they leave out the run-up, and a twentieth of the frames at each end.
std::array<double, 2> coloured_speeds(const Run& run);

// The view from above, the side view, speed against time and any gaps along the route, as SVG.
std::string plot_svg(const Picture& picture);

// A whole map under a coordinate grid, with its spawn points numbered from 1.
std::string map_svg(const std::string& title, const Scenery& scenery, const Box& bounds,
                    const std::vector<Vec3>& spawns);

}  // namespace strafeopt
