#pragma once

#include <vector>

#include "core/run.hpp"

namespace strafeopt {

// For each sample, how many seconds later the run is there than the reference was at the same point of its
// route. Both go by their timers, and the gap is 0 until those start. Less the gap, the run's clock never
// falls. Empty where that has no meaning: if the goal is no race, or only one of them starts its timer.
std::vector<double> seconds_behind(const Run& run, const Run& reference);

// The route unrolled, from 0 where its timer starts: a hairpin does not double back on itself, and a teleport
// takes no distance.
std::vector<double> distances_along(const Run& run);

// The sample whose clock is nearest to this.
std::size_t sample_at_clock(const Run& run, double clock);

}  // namespace strafeopt
