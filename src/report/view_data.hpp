#pragma once

#include "core/world_view.hpp"
#include "report/plot.hpp"

namespace strafeopt {

// A page needs no more digits.
inline double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

// What the page's scripts read of the world and of the picture's runs. Bulky arrays are in base 64.
Json view_json(const view::World& world, const Picture& picture);

}  // namespace strafeopt
