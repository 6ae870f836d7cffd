#pragma once

#include "goldsrc/game/entities/level.hpp"

namespace strafeopt::goldsrc {

// A crate that is to be pushed until it meets a box, seen from above: into a trigger, or under a ledge.
struct Haul {
  Slot crate = kNobody;
  Box to;

  // To where the player can jump from its top to a ledge above this point.
  static Haul as_step(Slot crate, const Vec3& foot) { return {crate, Box{foot, foot}.grown({32, 32, 0})}; }

  // Zero once it is there.
  Vec3 way_left(const Level& level, const WorldState& world) const;
  float seconds_left(const Level& level, const WorldState& world) const;
};

// Nothing further off is worth pushing.
inline constexpr double kLongestHaul = 1024;

Box box_of_crate(const Level& level, const WorldState& world, Slot crate);
// The axis along which most of a way lies, with its sign.
Vec3 main_axis(const Vec3& way);
// Where the feet stand to push a crate along an axis.
Vec3 pushing_spot(const Box& crate, const Vec3& axis);

}  // namespace strafeopt::goldsrc
