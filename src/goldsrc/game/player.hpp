#pragma once

#include <cstdint>

#include "core/vec3.hpp"
#include "goldsrc/game/command.hpp"
#include "goldsrc/game/rules/weapons.hpp"
#include "goldsrc/game/world/hull.hpp"

namespace strafeopt::goldsrc {

inline constexpr std::int16_t kNoEntity = -1;

// Everything that one command leaves for the next.
struct Player {
  Vec3f position;
  Vec3f velocity;
  Vec3f base_velocity;
  // The view's kick has no yaw: nothing in the movement code sets one.
  float punch_pitch = 0;
  float punch_roll = 0;
  float hop_x = 0;
  float hop_y = 0;
  float eye = 28;
  float fall_speed = 0;
  float gravity_scale = 1;
  float friction_scale = 1;
  // A bit for each one-time push that has fired, of a frozen map or a scenario's shapes.
  std::uint32_t spent_pushes = 0;
  std::int16_t ground = kNoEntity;
  std::int16_t duck_timer = 0;
  std::int16_t water_jump_timer = 0;
  std::uint16_t buttons = 0;
  std::int8_t water_level = 0;
  std::int8_t water_kind = kEmpty;
  bool pushed = false;
  bool ducked = false;
  bool ducking = false;
  bool climbing = false;
  // Inside a solid. The game frees such a player by the wall clock, so the simulator stops here.
  bool stuck = false;
  // While the head is under water: the gasps so far, up to 3, and the clock's time of the next.
  std::int8_t gasps = 0;
  float next_gasp = 0;
  // In Counter-Strike, the milliseconds for which the last jump still tires the player.
  float stamina = 0;
  float health = 100;
  Gear gear;

  bool on_ground() const { return ground != kNoEntity; }
  Hull hull() const { return ducked ? Hull::ducked : Hull::standing; }
  bool operator==(const Player&) const = default;
};

inline Player starting_player(const Vec3& position, const Vec3& velocity = {}, bool ducked = false) {
  Player player{r(position), r(velocity)};
  if (ducked) {
    player.ducked = true;
    player.eye = 12;
    player.buttons = kDuck;
  }
  return player;
}

}  // namespace strafeopt::goldsrc
