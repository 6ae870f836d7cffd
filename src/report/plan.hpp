#pragma once

#include "core/scenery.hpp"
#include "report/svg.hpp"

namespace strafeopt::svg {

// A view from above of at least this area, with one scale for both axes.
Panel plan_panel(const Scenery& scenery, const Box& area, double top, double tallest);

// The scenery's patches and boxes. Each kind that is in view is added to the legend.
std::string plan_scenery(const Scenery& scenery, const Panel& panel, Legend& legend);

// A word that can be read on any background.
std::string plan_label(const Vec3& pixel, std::string_view text);

}  // namespace strafeopt::svg
