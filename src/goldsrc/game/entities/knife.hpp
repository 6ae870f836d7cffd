#pragma once

#include <optional>

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/world/trace.hpp"

// Counter-Strike's knife, and what Half-Life's crowbar shares with it.
namespace strafeopt::goldsrc {

struct WorldFrame;

struct KnifeBlow {
  std::uint16_t button;
  double reach;
  int damage;
  // In seconds, until the next slash after a miss and after a hit, and the same for the next stab.
  std::array<double, 2> slash_wait;
  std::array<double, 2> stab_wait;
};

inline constexpr KnifeBlow kSlash{kAttack, 48, 15, {0.35, 0.4}, {0.5, 0.5}};
inline constexpr KnifeBlow kStab{kAttack2, 32, 65, {1, 1.1}, {1, 1.1}};

inline constexpr KnifeBlow kCrowbar{kAttack, 32, 10, {0.5, 0.25}, {}};

inline bool holds_knife(const Settings& settings, const Player& player) {
  return settings.rules().has_cs_entities && player.gear.in_hand == Weapon::knife;
}
inline bool is_knife_ready(const Player& player, const KnifeBlow& blow) {
  const Gear& gear = player.gear;
  return gear.drawing <= 0 && (blow.button == kSlash.button ? gear.slash_wait : gear.stab_wait) <= 0;
}
// What is left of a brush's health; nothing if it is broken, or no blow harms it.
std::optional<double> health_left(const Level& level, const WorldState& state, int slot);

// What a blow along the view meets. A near miss counts.
Trace aim_blow(const WorldFrame& frame, double reach);
// The player's blow at whatever has this number.
void strike(WorldFrame& frame, int slot, double amount);

// Deals the blow that the buttons ask for, if the knife is ready.
void wield_knife(WorldFrame& frame, int buttons);

}  // namespace strafeopt::goldsrc
