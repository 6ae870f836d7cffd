#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "goldsrc/fast/room.hpp"
#include "goldsrc/player.hpp"
#include "goldsrc/settings.hpp"

namespace strafeopt::goldsrc {

// What the forward key does at one yaw, level, for one stance.
struct KeyPush {
  float x = 0;
  float y = 0;
  double wish_speed = 0;
};

// The constants of steering, and of movement in a room, under given settings.
struct SquadRules {
  SquadRules(const Settings& game, int frame_ms, int forward_move, int stride);

  Settings settings;
  int msec;
  double tau;
  // Only every so many yaws are steered by; see steering.hpp.
  int yaw_stride;
  // The share of the velocity that steering expects friction to leave.
  float friction_share;
  // By stance, then by yaw.
  std::array<std::vector<KeyPush>, 2> pushes;
  // The velocity's component along the push of greatest acceleration: on the ground or not, ducked or not.
  float best_along[2][2] = {};
};

// Up to eight copies of one player in one room, each with orders of its own, stepped side by side in vector
// registers. They strafe, walk, jump, ducktap, land and slide along the room's face, with the results of the
// scalar simulator to the bit on every instruction set. A lane stops before any frame that asks for more.
struct alignas(64) Squad {
  static constexpr std::size_t kLanes = 8;
  // Flags are 0 or 1.
  using Column = std::array<float, kLanes>;

  enum class OnGround : std::uint8_t { walk, jump, ducktap, stop };

  struct Order {
    float heading_x = 1;
    float heading_y = 0;
    // Added to SquadRules::best_along.
    float bite = 0;
    bool pushes = true;
    OnGround on_ground = OnGround::walk;
  };

  // What a lane did. Frames are counted back from its last; the ages are `frames` or more for never.
  struct Report {
    int frames = 0;
    int contact_age = 0;
    bool touched_ground = false;
  };

  // Whether a squad can take over from the player, who is to be `ducked` or not from the next frame on.
  static bool can_take(const Player& player, const Room& room, bool ducked);

  void begin(const SquadRules& rules, const Player& player, const Room& given_room, bool to_duck,
             int frame_count);
  void add(const Order& order);
  // Brings a copy of the player that the squad began with up to date with one lane.
  Report finish(std::size_t lane, Player& player) const;

  std::array<Column, 3> position, velocity;
  Column fall_speed, duck_timer, on_ground, ducking, held_jump;
  Column heading_x, heading_y, bite, pushes, jumps, taps, stops;
  // Negated once the lane has stopped; and what it was after the last contact with a steep face, or with the
  // ground.
  Column frames_left, contact_at, ground_at;
  // The present frame's push.
  Column push_x, push_y;
  std::array<std::int32_t, kLanes> push_index;
  std::array<double, kLanes> wish_speed;

  Room room;
  double half_gravity = 0;
  int frames = 0;
  std::uint8_t size = 0;
  bool ducked = false;
  // The stance before the next frame, which scales that frame's input.
  bool was_ducked = false;
  bool is_moving = false;
};

// Steps every lane until its frames are done or it stops.
void march(const SquadRules& rules, std::span<Squad> squads);

}  // namespace strafeopt::goldsrc
