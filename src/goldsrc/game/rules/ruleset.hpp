#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/vec3.hpp"

namespace strafeopt::goldsrc {

// Half-Life's three builds, and Counter-Strike 1.6, which has one.
enum class Build : std::uint8_t { steam_windows, steam_linux, anniversary, counter_strike };

// The game computes wide and rounds to a float where it stores. Builds differ in what they store.
struct Rounding {
  bool is_stored = false;

  constexpr double operator()(double value) const { return is_stored ? r(value) : value; }
};

// Every constant and switch in which games and builds differ. The defaults are those of Half-Life on Windows.
// The scalar frame, the vector kernel, the script forecast, the estimates and the bounds all read it.
struct Ruleset {
  // A jump leaves the ground fast enough to rise this far under the usual gravity, whatever sv_gravity is.
  double jump_height = 45;
  double long_jump_height = 56;
  // A jump at over `cap_ratio` times the speed limit keeps `cap_share` of that much.
  double cap_ratio = 1.7;
  double cap_share = 0.65;
  // In milliseconds: how long a jump tires the player.
  double jump_stamina = 0;
  double floor_normal = 0.7;
  float standing_eye = 28;
  // A landing this fast kicks the view: on dry ground, and with wet feet.
  float dry_punch_fall = 350;
  float wet_punch_fall = 350;
  // Landings hurt above this speed.
  double safe_fall = 580;
  // The defaults of the console variables that differ, and of the clock at a run's start.
  double accelerate = 10;
  double stop_speed = 100;
  double start_time = 2;

  enum class UseKey : std::uint8_t { brakes, lowers_speed_limit, does_not_slow };
  UseKey use_key = UseKey::brakes;
  // Whether a slide bounces off its first plane alone.
  bool bounces_once = false;
  // Whether the input shrinks from the press of the duck key on, and not only while ducked.
  bool slows_while_ducking = false;
  bool keeps_friction_scale = false;
  // The speed limit is also the weapon's; and there is no long jump module.
  bool has_weapon_speed = false;

  // Whether Microsoft's compiler made the build. It groups some factors in its own way, and uses the
  // processor's sine and cosine.
  bool is_windows = true;
  Rounding ground_wish_speed{true};
  Rounding step_distance{false};
  Rounding eye_square{true};

  // Whether entities load, move, harm and are used as in Counter-Strike; see docs/entities.md.
  bool has_cs_entities = false;

  // What only the Windows builds store, and what only the others do.
  constexpr Rounding windows_rounding() const { return {is_windows}; }
  constexpr double on_windows(double value) const { return is_windows ? r(value) : value; }
  constexpr double on_linux(double value) const { return is_windows ? value : r(value); }

  double jump_speed() const { return r(std::sqrt(2.0 * 800 * jump_height)); }
  double long_jump_speed() const { return r(std::sqrt(2.0 * 800 * long_jump_height)); }
  // Whether a command's input shrinks; `is_ducking` if duck is held or the player is part of the way down.
  constexpr bool is_slowed(bool is_ducked, bool is_ducking) const {
    return is_ducked || (slows_while_ducking && is_ducking);
  }
  // For a landing above the safe speed, before it is cut to a whole number.
  constexpr double fall_damage(double speed) const {
    const double excess = r(speed - safe_fall);
    return has_cs_entities ? r(excess * r(1.0 / 6) * 1.25) : r(excess * 100 / 444);
  }
  constexpr double cap_speed(double speed_limit) const { return on_windows(r(cap_ratio) * speed_limit); }
};

// The share of the input that a ducked player keeps.
inline constexpr double kDuckedShare = 0.333;
// The use key reaches entities whose boxes are this near to the player's centre.
inline constexpr double kUseReach = 64;

// The share of a jump's speed, or of a walk's in each command, that a tired player keeps.
constexpr double tired_share(double stamina) { return (100 - stamina * 0.001 * 19) * 0.01; }

namespace rulesets {

constexpr Ruleset steam_linux() {
  Ruleset rules;
  rules.is_windows = false;
  return rules;
}

constexpr Ruleset anniversary() {
  Ruleset rules = steam_linux();
  rules.use_key = Ruleset::UseKey::lowers_speed_limit;
  rules.bounces_once = true;
  return rules;
}

constexpr Ruleset counter_strike() {
  Ruleset rules;
  rules.cap_ratio = 1.2;
  rules.cap_share = 0.8;
  rules.jump_stamina = r(1315.789429);
  rules.floor_normal = r(0.7);
  rules.standing_eye = 17;
  // The least float above 290.
  rules.dry_punch_fall = 290.00003F;
  rules.wet_punch_fall = 250;
  rules.safe_fall = 500;
  rules.accelerate = 5;
  rules.stop_speed = 75;
  rules.start_time = 5;
  rules.use_key = Ruleset::UseKey::does_not_slow;
  rules.bounces_once = rules.slows_while_ducking = rules.keeps_friction_scale = true;
  rules.has_weapon_speed = rules.has_cs_entities = true;
  rules.step_distance = {true};
  rules.eye_square = rules.ground_wish_speed = {false};
  return rules;
}

inline constexpr std::array kByBuild{Ruleset{}, steam_linux(), anniversary(), counter_strike()};

}  // namespace rulesets

constexpr const Ruleset& ruleset_of(Build build) {
  return rulesets::kByBuild[static_cast<std::size_t>(build)];
}

}  // namespace strafeopt::goldsrc
