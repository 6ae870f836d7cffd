#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/box.hpp"

namespace strafeopt::test {

// Compiles a small .bsp whose models are boxes.
class BspBuilder {
 public:
  // The world is this one solid box.
  explicit BspBuilder(const Box& world);

  // `keys` is the inside of the entity's block, as in R"("classname" "func_wall")".
  BspBuilder& entity(const std::string& keys);
  BspBuilder& brush(const Box& box, const std::string& keys);

  std::string bytes(bool blue_shift = false) const;

 private:
  void add_model(const Box& box);
  std::int32_t add_hull(const Box& box, bool is_point_hull);

  std::array<std::string, 15> lumps_;
};

}  // namespace strafeopt::test
