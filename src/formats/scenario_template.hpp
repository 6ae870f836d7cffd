#pragma once

#include <filesystem>
#include <string>

#include "formats/value.hpp"

namespace strafeopt::goldsrc {

// A commented scenario to start from, for the map at `file`. `written` is the path to put in it. `overrides`
// may choose the rules. Throws InputError for a kz map whose game is in doubt.
std::string scenario_template(const std::filesystem::path& file, const std::filesystem::path& written,
                              const std::vector<std::string>& overrides = {});

// The scenario that a map alone stands for: a race of its kz timer, under the rules of its own game and from
// the game's own spawn. Throws InputError, saying what the map has instead, if it has no timer, and if its
// game is in doubt.
Value map_scenario(const std::filesystem::path& map, const std::vector<std::string>& overrides = {});

// The same, but a map with no timer only lacks the goal. Without `has_runs` the rules hardly matter, so doubt
// about them is no obstacle.
Value map_scenario_to_view(const std::filesystem::path& map, const std::vector<std::string>& overrides,
                           bool has_runs);

}  // namespace strafeopt::goldsrc
