#pragma once

#include <filesystem>
#include <string_view>

#include "core/world_view.hpp"

namespace strafeopt::goldsrc {

// Fills in the textures that a map does not hold. It takes the .wad files that the map names from beside it,
// from the game's folder above it and from `valve` next to that; and then any other beside it.
void add_wad_textures(const std::filesystem::path& map, std::string_view map_bytes, view::World& world);

}  // namespace strafeopt::goldsrc
