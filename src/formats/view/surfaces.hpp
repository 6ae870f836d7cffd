#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/world_view.hpp"

namespace strafeopt::goldsrc {

// The parts of a map that only a picture needs.
struct MapSurfaces {
  std::vector<view::Texture> textures;
  std::vector<view::TextureMapping> mappings;
  // The faces of each brush model. None for one whose faces are damaged.
  std::vector<std::vector<view::Face>> models;
  std::vector<std::string> warnings;
};

// Takes any bytes. Movement does not depend on these lumps, so what is damaged is left out with a warning.
MapSurfaces read_surfaces(std::string_view bytes);

// Gives texels to those textures that lack them and are in this .wad. Returns whether it was sound.
bool fill_from_wad(std::string_view bytes, std::vector<view::Texture>& textures);

}  // namespace strafeopt::goldsrc
