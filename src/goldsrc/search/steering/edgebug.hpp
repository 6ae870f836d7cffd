#pragma once

#include <optional>

#include "frame/strafe.hpp"
#include "goldsrc/game/player.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/world/scene.hpp"

// An edgebug needs the frame that hits a floor to end past its edge. A fall's timing is fixed, so what is
// left to choose is the horizontal speed.
namespace strafeopt::goldsrc {

struct EdgeAim {
  // Along the direction asked for, if it were held until the floor.
  double speed = 0;
  int frames = 0;
};

// For the level floor that the player is over or will come down on, and its edge in a horizontal direction.
// Nothing if there is no such edge, or if a frame would end so near the floor that the game lands the player.
std::optional<EdgeAim> aim_at_edge(const Scene& scene, const Settings& settings, double tau,
                                   const Player& player, const Vec3& direction);

// The velocity's component along the push that brings the speed nearest to `wanted`.
double along_for_speed(frame::Push push, double speed, double wanted);

}  // namespace strafeopt::goldsrc
