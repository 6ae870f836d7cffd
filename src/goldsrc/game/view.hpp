#pragma once

#include <cstdint>

#include "core/vec3.hpp"
#include "goldsrc/game/rules/settings.hpp"

namespace strafeopt::goldsrc {

struct SinCos {
  float sin = 0;
  float cos = 1;
};

// The game's sine and cosine of an angle in degrees. All of the simulator's trigonometry goes through here.
SinCos game_sincos(Build build, double degrees);

// The same for an entity's angle.
SinCos entity_sincos(Build build, double degrees);
// The cosine of a command's yaw on Windows, not rounded.
double wide_cosine(std::uint16_t yaw);

// The view's for each of the 65,536 yaws that a command can hold.
const SinCos* yaw_table(Build build);

inline Vec3f forward_vector(const SinCos& pitch, const SinCos& yaw) {
  const double level = pitch.cos;
  return r(Vec3{level * yaw.cos, level * yaw.sin, -pitch.sin});
}

inline Vec3f right_vector(const SinCos& yaw) { return {yaw.sin, -yaw.cos, 0}; }

}  // namespace strafeopt::goldsrc
