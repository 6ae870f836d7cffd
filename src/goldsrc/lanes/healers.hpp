#pragma once

#include "goldsrc/game/entities/world_forecast.hpp"
#include "goldsrc/lanes/free_region.hpp"

// Many climbing maps lie wholly inside a trigger_hurt that heals. It acts twice a second, and rests between.
// So regions are carved without healers, and then kept out of those that do not rest.
namespace strafeopt::goldsrc {

// For how many frames of `dt` seconds a touch surely does nothing.
int resting_frames(const Level& level, const WorldForecast::Glimpse& glimpse, Slot slot, double dt);

// Whether a player in the region could touch it.
bool may_touch(const FreeRegion& region, const EntityState& healer);

// Shrinks the region until it is clear of the healer. False if the player is in it.
bool avoid_healer(FreeRegion& region, const World& world, Slot healer, Hull hull, const Vec3& p,
                  const Vec3& step);

}  // namespace strafeopt::goldsrc
