#pragma once

#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {

// A stored time as another clock reads it.
inline void restore_time(float& time, double stored_clock, double clock) {
  if (time != 0) time = r(r(time - stored_clock) + clock);
}
void restore_times(EntityState& entity, double stored_clock, double clock);

// Moves to `level` those of a stored map's entities that travel there. `frame` is that level's, and `shift`
// the way from the old landmark to the new.
void bring_travellers(StoredMap& from, WorldFrame& frame, Level& level, const Vec3f& shift, Tour& tour);

}  // namespace strafeopt::goldsrc
