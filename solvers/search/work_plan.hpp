#pragma once

#include "core/model.hpp"
#include "search/options.hpp"

namespace strafeopt::search {

struct WorkPlan {
  // In the units of WorkBudget.
  double work = 0;
  // How many wide beams, each with other settings, compete to be refined to the end.
  int starts = 1;
  // How many finishes the winner may get on top of the work, while each spell before still gained.
  int finishes = 1;
};

WorkPlan work_plan_for(const Options& options, const Pace& pace);

}  // namespace strafeopt::search
