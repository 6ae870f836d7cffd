#pragma once

#include <filesystem>
#include <string>

#include "goldsrc/world/world.hpp"

namespace strafeopt::goldsrc {

// A commented scenario to start from. `map` is the path to write in it, and `world` is that map.
std::string scenario_template(const World& world, const std::filesystem::path& map);

}  // namespace strafeopt::goldsrc
