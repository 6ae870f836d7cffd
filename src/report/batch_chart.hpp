#pragma once

#include <span>

#include "report/batch_results.hpp"

namespace strafeopt {

// For each scenario and swept key, an SVG chart of score against that key: a dot for each job, and a line
// through the best seed of each solver and setting of the other keys. Without a sweep, the seed is the key.
std::string batch_charts(const BatchLayout& layout, std::span<const JobResult> results);

}  // namespace strafeopt
