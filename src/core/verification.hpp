#pragma once

#include <optional>
#include <string>

namespace strafeopt {

struct Difference {
  int frame = 0;
  std::string field;
  double recorded = 0;
  double simulated = 0;
};

// How a recording compares with the simulator.
struct Verification {
  int frames = 0;
  int exact_frames = 0;
  std::optional<Difference> first_difference;
  double max_position_error = 0;
};

}  // namespace strafeopt
