#pragma once

#include <span>
#include <string>

#include "goldsrc/search/explore/footing.hpp"
#include "search/explore/model.hpp"

namespace strafeopt::goldsrc {

// A sentence for each of the furthest places, with any obstacle that a trace finds there. `reached` is the
// furthest first. A search that was stopped may have been about to pass it, so then only the place is named.
std::vector<std::string> describe_obstacles(const Scenario& scenario, const Footing& footing,
                                            std::span<const search::Descriptor> reached, bool was_stopped);

}  // namespace strafeopt::goldsrc
