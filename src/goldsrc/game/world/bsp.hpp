#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.hpp"
#include "goldsrc/game/world/hull.hpp"

namespace strafeopt::goldsrc {

struct BspModel {
  Box bounds;
  std::array<std::int32_t, kHullCount> heads{};
};

// The parts of a map that movement needs, checked so that every descent is in range and ends soon.
struct Bsp {
  std::string entities;
  // The point hulls' nodes, then the clip nodes.
  std::vector<Node> nodes;
  std::vector<BspModel> models;
};

// Throws InputError, naming `file`, for anything but a sound GoldSrc map.
Bsp parse_bsp(std::string_view bytes, const std::string& file);

}  // namespace strafeopt::goldsrc
