#pragma once

#include "report/comparison.hpp"

namespace strafeopt {

// Each of the user's runs beside the first of them or, if there is only one, beside the best search: a row
// for each jump, which the two share where they make it over the same stretch of the route.
std::string side_by_side_text(const Comparison& comparison);
Json side_by_side_json(const Comparison& comparison);

}  // namespace strafeopt
