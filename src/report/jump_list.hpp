#pragma once

#include "report/summary.hpp"

namespace strafeopt {

// Empty in a model that has none.
const std::vector<Jump>& jumps_of(const Run& run);

// `index` counts from 0, and the row's `number` from 1.
Json jump_json(const Run& run, std::size_t index);
Json jumps_json(const Run& run);
std::string jumps_csv(const Run& run);
// A row of the summary, which counts each kind. Empty for a run without any.
std::string jumps_text(const Run& run);

// With one decimal, or a dash for nothing.
std::string figure_text(std::optional<double> value);

}  // namespace strafeopt
