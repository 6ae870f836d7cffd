#include "frame/envelope.hpp"

#include <numbers>

#include "frame/angles.hpp"

namespace strafeopt::frame {
namespace {

double with_square_added(double speed, double square) {
  return std::sqrt(std::max(0.0, speed * speed + square));
}

double fastest_after(Push push, double speed) {
  return std::max(speed, speed_after(push, speed, max_accel_cosine(push, speed)));
}

// Water and ladders switch gravity and the velocity limit off.
bool may_float(const Terrain& terrain) { return terrain.water || terrain.ladder; }

void allow_vertical_speed(Envelope& e, double speed) {
  e.vertical_speed.include(speed);
  e.vertical_speed.include(-speed);
}

// Everything that sets a velocity, as against adding to it.
void allow_launches(Envelope& e, const Rules& rules, const Terrain& terrain) {
  if (terrain.ladder) {
    e.speed = std::max(e.speed, rules.ladder_speed);
    e.full_speed = std::max(e.full_speed, rules.ladder_speed);
    allow_vertical_speed(e, rules.ladder_speed);
  }
  if (terrain.water) {
    const double pace = rules.swim.limit + std::max(0.0, -rules.swim.size);
    const double across = rules.water_jump_across;
    const double up = rules.water_jump_up;
    e.speed = std::max({e.speed, across, std::min(e.speed + std::abs(rules.swim.size), pace)});
    e.full_speed = std::max(with_square_added(e.full_speed, across * across + up * up), pace);
    allow_vertical_speed(e, std::max(pace, up));
  }
  if (terrain.floor) {
    e.full_speed = with_square_added(e.full_speed, rules.jump_speed * rules.jump_speed);
    e.vertical_speed.include(rules.jump_speed);
  }
}

void apply_half_gravity(Envelope& e, const Rules& rules, const Terrain& terrain) {
  const double fall = rules.gravity * rules.tau / 2;
  const Interval before = e.vertical_speed;
  e.full_speed = with_square_added(e.full_speed, std::max(0.0, fall * fall + before.most(-2 * fall)));
  e.vertical_speed = {before.low - fall, before.high - fall};
  const double limit = rules.max_velocity;
  if (may_float(terrain)) {
    for (const double kept : {before.low, before.high, 0.0}) e.vertical_speed.include(kept);
  } else {
    e.vertical_speed = {std::clamp(e.vertical_speed.low, -limit, limit),
                        std::clamp(e.vertical_speed.high, -limit, limit)};
    e.speed = std::min(e.speed, limit * std::numbers::sqrt2);
  }
  if (terrain.floor) e.vertical_speed.include(0);
  const double vertical = e.vertical_speed.magnitude();
  e.full_speed = std::min(e.full_speed, with_square_added(e.speed, vertical * vertical));
}

void allow_push(Envelope& e, const Rules& rules, const Terrain& terrain) {
  const double flown = fastest_after(rules.air, e.speed);
  const double slowed = std::max(speed_after_friction(e.speed, rules.stop_speed, rules.friction_loss), 0.1);
  const double walked = terrain.floor ? fastest_after(rules.ground, slowed) : 0;
  e.full_speed = std::max(with_square_added(e.full_speed, flown * flown - e.speed * e.speed), walked);
  e.speed = std::max(flown, walked);
}

void allow_collisions(Envelope& e, const Terrain& terrain) {
  if (terrain.solid) e.vertical_speed.include(0);
  if (!terrain.slope) return;
  // A step joins the horizontal velocity of one slide to the vertical velocity of another.
  const double turned = e.full_speed;
  if (terrain.floor) e.full_speed *= std::numbers::sqrt2;
  e.speed = turned;
  e.vertical_speed.include(turned);
  if (terrain.overhang || terrain.floor || may_float(terrain)) e.vertical_speed.include(-turned);
}

void allow_travel(Envelope& e, const Rules& rules, const Terrain& terrain) {
  e.distance += e.speed * rules.tau;
  e.distance += (e.start_radius + e.distance) * rules.rounding;
  e.height = {e.height.low + e.vertical_speed.low * rules.tau,
              e.height.high + e.vertical_speed.high * rules.tau};
  e.height.widen(e.height.magnitude() * rules.rounding +
                 (terrain.floor || terrain.water ? rules.free_height : 0));
}

}  // namespace

Envelope::Envelope(const Vec3& position, const Vec3& velocity)
    : speed(horizontal_length(velocity)),
      full_speed(length(velocity)),
      vertical_speed{velocity.z, velocity.z},
      height{position.z, position.z},
      start_radius(horizontal_length(position)) {}

void Envelope::advance(const Rules& rules, const Terrain& terrain) {
  allow_launches(*this, rules, terrain);
  apply_half_gravity(*this, rules, terrain);
  allow_push(*this, rules, terrain);
  speed *= 1 + rules.rounding;
  full_speed *= 1 + rules.rounding;
  vertical_speed.widen((full_speed + std::abs(rules.gravity * rules.tau)) * rules.rounding);
  allow_collisions(*this, terrain);
  allow_travel(*this, rules, terrain);
  apply_half_gravity(*this, rules, terrain);
}

}  // namespace strafeopt::frame
