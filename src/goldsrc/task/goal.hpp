#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/task/kz_jump.hpp"
#include "goldsrc/task/technique.hpp"

namespace strafeopt::goldsrc {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// A value to make as large, or as small, as possible.
struct Objective {
  enum class Kind : std::uint8_t { speed, height, energy, position, velocity, jump_distance };

  Kind kind = Kind::speed;
  // Unit length; for `position` and `velocity`.
  Vec3 direction;
  bool minimize = false;
  int frames = 0;
  // For `jump_distance`, whose run ends with the landing, on frame `frames` at the latest.
  JumpKind jump = JumpKind::long_jump;

  // A jump's distance is no function of one state: see score_of.
  double value(const Player& player, const Settings& settings) const;
  // Lower is better.
  double cost(double value) const { return minimize ? value : -value; }
};

// What must hold on the frame that ends the run.
struct Arrival {
  double min_speed = 0;
  double max_speed = kUnlimited;
  // A horizontal unit vector, and the cosine of the widest angle from it.
  std::optional<Vec3> heading;
  double heading_cosine = 1;
  std::optional<bool> on_ground;

  bool holds(const Player& player) const;
  bool asks_nothing() const { return min_speed == 0 && max_speed == kUnlimited && !heading && !on_ground; }
};

// Entities of which any one will do.
struct Targets {
  std::vector<std::int16_t> slots;
  // Around the first of them.
  Box box;

  bool has(int slot) const { return std::find(slots.begin(), slots.end(), slot) != slots.end(); }
};

// A run that ends with a button pressed or an entity touched.
struct EntityGoal {
  enum class Kind : std::uint8_t { press, touch, timer };

  Kind kind = Kind::press;
  Targets finish;
  // A timer's: only the frames since the last press of one of these count.
  Targets start;
  // A search keeps to what every league allows: that press must end on the ground, and no faster than
  // `max_start_speed`. The plugins themselves take any press.
  double max_start_speed = 0;
  bool is_strict = true;
  // All that a search may press or break before that press: what the way to it needs.
  Targets on_way_to_start;

  bool is_started_by(const Player& player, const Events& events) const {
    return start.has(events.pressed) &&
           (!is_strict || (player.on_ground() && horizontal_length(player.velocity) <= max_start_speed));
  }
};

// At most one of `reach`, `objective` and `entity` is set; with none, a run simply lasts as long as its
// inputs.
struct Goal {
  std::optional<Box> reach;
  std::optional<Objective> objective;
  std::vector<Box> waypoints;
  std::vector<Box> keep_out;
  Arrival arrival;
  bool avoid_hurt = true;
  double max_fall_damage = kUnlimited;
  std::optional<EntityGoal> entity;
  // Whose rules say what a fall costs.
  Build build = Build::steam_windows;
  TechniqueSet forbidden = 0;
  TechniqueSet required = 0;
  // The scenario's, by which tricks are told.
  double speed_limit = 320;
  int frame_ms = 10;
  // The map that is to begin, in small letters. `entity` then has the changes that lead on from the first
  // map.
  std::string level;
  // The maps that a search goes through, `level` the last.
  std::vector<std::string> itinerary;
  // A search keeps out of beams, whose harm is not certain; and it may have to save health for later maps.
  bool avoid_burns = true;
  float least_health = 0;
  // In order: the entities known to matter on the way to the next map. An env_global must be on by then.
  std::vector<std::int16_t> gates;

  bool measures_jump() const { return objective && objective->kind == Objective::Kind::jump_distance; }
  bool names_techniques() const { return (forbidden | required) != 0; }
  bool forbids(Technique technique) const { return (forbidden & bit_of(technique)) != 0; }
  bool demands(Technique technique) const { return (required & bit_of(technique)) != 0; }
  bool is_set() const { return reach || objective || entity; }
  bool is_timed() const { return entity && entity->kind == EntityGoal::Kind::timer; }
};

// Points a goal that names a map at the next on its itinerary, for a run that is now in this world.
void aim_at_next_map(Goal& goal, const World& world, const WorldState& state);

// Whether a search should aim for edgebugs: they are required, or the only way left to take a fall.
inline bool wants_edgebug(const Goal& goal) {
  return goal.demands(Technique::edgebug) ||
         (goal.max_fall_damage != kUnlimited && goal.forbids(Technique::jumpbug) &&
          !goal.forbids(Technique::edgebug));
}

// How far a run has come.
struct Progress {
  std::int32_t frame = 0;
  std::int32_t waypoint = 0;
  float fall_damage = 0;
  // Once a timer runs: the frame that started it, and the time since.
  std::int32_t timer_start = 0;
  std::int32_t timer_ms = 0;
  // Each is kept only for a goal that needs it.
  TechniqueLog techniques;
  JumpLog jump;

  bool operator==(const Progress&) const = default;
};

enum class Verdict : std::uint8_t {
  running,
  reached,
  stuck,
  kept_out,
  hurt,
  fell,
  unmet,
  dead,
  left_level,
  foul,
  blasted,
  reloaded
};

// Brings `progress` up to date with a frame that has just run.
Verdict judge(const Goal& goal, Progress& progress, const Player& player, const Events& events);

// Why a run that ended so has missed the goal, if a technique or a jump is the reason.
std::optional<std::string> trick_miss(const Goal& goal, const Progress& progress, Verdict verdict);

// The box that the run heads for next, if any.
const Box* next_box(const Goal& goal, const Progress& progress);

// The score of a run whose last frame went from `before` to `player` and reached the goal.
double score_of(const Goal& goal, const Settings& settings, const Progress& progress, const Vec3& before,
                const Player& player);

}  // namespace strafeopt::goldsrc
