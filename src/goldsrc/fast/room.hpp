#pragma once

#include <array>
#include <optional>

#include "goldsrc/world/scene.hpp"

namespace strafeopt::goldsrc {

// A convex region in which a player touches nothing: no solid, water, ladder or trigger. A trace between two
// of its points hits nothing, to the bit, because it meets no other leaves than those that were checked.
struct Room {
  static constexpr std::size_t kMaxWalls = 2;

  // Inside is where `dot(normal, p) >= distance`.
  struct Wall {
    Vec3f normal;
    float distance = -1;
  };

  Box box;
  std::array<Wall, kMaxWalls> walls;
  std::size_t wall_count = 0;
  // Whether anything lay within the box that was asked for.
  bool cramped = false;

  bool contains(const Vec3& p) const {
    const auto is_inside = [&](const Wall& wall) { return dot(wall.normal, p) >= wall.distance; };
    return box.contains(p) && is_inside(walls[0]) && is_inside(walls[1]);
  }

  // Shrinks the room, on the side where that loses least, until it is clear of the other box.
  void exclude(const Box& other, const Vec3& p);
};

// A room within `wanted` that lies on the same side of everything as `p`. Nothing if `p` touches something,
// or the surroundings are too intricate.
std::optional<Room> find_room(const Scene& scene, Hull hull, const Vec3& p, const Box& wanted);

}  // namespace strafeopt::goldsrc
