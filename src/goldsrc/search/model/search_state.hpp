#pragma once

#include "core/model.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The game and the goal between two frames, and the little that the choice of controls remembers.
struct SearchState {
  Player player;
  Progress progress;
  std::int32_t elapsed_ms = 0;
  // The wall or ramp last slid along, in 127ths, and for how much longer it counts as near.
  std::array<std::int8_t, 3> contact{};
  std::uint8_t contact_ms = 0;
  // Kept only under a person's limits.
  Hands hands;
  WorldState world;

  Vec3 contact_normal() const {
    return Vec3{1.0 * contact[0], 1.0 * contact[1], 1.0 * contact[2]} * (1.0 / 127);
  }
  void pass_time(int msec) {
    elapsed_ms += msec;
    contact_ms = static_cast<std::uint8_t>(std::max(0, contact_ms - msec));
  }
  void touch(const Vec3f& normal, int age_ms) {
    constexpr int kMemoryMs = 120;
    if (normal.z >= kFloorNormal || normal.z <= -0.01) return;
    const auto pack = [](float part) {
      return static_cast<std::int8_t>(std::clamp(part, -1.0F, 1.0F) * 127);
    };
    contact = {pack(normal.x), pack(normal.y), pack(normal.z)};
    contact_ms = static_cast<std::uint8_t>(std::max(0, kMemoryMs - age_ms));
  }
  bool slides() const { return contact_ms > 0 && !player.on_ground(); }
  void forget_ramp() {
    if (contact[2] != 0) contact = {};
  }
  bool operator==(const SearchState&) const = default;
};

// A hash of all that decides the future but is no part of the player's motion; 0 while none of it has
// changed.
std::uint32_t hidden_state_key(const Scenario& scenario, const SearchState& state);

inline Place place_of(const Scenario& scenario, const SearchState& state) {
  const Player& player = state.player;
  const Vec3f& p = player.position;
  const Vec3f& v = player.velocity;
  const int stance = (player.ducked ? 1 : 0) | (player.ducking ? 2 : 0) | (player.on_ground() ? 4 : 0) |
                     (player.water_jump_timer != 0 ? 8 : 0);
  auto tag = static_cast<std::uint32_t>(stance | state.progress.waypoint << 4);
  // Asked of every child, and nearly always false: hence no branch for each.
  const int has_more = static_cast<int>(state.world.changes != nullptr) |
                       static_cast<int>(player.health != scenario.start.health) |
                       static_cast<int>(player.stamina + player.next_gasp + state.progress.fall_damage != 0) |
                       static_cast<int>(player.spent_pushes != 0) |
                       static_cast<int>(player.gravity_scale * player.friction_scale != 1);
  if (has_more != 0) tag ^= hidden_state_key(scenario, state);
  return {{p.x / 8, p.y / 8, p.z / 8, v.x / 32, v.y / 32, v.z / 64}, tag};
}

}  // namespace strafeopt::goldsrc
