#pragma once

#include "goldsrc/search/wiring/nav_graph.hpp"
#include "goldsrc/search/wiring/rules.hpp"

namespace strafeopt::goldsrc {

// What meeting a need costs: with a fact, if there is one that helps, and without.
struct Price {
  float without = 0;
  int fact = -1;
  float with = 0;
};

// By Need::index, for columns so far apart.
std::vector<Price> prices_in(const Level& level, const Props& props, const SimState& state, double spacing);

}  // namespace strafeopt::goldsrc
