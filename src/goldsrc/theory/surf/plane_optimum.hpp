#pragma once

#include "core/error.hpp"
#include "goldsrc/task/route.hpp"
#include "goldsrc/task/scenario.hpp"
#include "search/options.hpp"

// The best run that keeps to one steep plane, by dynamic programming. There a state is little more than a
// velocity, so a grid can cover every one. The result is numerical, not proved.
namespace strafeopt::goldsrc {

// The scenario is not one that the method covers.
class NotOnPlane : public InputError {
 public:
  using InputError::InputError;
};

struct PlaneOptimum {
  // The grid's policy, flown in the exact simulator.
  Route route;
  // The objective as the grid has it, which interpolation blurs.
  double value = 0;
};

// The cells along each side of the grid.
int plane_grid_cells(search::Effort effort);

PlaneOptimum plane_optimum(const Scenario& scenario, int cells, const search::Options& options);

}  // namespace strafeopt::goldsrc
