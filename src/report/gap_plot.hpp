#pragma once

#include "report/plot.hpp"

namespace strafeopt {

// A panel of each run's seconds behind the best, along the best's route. Empty if no other run has a gap.
std::string gap_plot(const Picture& picture, double top, double height);

}  // namespace strafeopt
