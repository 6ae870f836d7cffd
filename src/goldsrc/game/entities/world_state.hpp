#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>

namespace strafeopt::goldsrc {

// How the entities differ from the level's at a run's start; see changes.hpp.
struct Changes;
void intrusive_ptr_add_ref(const Changes* changes);
void intrusive_ptr_release(const Changes* changes);

// The other maps of a run that follows level changes; see campaign/tour.hpp.
struct Tour;
void intrusive_ptr_add_ref(const Tour* tour);
void intrusive_ptr_release(const Tour* tour);

// Everything but the player that one frame leaves for the next. A copy shares the changes until either side
// makes another, so it costs little however large the map.
struct WorldState {
  // The game's clock, in seconds.
  double clock = 0;
  // Null while every entity is as it was at the start, and none is about to act.
  boost::intrusive_ptr<Changes> changes;
  // See `without_bystanders`.
  bool skips_bystanders = false;
  // Null if a level change ends the run. It is no part of the comparison.
  boost::intrusive_ptr<const Tour> tour;

  bool operator==(const WorldState& other) const;
};

}  // namespace strafeopt::goldsrc
