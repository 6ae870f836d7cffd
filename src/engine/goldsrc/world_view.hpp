#pragma once

#include <span>

#include "core/world_view.hpp"
#include "engine/problem.hpp"
#include "formats/value.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The scenario's world in three dimensions, and what each of the inputs does in it. `root` is its file.
view::World world_view(const Scenario& scenario, const Value& root, std::span<const SourceScript> inputs,
                       const std::filesystem::path& folder);

}  // namespace strafeopt::goldsrc
