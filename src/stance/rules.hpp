#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Metres, seconds and degrees, with z up.
namespace strafeopt::stance {

enum class Mode : std::uint8_t { out_of_combat, in_combat, mounted, swimming, falling };
// The rows of the speed table. A player asks for one of the first five.
enum class Stance : std::uint8_t { walk, jog, sprint, crouch, crawl, stride, swim, gallop };
enum class Move : std::uint8_t { none, forward, back };
enum class Action : std::uint8_t {
  none,
  jump,
  clamber,
  draw,
  sheathe,
  swap,
  attack,
  quick_turn,
  mount,
  dismount
};

// Each in the order of its enum.
const std::vector<std::string>& mode_names();
const std::vector<std::string>& stance_names();
const std::vector<std::string>& move_names();
const std::vector<std::string>& action_names();

template <class Enum>
const std::string& name_in(const std::vector<std::string>& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

// The numbers that the design fixes.
inline constexpr double kSpeedFloor = 0.5;
inline constexpr double kDownhillCap = 12;
inline constexpr double kBackpedal = 0.75;
inline constexpr double kSteepestClimb = 49;
inline constexpr double kSlideStart = 50;
inline constexpr double kSlideEnd = 30;
inline constexpr double kGravity = 9.81;
inline constexpr double kTerminalVelocity = 55;
inline constexpr double kSprintCost = 5;
inline constexpr double kClamberCost = 5;
inline constexpr double kQuickTurnCost = 20;
inline constexpr double kSprintBreakingDamage = 5;
inline constexpr int kSprintRampMs = 2000;
inline constexpr int kQuickJumpMs = 2000;
inline constexpr int kWeaponDelayMs = 500;

// The numbers that it leaves open.
struct Rules {
  int tick_ms = 50;
  double stamina = 100;
  double stamina_regen = 10;
  double sprint_drain = 0;
  double acceleration = 10;
  double turn_rate = 360;
  double steering_speed = 4;
  double mount_acceleration = 4;
  double mount_turn_rate = 120;
  double mount_time = 1;
  double mount_reach = 2;
  double jump_height = 0.6;
  double step_height = 0.4;
  double clamber_height = 2.5;
  double clamber_time = 1;
  double swim_depth = 1.2;
  double quick_turn_time = 0.3;
  double disorientation_time = 1;
  double noise_radius = 10;
  double mount_noise = 2;
  double water_noise = 1.5;
  int flag_limit = 3;

  double tick() const { return tick_ms / 1000.0; }
};

// The table's speed on dry ground, where `slope` is positive uphill. The floor is not applied.
double table_speed(Stance stance, double slope);
double water_speed(Stance stance);

// The angle of a rise over a run, rounded to a float so that it is the same with any maths library.
double slope_of(double rise, double run);

}  // namespace strafeopt::stance
