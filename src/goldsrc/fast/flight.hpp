#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "goldsrc/fast/room.hpp"
#include "goldsrc/player.hpp"
#include "goldsrc/settings.hpp"

namespace strafeopt::goldsrc {

// What the forward key does in the air at one yaw, level, for one stance.
struct AirPush {
  float x = 0;
  float y = 0;
  // The wish speed.
  double speed = 0;
};

// The constants of flight under given settings.
struct FlightRules {
  FlightRules(const Settings& game, int frame_ms, int forward_move);

  Settings settings;
  int msec;
  double tau;
  // Standing for each yaw, then ducked.
  std::vector<AirPush> pushes;
};

// Players in the air, each strafing in a room of its own, stepped several to a vector register. The results
// are those of the scalar simulator to the bit, on every instruction set.
class Flights {
 public:
  static constexpr std::size_t kCapacity = 256;

  struct Order {
    float heading_x = 1;
    float heading_y = 0;
    // See strafe_yaw.
    float along = 0;
    bool pushes = true;
    int frames = 0;
  };

  // Whether gravity and strafing are all that act on a player who keeps the stance and does not jump.
  static bool can_fly(const Player& player, const Room& room) {
    const Vec3 p = player.position;
    return !player.on_ground() && player.base_velocity == Vec3f{} && player.punch_pitch == 0 &&
           player.punch_roll == 0 && player.friction_scale == 1 && player.hop_timer == 0 && !player.ducking &&
           room.contains(p) && room.contains(with_z(p, p.z - 2));
  }

  std::size_t size() const { return size_; }
  void clear() { size_ = 0; }
  void add(const FlightRules& rules, const Player& player, const Room& room, const Order& order);
  // Steps every lane until its frames are done, or its next frame might touch something.
  void fly(const FlightRules& rules);
  // Brings the player that was added as this lane up to date. Returns the frames flown.
  int land(const FlightRules& rules, std::size_t lane, Player& player) const;

  // Room for the last vector to run past the end.
  template <class T>
  struct alignas(64) Column : std::array<T, kCapacity + 16> {};

  struct Lanes {
    std::array<Column<float>, 3> position, velocity, room_min, room_max;
    std::array<std::array<Column<float>, 4>, Room::kMaxWalls> walls;
    Column<float> heading_x, heading_y, along, fall_speed, frames_left, frames, pushes;
    Column<double> half_gravity;
    Column<std::int32_t> table_offset;
  };

 private:
  Lanes lanes_{};
  std::size_t size_ = 0;
};

}  // namespace strafeopt::goldsrc
