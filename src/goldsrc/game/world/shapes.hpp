#pragma once

#include <optional>
#include <span>
#include <vector>

#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// A convex region as the player sees it, before it is grown by the player's box.
struct Shape {
  struct Face {
    Vec3f normal;
    Vec3f point;
    // A bevel only matters once the shape has been grown.
    bool bevel = false;
  };

  std::vector<Face> faces;
  // Nothing for a shape without end.
  std::optional<Box> bounds;
};

Shape plane_shape(const Vec3& normal, const Vec3& point);
Shape box_shape(const Box& box);
// The convex hull of the points; nothing if they lie in one plane.
std::optional<Shape> hull_shape(std::span<const Vec3> points);

// What a shape does.
struct Material {
  enum class Kind : std::uint8_t { solid, water, ladder, push, conveyor, friction, gravity, teleport, hurt };

  Kind kind = Kind::solid;
  // A push's or conveyor's velocity, or where a teleport puts the player's feet.
  Vec3 vector;
  double scale = 1;
  int contents = kWater;
  bool once = false;
};

// Adds the shape as an entity of its own, after those already there.
void add_shape(World& world, const Shape& shape, const Material& material = {}, const Location& where = {});

}  // namespace strafeopt::goldsrc
