#pragma once

#include <optional>

#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// The nearest place where the hull is clear of every solid, within 64 units along an axis or a diagonal.
std::optional<Vec3f> nearest_free_position(const Scene& scene, Hull hull, const Vec3f& stuck);

// A place where a player can stand clear of every solid, as near to `wanted` as a search of `bounds` finds.
std::optional<Vec3f> free_position_in(const Scene& scene, const Box& bounds, const Vec3f& wanted);

}  // namespace strafeopt::goldsrc
