#pragma once

#include "goldsrc/game/entities/level.hpp"

// A frame is quiet if no entity thinks in it and none meets a crate, so that pushers only age, glide and
// turn. With the player out of their way, any number of those cost about as much as one.
namespace strafeopt::goldsrc {

// With the rounding of each step.
inline Vec3f advanced(Vec3f value, const Vec3f& step, int count) {
  for (; count > 0; --count) value = {value.x + step.x, value.y + step.y, value.z + step.z};
  return value;
}

// A pusher's move in each.
inline Vec3f glide_of(const EntityState& pusher, double dt) {
  return pusher.is_pending() ? r(pusher.velocity * r(dt)) : Vec3f{};
}

// Whether some frames have done to a pusher that does not spin just what quiet ones would.
inline bool is_steady(const EntityState& before, const EntityState& after, double dt, int frames) {
  return after.velocity == before.velocity && after.due == before.due && after.angles == before.angles &&
         after.solidity == before.solidity && after.is_pending() == before.is_pending() && !before.is_eager &&
         after.origin == advanced(before.origin, glide_of(before, dt), frames);
}

// How many of the next frames are surely quiet, up to `most`. Each lasts `dt` seconds.
int quiet_frames(const World& world, const WorldState& state, double dt, int most);
// The same as the world's pass and the clock's tick for each, to the bit.
void pass_quiet_frames(const World& world, WorldState& state, double dt, int frames);

}  // namespace strafeopt::goldsrc
