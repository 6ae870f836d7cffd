#pragma once

#include "stance/rules.hpp"
#include "stance/terrain.hpp"

namespace strafeopt::stance {

// One tick of input. An action that is held is done whenever it can be.
struct Input {
  // Where the player wants to look, in whole degrees from +x towards +y.
  std::int16_t heading = 0;
  Move move = Move::none;
  Stance stance = Stance::jog;
  Action action = Action::none;

  bool operator==(const Input&) const = default;
};

struct Player {
  // Of the feet.
  Vec3 position;
  Vec3 velocity;
  Vec3 mount_position;
  double facing = 0;
  double stamina = 0;
  // The radius within which the last tick could be heard.
  double noise = 0;
  int time_ms = 0;
  int sprint_ms = 0;
  int since_jump_ms = kQuickJumpMs;
  int quick_jumps = 0;
  // What is left of each.
  int weapon_delay_ms = 0;
  int clamber_ms = 0;
  int mounting_ms = 0;
  int quick_turn_ms = 0;
  int disoriented_ms = 0;
  int attacks = 0;
  // What the weapon delay ends in.
  Action weapon_change = Action::none;
  Stance stance = Stance::jog;
  bool armed = false;
  bool second_weapon = false;
  bool mounted = false;
  bool sprinting = false;
  bool airborne = false;
  bool sliding = false;
  bool swimming = false;
  bool collided = false;
  bool heard = false;

  Mode mode() const {
    if (airborne || sliding) return Mode::falling;
    if (swimming) return Mode::swimming;
    return mounted ? Mode::mounted : armed ? Mode::in_combat : Mode::out_of_combat;
  }
  bool operator==(const Player&) const = default;
};

struct Event {
  enum class Kind : std::uint8_t { damage, knockback, dash, zipline };

  Kind kind = Kind::damage;
  int start_ms = 0;
  // How long it sets the velocity, and how long the audit looks away; both from its start.
  int duration_ms = 0;
  int window_ms = 0;
  // The damage, or a dash's speed.
  double amount = 0;
  Vec3 velocity;
};

struct Goal {
  // A rectangle, at any height.
  std::optional<Box> reach;
  bool maximize_flags = false;
  bool unheard = false;
  // The length of a run for flags; the limit of any other.
  int frames = 0;

  bool is_set() const { return reach || maximize_flags; }
};

struct Scenario {
  Rules rules;
  Terrain terrain;
  std::vector<Event> events;
  Player start;
  Goal goal;

  Footing footing(const Vec3& p) const { return terrain.footing(p, rules.swim_depth); }
};

}  // namespace strafeopt::stance
