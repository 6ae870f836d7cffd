#pragma once

#include "core/vec3.hpp"
#include "frame/strafe.hpp"

// What every possible run has in common after so many frames. docs/bounds.md proves each step.
namespace strafeopt::frame {

struct Interval {
  double low = 0;
  double high = 0;

  double magnitude() const { return std::max(-low, high); }
  // The most that `factor` times a member can be.
  double most(double factor) const { return factor == 0 ? 0 : std::max(low * factor, high * factor); }
  void include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  void widen(double by) { *this = {low - by, high + by}; }
};

// What the player might touch during a frame.
struct Terrain {
  bool solid = false;
  // A solid that can be stood on.
  bool floor = false;
  // A solid that is neither level nor upright, and one of those that faces down.
  bool slope = false;
  bool overhang = false;
  bool water = false;
  bool ladder = false;
};

// The most that each rule of movement can do in one frame.
struct Rules {
  double tau = 0;
  double gravity = 0;
  // On each axis.
  double max_velocity = 0;
  Push air;
  Push ground;
  Push swim;
  double stop_speed = 0;
  // The least share of the speed that a frame on the ground takes; not negative.
  double friction_loss = 0;
  double jump_speed = 0;
  double ladder_speed = 0;
  // What a jump out of water sets the velocity to.
  double water_jump_across = 0;
  double water_jump_up = 0;
  // The height that steps, ducking and snapping to the ground can add or take.
  double free_height = 0;
  // The relative error of a frame's arithmetic.
  double rounding = 0;
};

struct Envelope {
  Envelope(const Vec3& position, const Vec3& velocity);

  void advance(const Rules& rules, const Terrain& terrain);

  // The most horizontal speed, and the most in three dimensions.
  double speed = 0;
  double full_speed = 0;
  // The longest horizontal path.
  double distance = 0;
  Interval vertical_speed;
  Interval height;
  // How far the start lies from the vertical axis, which sets the rounding of positions.
  double start_radius = 0;
};

}  // namespace strafeopt::frame
