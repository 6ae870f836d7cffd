#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "goldsrc/game/rules/ruleset.hpp"
#include "goldsrc/game/rules/weapons.hpp"

namespace strafeopt::goldsrc {

// Half-Life's builds.
inline constexpr std::array kBuilds{Build::steam_windows, Build::steam_linux, Build::anniversary};

constexpr std::string_view name_of(Build build) {
  constexpr std::array<std::string_view, 4> kNames{"steam-windows", "steam-linux", "anniversary", "cs"};
  return kNames[static_cast<std::size_t>(build)];
}

// Counter-Strike's kinds of server. They load a map differently, and only the last two can play a script.
enum class Server : std::uint8_t { multiplayer, deathmatch, training };
inline constexpr std::array<std::string_view, 3> kServerNames{"multiplayer", "deathmatch", "training"};

// The game's console variables. Each holds a float's value, kept wide so that products of two stay wide.
struct Settings {
  Build build = Build::steam_windows;
  double gravity = 800;
  double max_speed = 320;
  double accelerate = 10;
  double air_accelerate = 10;
  double friction = 4;
  double edge_friction = 2;
  double stop_speed = 100;
  double step_size = 18;
  double bounce = 1;
  double max_velocity = 2000;
  bool bhop_cap = true;
  bool long_jump = false;
  // Whether a jump key that stays held jumps again.
  bool autojump = false;
  // Counter-Strike's alone. The speed is that of the start: see Gear::speed.
  double weapon_speed = 250;
  Server server = Server::multiplayer;
  // _cl_autowepswitch.
  bool auto_switch = false;
  // Whether a jump tires the player.
  bool stamina = true;
  // sv_rollangle. Unless it is given, only a script's game has any: see hltas::Game.
  std::optional<double> roll_angle;
  // Half-Life's, from 1 to 3. Only items and chargers depend on it.
  int skill = 1;
  // How many of a script's frames pass unplayed while the client reconnects after a level change.
  int lost_frames = 0;

  static constexpr Settings defaults_for(Build build) {
    return {.build = build,
            .accelerate = ruleset_of(build).accelerate,
            .stop_speed = ruleset_of(build).stop_speed};
  }

  constexpr const Ruleset& rules() const { return ruleset_of(build); }
  // The most that the player's input can ask for, at the start.
  constexpr double speed_limit() const {
    return rules().has_weapon_speed ? std::min(max_speed, weapon_speed) : max_speed;
  }
  // The same for a player who may have drawn another weapon since.
  constexpr double speed_limit(const Gear& gear) const {
    return gear.speed == 0 ? speed_limit() : std::min<double>(max_speed, gear.speed);
  }
  constexpr double jump_stamina() const { return stamina ? rules().jump_stamina : 0; }
  // Above this, a jump loses speed if `bhop_cap` is on.
  constexpr double cap_speed() const { return rules().cap_speed(speed_limit()); }

  bool operator==(const Settings&) const = default;
};

struct ConsoleVariable {
  std::string_view name;
  double Settings::*value;
};

inline constexpr std::array<ConsoleVariable, 10> kConsoleVariables{{
    {"sv_gravity", &Settings::gravity},
    {"sv_maxspeed", &Settings::max_speed},
    {"sv_accelerate", &Settings::accelerate},
    {"sv_airaccelerate", &Settings::air_accelerate},
    {"sv_friction", &Settings::friction},
    {"edgefriction", &Settings::edge_friction},
    {"sv_stopspeed", &Settings::stop_speed},
    {"sv_stepsize", &Settings::step_size},
    {"sv_bounce", &Settings::bounce},
    {"sv_maxvelocity", &Settings::max_velocity},
}};

}  // namespace strafeopt::goldsrc
