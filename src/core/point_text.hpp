#pragma once

#include <fmt/core.h>

#include "core/vec3.hpp"

namespace strafeopt {

// A place as messages give it, in whole units.
inline std::string point_text(const Vec3& p) {
  return fmt::format("[{}, {}, {}]", std::llround(p.x), std::llround(p.y), std::llround(p.z));
}

}  // namespace strafeopt
