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
  // For a box that is wider than the player.
  std::int32_t large_head = kEmpty;
};

// Which leaves of the world's point hull can be seen from which.
struct Visibility {
  struct Leaf {
    std::int32_t contents = kEmpty;
    // Into `rows`; negative if it sees everything.
    std::int32_t row = -1;
  };

  // Of each of the point hulls' nodes. A negative `c` is leaf `-1 - c`.
  std::vector<std::array<std::int16_t, 2>> children;
  std::vector<Leaf> leaves;
  // A bit for each leaf from leaf 1 on. A 0 byte is followed by the number of 0 bytes that it stands for.
  std::string rows;
};

// The parts of a map that movement needs, checked so that every descent is in range and ends soon.
struct Bsp {
  std::string entities;
  // The point hulls' nodes, then the clip nodes.
  std::vector<Node> nodes;
  std::vector<BspModel> models;
  Visibility visibility;
};

// Throws InputError, naming `file`, for anything but a sound GoldSrc map.
Bsp parse_bsp(std::string_view bytes, const std::string& file);

}  // namespace strafeopt::goldsrc
