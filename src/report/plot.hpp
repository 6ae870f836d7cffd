#pragma once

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
};

// The view from above, the side view and speed against time, as SVG.
std::string plot_svg(const Picture& picture);

// A whole map under a coordinate grid, with its spawn points numbered from 1.
std::string map_svg(const std::string& title, const Scenery& scenery, const Box& bounds,
                    const std::vector<Vec3>& spawns);

}  // namespace strafeopt
