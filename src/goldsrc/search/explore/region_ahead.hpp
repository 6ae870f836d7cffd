#pragma once

#include "goldsrc/game/entities/world_forecast.hpp"
#include "goldsrc/search/explore/rollout.hpp"

namespace strafeopt::goldsrc {

// A region for a maneuver's next frames, clear also of what moves, of the goal, and of the buttons that it
// would press. Its face is the floor if the player is on it, and otherwise none, or what the player slides
// along. False if the very next frame is likely to leave it.
bool find_region_ahead(FreeRegion& region, const Transition& transition, const Rollout& rollout,
                       const WorldForecast::Stretch& stretch);
// The same for a player who stands on a ride.
bool find_region_on(const Ride& ride, FreeRegion& region, const Transition& transition,
                    const Rollout& rollout, const WorldForecast::Stretch& stretch);

// Keeps the region out of each healer that is ready to act, and returns for how many of the frames the others
// rest. None if the player is in one that is ready.
int frames_among_healers(FreeRegion& region, const Scenario& scenario, Rollout& rollout, int frames);

}  // namespace strafeopt::goldsrc
