#pragma once

#include <optional>

#include "goldsrc/task/scenario.hpp"

// Measures the floors at the two ends of a jump. Every place is that of the feet.
namespace strafeopt::goldsrc {

// An edge further away than this is not looked for.
inline constexpr double kWidestMargin = 64;

// Whether a player can stand within a step of this height, as the world is at the start.
bool has_floor(const Scenario& scenario, const Vec3& feet);

// How far the player can move along a level unit vector before falling, up to `limit`. A wall is no edge.
double room_ahead(const Scenario& scenario, const Scene& scene, const Vec3& feet, const Vec3& direction,
                  double limit = kWidestMargin);
// The least of that in any direction.
double room_around(const Scenario& scenario, const Scene& scene, const Vec3& feet);

// Where two floors come nearest, with the player's box as far out on each as it is still held.
struct Crossing {
  Vec3 from;
  Vec3 to;

  // From edge to edge, as a kz map numbers its blocks. 0 if the player's box spans it.
  double gap() const;
  // The greater of two shares: of the running speed that a jump needs to cross it, and of a jump's height.
  // Both allow for a ducked landing.
  double difficulty(const Settings& settings) const;
};

// Walks from each place towards the other. One that has no floor, as on a ladder, stays where it is.
Crossing narrowest_crossing(const Scenario& scenario, const Vec3& from, const Vec3& to);

// How high a jump and a duck lift the feet.
double jump_reach(const Settings& settings);

}  // namespace strafeopt::goldsrc
