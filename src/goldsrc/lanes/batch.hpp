#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/game/player.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/lanes/free_region.hpp"

namespace strafeopt::goldsrc {

// What the forward key does at one yaw, level, for one stance.
struct KeyPush {
  float x = 0;
  float y = 0;
  double wish_speed = 0;
};

// The constants of steering, and of movement in a region, under given settings.
struct BatchRules {
  BatchRules(const Settings& game, int frame_ms, int forward_move, int stride);

  // What a command asks for on dry land and away from ladders, if the tables have it.
  std::optional<Wishes> wishes_of(const Player& player, const Command& command) const;

  Settings settings;
  int key_move;
  int msec;
  double tau;
  // Only every so many yaws are steered by; see steering/yaw.hpp.
  int yaw_stride;
  // The share of the velocity that steering expects friction to leave.
  float friction_share;
  // By stance, then by yaw.
  std::array<std::vector<KeyPush>, 2> pushes;
  // Empty unless a walk rounds its wish speed otherwise.
  std::array<std::vector<KeyPush>, 2> walking_pushes;
  // For turning a heading: every `kTurnStride`-th yaw, side by side, so that they stay in the cache.
  static constexpr int kTurnStride = 64;
  std::vector<SinCos> turns;
  const SinCos& turn_by(int steps) const { return turns[(steps & (kAngleSteps - 1)) / kTurnStride]; }
  // The velocity's component along the push of greatest acceleration: on the ground or not, ducked or not.
  float best_along[2][2] = {};
};

// Whether nothing is left over from a push, a hard landing, a friction trigger, a water jump or a weapon.
inline bool is_plain(const Player& player) {
  return player.base_velocity == Vec3f{} && player.punch_pitch == 0 && player.punch_roll == 0 &&
         player.friction_scale == 1 && player.water_jump_timer == 0 && player.gear.is_idle();
}

// Players, each in a region and with orders of its own, stepped side by side in vector registers. They
// strafe, walk, jump, ducktap, land and slide along their regions' faces, with the results of the scalar
// simulator to the bit on every instruction set. A lane stops before any frame that asks for more.
struct alignas(64) Batch {
  // Several vectors' worth, so that the processor always has one to work on.
  static constexpr std::size_t kLanes = 32;
  // Lanes are filled four at a time, hence the spare ones. Flags are 0 or 1.
  using Column = std::array<float, kLanes + 8>;

  enum class OnGround : std::uint8_t { walk, jump, ducktap, stop };

  struct Order {
    float heading_x = 1;
    float heading_y = 0;
    // Added to BatchRules::best_along.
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

  // Whether a batch can take over from the player, who is to be `ducked` or not from the next frame on.
  static bool can_take(const Player& player, const FreeRegion& region, bool ducked);

  // Empties the batch, to take players like this one in regions with this kind of face.
  void reset(const BatchRules& rules, const Player& player, FreeRegion::Face kind, bool to_duck);
  // Puts copies of the player in `count` lanes. More than one may spill into the next three.
  void seat(std::size_t lane, std::size_t count, const Player& player, const FreeRegion& region,
            int frame_count);

  void reorder(std::size_t lane, const Order& order) {
    heading_x[lane] = order.heading_x;
    heading_y[lane] = order.heading_y;
    bite[lane] = order.bite;
    pushes[lane] = order.pushes ? 1 : 0;
    legs[lane] = static_cast<float>(order.on_ground);
  }
  void reorder_all(const Order& order);

  int frames_done(std::size_t lane) const {
    return static_cast<int>(frames[lane] - std::abs(frames_left[lane]));
  }
  Vec3f position_of(std::size_t lane) const {
    return {position[0][lane], position[1][lane], position[2][lane]};
  }
  Vec3f face_normal(std::size_t lane) const {
    return {face_plane[0][lane], face_plane[1][lane], face_plane[2][lane]};
  }
  // Brings a copy of the player that was seated in a lane up to date with it.
  Report finish(std::size_t lane, Player& player) const;

  std::array<Column, 3> position, velocity;
  Column fall_speed, duck_timer, stamina, on_ground, ducking, held_jump;
  Column heading_x, heading_y, bite, pushes, legs;
  // What is left is negated once the lane has stopped. The last two are what it was after the last contact
  // with a steep face, or with the ground.
  Column frames, frames_left, contact_at, ground_at;
  // The regions, less the space for the ground probe. A plane is a normal and a distance.
  std::array<Column, 3> low, high;
  std::array<std::array<Column, 4>, FreeRegion::kMaxWalls> walls;
  std::array<Column, 4> face_plane;
  Column face_entity, is_firm, is_near_edge;
  // For maneuvers: whether the edge's probe is deep in the floor; and the height of a ride's origin, and its
  // move in a frame.
  Column is_probe_deep, face_origin;
  std::array<Column, 3> face_glide;
  // Where the present frame's push lies in its table, in bytes.
  std::array<std::int32_t, kLanes> push_offset;

  double half_gravity = 0;
  float gravity_scale = 1;
  FreeRegion::Face face = FreeRegion::Face::none;
  // The most that any lane's region has.
  std::size_t wall_count = 0;
  std::size_t size = 0;
  bool ducked = false;
  // The stance before the next frame, which scales that frame's input.
  bool was_ducked = false;
  bool changes_stance = false;
  float standing_eye = 0;
  int msec = 0;

  // 1 if the next frame's input is scaled down.
  int stance(const BatchRules& rules) const {
    return rules.settings.rules().is_slowed(was_ducked, ducked) ? 1 : 0;
  }
};

// Returned from a call, the report would be stored in parts and loaded whole, which stalls the processor.
[[gnu::always_inline]] inline Batch::Report Batch::finish(std::size_t lane, Player& player) const {
  Report report{frames_done(lane)};
  report.contact_age = face == FreeRegion::Face::steep
                           ? static_cast<int>(contact_at[lane] - std::abs(frames_left[lane]))
                           : report.frames;
  if (report.frames == 0) return report;
  player.position = position_of(lane);
  player.velocity = {velocity[0][lane], velocity[1][lane], velocity[2][lane]};
  player.fall_speed = fall_speed[lane];
  player.ducked = player.ducked != changes_stance;
  player.eye = player.ducked ? 12 : standing_eye;
  player.stamina = face == FreeRegion::Face::floor
                       ? stamina[lane]
                       : std::max(0.0F, player.stamina - static_cast<float>(report.frames * msec));
  player.duck_timer = static_cast<std::int16_t>(duck_timer[lane]);
  player.buttons = (pushes[lane] != 0 ? kForward : 0) | (player.ducked ? kDuck : 0);
  player.water_level = 0;
  player.water_kind = kEmpty;
  player.pushed = player.climbing = false;
  if (face != FreeRegion::Face::floor) return report;

  player.ground = on_ground[lane] > 0 ? static_cast<std::int16_t>(face_entity[lane]) : kNoEntity;
  player.ducking = ducking[lane] > 0;
  player.buttons |= (player.ducking ? kDuck : 0) | (held_jump[lane] > 0 ? kJump : 0);
  report.touched_ground = ground_at[lane] < frames[lane];
  return report;
}

// Steps every lane that has not stopped by one frame. Returns whether any goes on.
bool step_batch(const BatchRules& rules, Batch& batch);

}  // namespace strafeopt::goldsrc
