#pragma once

#include "core/vec3.hpp"

namespace strafeopt::frame {

struct Slide {
  Vec3 displacement;
  Vec3 velocity;
};

// Where `frames` frames without input lead, one or more, on an endless plane with the unit `normal`. The
// player starts on the plane and not moving away from it.
inline Slide pure_slide(const Vec3& velocity, const Vec3& normal, double gravity, double tau, int frames) {
  const auto in_plane = [&](const Vec3& v) { return v - normal * dot(v, normal); };
  const Vec3 fall{0, 0, -gravity * tau};
  const Vec3 start = in_plane(velocity);
  const Vec3 pull = in_plane(fall);
  // Half of a frame's gravity comes after its collision, and so is not yet turned along the plane.
  return {(start + pull * (frames / 2.0)) * (frames * tau), start + pull * (frames - 0.5) + fall * 0.5};
}

}  // namespace strafeopt::frame
