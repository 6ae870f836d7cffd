#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/verification.hpp"

namespace strafeopt {

// Columns of a trace that together give one position or velocity.
struct TracedVector {
  std::vector<std::string> columns;
  double tolerance = 0;
  bool is_position = true;
};

// Compares a recorded CSV trace with the one that the simulator wrote for the same inputs.
Verification compare_traces(std::string_view recorded, const std::string& file, std::string_view simulated,
                            const std::vector<TracedVector>& vectors);

}  // namespace strafeopt
