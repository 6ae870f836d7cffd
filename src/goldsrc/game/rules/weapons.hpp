#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "goldsrc/game/rules/tools.hpp"

// Counter-Strike's weapons, as far as they matter to movement, and all else that a player can carry.
namespace strafeopt::goldsrc {

struct WeaponSpec {
  // The class, without "weapon_".
  std::string_view name;
  float speed = 250;
  int weight = 0;
  // In seconds.
  float draw_time = 0.75;

  constexpr bool is_primary() const { return weight >= 20; }
};

inline constexpr auto kWeapons = std::to_array<WeaponSpec>(
    {{"knife", 250, 0},  {"flashbang", 250, 1}, {"smokegrenade", 250, 1}, {"hegrenade", 250, 2},
     {"c4", 250, 3},     {"usp", 250, 5},       {"glock18", 250, 5},      {"p228", 250, 5},
     {"elite", 250, 5},  {"fiveseven", 250, 5}, {"deagle", 250, 7},       {"xm1014", 240, 20},
     {"m3", 230, 20},    {"g3sg1", 210, 20},    {"sg550", 210, 20},       {"mp5navy", 250, 25},
     {"tmp", 250, 25},   {"mac10", 250, 25},    {"ump45", 250, 25},       {"aug", 240, 25},
     {"galil", 240, 25}, {"sg552", 235, 25},    {"m4a1", 230, 25},        {"ak47", 221, 25},
     {"m249", 220, 25},  {"p90", 245, 26},      {"scout", 260, 30, 1.25}, {"awp", 210, 30, 1.45F},
     {"famas", 240, 75}});

// An index into kWeapons.
enum class Weapon : std::uint8_t { knife = 0, usp = 5, none = kWeapons.size() };

inline constexpr float kUnarmedSpeed = 240;

constexpr const WeaponSpec& spec_of(Weapon weapon) { return kWeapons[static_cast<std::size_t>(weapon)]; }
constexpr std::uint32_t bit_of(Weapon weapon) { return 1U << static_cast<unsigned>(weapon); }

constexpr std::optional<Weapon> weapon_named(std::string_view name) {
  for (std::size_t index = 0; index < kWeapons.size(); ++index) {
    if (kWeapons[index].name == name) return static_cast<Weapon>(index);
  }
  return std::nullopt;
}

// What makes a frame of Half-Life's differ from a plain one.
enum Condition : std::uint8_t { kPoisoned = 1, kDriving = 2, kCharging = 4, kJustArrived = 8 };

// What the player carries, and its waits in seconds. A wait that has run out reads 0, unless it still counts.
struct Gear {
  std::uint32_t carried = bit_of(Weapon::knife) | bit_of(Weapon::usp);
  // Of the weapon last drawn; 0 for that of the start, Settings::weapon_speed.
  float speed = 0;
  // Use and attack do nothing until this has run out.
  float drawing = 0;
  // Half-Life's crowbar waits as a slash does, and its gauss as a stab.
  float slash_wait = 0;
  float stab_wait = 0;
  // While attack stays held: the time of the knife's last blow, and the wait that it left. Otherwise 0.
  float last_blow = 0;
  float last_wait = 0;
  Weapon in_hand = Weapon::knife;
  bool has_had_primary = false;
  // Half-Life's. Settings::long_jump gives the module from the start.
  bool has_suit = false;
  bool has_long_jump = false;
  float armor = 0;
  // Times of the clock: when the gauss began to charge, and when poison last harmed.
  float charge_start = 0;
  float last_dose = 0;
  // A bit for each Tool.
  std::uint16_t tools = 0;
  // With kJustArrived: the buttons of the last command, which the movement code has forgotten.
  std::uint16_t held_at_change = 0;
  Tool tool = Tool::none;
  std::uint8_t conditions = 0;
  std::uint8_t doses = 0;
  // The gauss's cells, and those that this charge has taken.
  std::uint8_t cells = 0;
  std::uint8_t cells_burnt = 0;
  // How many have reached the player.
  std::uint8_t blasts = 0;

  // The first is in hand and ready.
  static Gear carrying(std::span<const Weapon> weapons);

  bool carries(Weapon weapon) const { return (carried & bit_of(weapon)) != 0; }
  // False if it was carried already.
  bool give(Weapon weapon, bool auto_switch);
  void draw(Weapon weapon);
  void strip();
  bool carries(Tool one) const { return (tools >> static_cast<unsigned>(one) & 1U) != 0; }
  // It is drawn at once. False if it was carried already.
  bool give(Tool one);
  // Nothing unless it is carried, and not in hand.
  void draw(Tool one);
  bool has(Condition condition) const { return (conditions & condition) != 0; }
  void set(Condition condition, bool holds) {
    conditions = static_cast<std::uint8_t>(holds ? conditions | condition : conditions & ~condition);
  }
  void count_down(double seconds);
  // Whether the player moves as the settings alone say, and no wait is running.
  bool is_idle() const {
    return speed + drawing + last_blow == 0 && slash_wait == 0 && stab_wait == 0 && !has_long_jump &&
           conditions == 0;
  }
  bool operator==(const Gear&) const = default;
};

}  // namespace strafeopt::goldsrc
