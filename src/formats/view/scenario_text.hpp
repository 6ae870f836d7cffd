#pragma once

#include "core/world_view.hpp"
#include "formats/value.hpp"

namespace strafeopt::goldsrc {

// A scenario that `read_scenario` has accepted, written out again with its overrides. Paths become absolute,
// so that the text can be saved anywhere. The goal's boxes are left out.
view::ScenarioText scenario_text(const Value& root, const std::filesystem::path& folder);

}  // namespace strafeopt::goldsrc
