#pragma once

#include <optional>

#include "goldsrc/world/scene.hpp"

namespace strafeopt::goldsrc {

// The nearest place where the hull is clear of every solid, within 64 units along an axis or a diagonal.
std::optional<Vec3f> nearest_free_position(const Scene& scene, Hull hull, const Vec3f& stuck);

}  // namespace strafeopt::goldsrc
