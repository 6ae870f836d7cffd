#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "goldsrc/game/events.hpp"
#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/view.hpp"
#include "goldsrc/game/world/scene_core.hpp"

namespace strafeopt::goldsrc {

// An entity that a trace of the command hit, and the player's velocity when it first did.
struct Impact {
  std::int16_t entity = 0;
  Vec3f velocity;
};
using Impacts = boost::container::small_vector<Impact, 4>;

// A duck on the ground is over once its timer has run down to this.
inline constexpr int kDuckedAtMs = 600;

// One command in progress. Each mechanic is a function over it, in a file of its own.
struct Move {
  const Scene& scene;
  const Settings& settings;
  Player& player;
  Events& events;
  int msec = 0;
  std::uint16_t buttons = 0;
  double tau = 0;
  double max_speed = 0;
  // The player's gravity scale, unless a ladder has suspended it.
  double gravity_scale = 1;
  // forwardmove, sidemove and upmove, as scaled so far.
  Vec3f input;
  Vec3f forward;
  Vec3f right;
  const Ladder* ladder = nullptr;
  // The view's, with the punch.
  double pitch = 0;
  // Null where nothing can be touched.
  Impacts* impacts = nullptr;
  // A driver neither walks nor climbs.
  bool is_driving = false;
  // Either may be null; see Surroundings.
  SceneCore* core = nullptr;
  const Wishes* wishes = nullptr;

  const Ruleset& rules() const { return settings.rules(); }
  void note_impact(const Trace& hit) {
    if (impacts == nullptr || hit.entity <= 0) return;
    const auto is_same = [&](const Impact& impact) { return impact.entity == hit.entity; };
    if (std::none_of(impacts->begin(), impacts->end(), is_same))
      impacts->push_back({hit.entity, player.velocity});
  }
  bool holds(Button button) const { return (buttons & button) != 0; }
  bool held_before(Button button) const { return (player.buttons & button) != 0; }
  bool may_jump() const { return settings.autojump || !held_before(kJump); }
  double height() const { return half_height(player.hull()); }
  Trace trace_line(Hull hull, const Vec3f& start, const Vec3f& end) const {
    const Rounding rounding = rules().windows_rounding();
    return core != nullptr ? core->trace(hull, start, end, rounding)
                           : trace(scene, hull, start, end, rounding);
  }
  Trace trace_to(const Vec3f& end) const { return trace_line(player.hull(), player.position, end); }
  Vec3f raised(double by) const { return r(with_z(player.position, player.position.z + by)); }
};

inline Move begin_move(const Scene& scene, const Settings& settings, Player& player, Events& events,
                       std::uint16_t buttons, const FrameSplit& split) {
  return {scene,
          settings,
          player,
          events,
          split.msec,
          buttons,
          split.tau,
          settings.speed_limit(player.gear),
          player.gravity_scale};
}

// All of a command that comes after the moving ground and before the triggers.
void move_player(Move& move, const Command& command);
void decay_punch(Move& move);
void count_down(Move& move);
void categorise(Move& move);
void check_water(Move& move);
void duck(Move& move);
void lower_eye(Player& player, const Ruleset& rules);
void jump(Move& move);
void apply_friction(Move& move);
// Edge friction's probe, from a little ahead of the feet.
Vec3f edge_probe_start(const Vec3& position, const Vec3& velocity, double speed, Hull hull);
bool is_under_probe(const Scene& scene, const Body& solid, Hull hull, const Vec3f& start, Rounding rounding);
void walk(Move& move);
void push_in_air(Move& move, const Wish& wish);
void fly(Move& move);
void slide(Move& move);
Vec3f clip_velocity(const Vec3& velocity, const Vec3& normal, double overbounce);
void swim(Move& move);
void try_water_jump(Move& move);
void continue_water_jump(Move& move);
void find_ladder(Move& move);
void climb(Move& move);
// Null unless the player stands on one that carries.
const Conveyor* conveyor_under(const Scene& scene, const Player& player);
void ride_moving_ground(Move& move, const Conveyor* belt);
void ride_moving_ground(Move& move);
// Whether the command is about to jump, and so takes along the speed of what it stands on.
bool leaps_from_ground(const Move& move);
void touch_triggers(Move& move);
bool touches(const Scene& scene, const Player& player, const Trigger& trigger);
void set_off(Player& player, Events& events, const Trigger& trigger);
void add_base_velocity(Player& player, const Vec3& push);
void teleport(Player& player, Events& events, const Vec3f& feet);

inline void clamp_velocity(Move& move) {
  const auto limit = static_cast<float>(move.settings.max_velocity);
  Vec3f& v = move.player.velocity;
  v = {std::clamp(v.x, -limit, limit), std::clamp(v.y, -limit, limit), std::clamp(v.z, -limit, limit)};
}

// Gravity comes in two halves, around the move, which keeps a fall on its parabola at any frame rate.
inline void first_half_of_gravity(Move& move) {
  Player& player = move.player;
  player.velocity.z = r(player.velocity.z - move.gravity_scale * move.settings.gravity * 0.5 * move.tau);
  player.velocity.z = r(player.velocity.z + player.base_velocity.z * move.tau);
  player.base_velocity.z = 0;
  clamp_velocity(move);
}

inline void second_half_of_gravity(Move& move) {
  Player& player = move.player;
  player.velocity.z = r(player.velocity.z - move.gravity_scale * move.settings.gravity * move.tau * 0.5);
  clamp_velocity(move);
}

}  // namespace strafeopt::goldsrc
