#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "goldsrc/game/rules/weapons.hpp"
#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// An entity's place in the game's list. The world is 0.
using Slot = std::int16_t;
inline constexpr Slot kNobody = -1;
inline constexpr Slot kThePlayer = -2;

// An index into Level::names. The empty name, 0, matches nothing.
using Name = std::int32_t;

// The pushers come first.
enum class EntityKind : std::uint8_t {
  door,
  button,
  plat,
  train,
  rotor,
  breakable,
  conveyor,
  track_train,
  track_change,
  pendulum,
  wheel,
  wheel_door,
  charger,
  wall,
  wall_toggle,
  button_target,
  crate,
  cycler,
  monster,
  plat_trigger,
  armoury,
  item,
  trigger_multiple,
  trigger_counter,
  gravity,
  friction,
  teleport,
  push,
  hurt,
  change_level,
  transition,
  relay,
  automatic,
  change_target,
  global,
  game_counter,
  counter_set,
  manager,
  multisource,
  equip,
  strip,
  delay,
  track,
  explosion,
  beam,
  script,
  reload,
  carried,
  unmodelled,
  inert,
};

enum class Solidity : std::uint8_t { absent, passable, trigger, solid };
// A plat's home is its bottom. Whatever switches is off at home, and on when away.
enum class Phase : std::uint8_t { home, leaving, away, returning };
enum class Signal : std::uint8_t { toggle, on, off, set };
enum class Think : std::uint8_t {
  nothing,
  end_glide,
  end_swing,
  go_home,
  depart,
  speed_up,
  slow_down,
  hold,
  use_self,
  shatter,
  vanish,
  act,
  perish,
  find_track,
  find_nearest_track,
  steer,
  end_line,
  sway,
  halt,
  let_go,
  unwind,
};

// What an entity's keys say, with the game's defaults filled in. It never changes.
struct Blueprint {
  struct Cue {
    Name name = 0;
    float offset = 0;
  };

  EntityKind kind = EntityKind::inert;
  std::string classname;
  // The N of "*N", or -1.
  int model = -1;
  std::array<std::int32_t, kHullCount> heads{kEmpty, kEmpty, kEmpty};
  // The model's bounds, grown by 1.
  Vec3f mins, maxs;
  int flags = 0;
  int skin = 0;
  Name name = 0, target = 0, kill_target = 0, master = 0, net_name = 0, message = 0, global = 0;
  // A trigger_changetarget's new target, or a trigger_changelevel's landmark.
  Name other_name = 0;
  // Under it, the entity is one and the same in every map that has it.
  Name global_name = 0;
  float speed = 0, wait = 0, delay = 0, damage = 0, health = 0;
  // The one further number that a class has: a scale, a count, a mode, or the health that a door gives.
  float amount = 0;
  // A door's, button's or plat's two ends: origins, or angles if it rotates.
  Vec3f home, away;
  // The direction of a push or a belt, or a hinge.
  Vec3f direction;
  bool rotates = false;
  // Whether the use key can pick it.
  bool is_usable = false;
  // A plat trigger's plat.
  Slot owner = kNobody;
  std::vector<Cue> plan;
  // What an armoury_entity or a game_player_equip gives.
  std::vector<Weapon> weapons;
  // A multisource's inputs, or a wheel's gang.
  std::vector<Slot> inputs;

  // The rest is Half-Life's alone.
  // The hull for a box that is wider than the player.
  std::int32_t large_head = kEmpty;
  // A trigger_changelevel's, in small letters. Its `message` is the changetarget, and `wait` the changedelay.
  std::string next_map;
  // A track train's.
  float height = 0, wheels = 0, bank = 0, start_speed = 0;
  SolidExtent controls;
  // A node's links.
  Slot next = kNobody, previous = kNobody, alt = kNobody;
  // A track change's top and bottom tracks, or a beam's two ends.
  std::array<Name, 2> ends{};
  // Whether a plat turns as it travels, and to what angles at the top.
  bool turns = false;
  Vec3f top_angles;
  // What a breakable leaves behind, and the size of its blast.
  int spawn_object = 0;
  float blast = 0;
  // Whether it travels to the next map when it is near the change.
  bool is_loose = false;

  bool has_flag(int flag) const { return (flags & flag) != 0; }
  // Whether it has a place in the scene; a few have a box and no model.
  bool is_brush() const { return model >= 0 || (kind >= EntityKind::cycler && kind <= EntityKind::item); }
  // Whether it is solid as its box, and not as its model's hulls.
  bool is_box() const { return kind >= EntityKind::crate && kind <= EntityKind::monster; }
  // Whether the use key works it for as long as it is held.
  bool is_steady() const {
    return kind == EntityKind::charger || kind == EntityKind::crate || kind == EntityKind::wheel;
  }
  bool is_healer() const { return kind == EntityKind::hurt && damage <= 0; }
  Vec3 size() const { return r(maxs - mins); }
};

// The part of EntityState::filed that counts placings; the cell is above it.
inline constexpr std::uint64_t kPlacingBits = (std::uint64_t{1} << 56U) - 1;

// The part of an entity that can change.
struct EntityState {
  Slot slot = 0;
  // The slot that its blueprint spawned in: its own, unless it was created later.
  Slot blueprint = 0;
  EntityKind kind = EntityKind::inert;
  Solidity solidity = Solidity::absent;
  Phase phase = Phase::home;
  Think think = Think::nothing;
  float due = 0;
  // A pusher's own time.
  float age = 0;
  Vec3f origin, angles, velocity, spin;
  SolidExtent box;
  // Its cell in the filing tree, then when it joined it: ties between entities go to the lower number.
  std::uint64_t filed = 0;
  Axes axes;
  // Where a glide or a swing ends.
  Vec3f destination;
  Name name = 0, target = 0, message = 0;
  Slot activator = kNobody;
  // A train's corner, or a track train's node.
  Slot corner = kNobody;
  // What a crate stands on, or a track change's train; and its top and bottom nodes.
  Slot partner = kNobody;
  std::array<Slot, 2> nodes{kNobody, kNobody};
  Signal signal = Signal::toggle;
  bool listens = false;
  bool is_doomed = false;
  bool is_halted = false;
  // A train has departed; a plat, or an entity that is not modelled, has been used.
  bool has_acted = false;
  // A track train that thinks on every turn, or a crate that has not come to rest.
  bool is_eager = false;
  bool is_grounded = false;
  // A global entity that is in another map's hands.
  bool is_asleep = false;
  float speed = 0, wait = 0, delay = 0, damage = 0, health = 0;
  // Times of the clock: from when it may act again, and when it last did.
  float ready = 0, last = 0;
  // A counter's or an armoury's count, a manager's next cue, or a bit for each of a multisource's inputs that
  // is on.
  std::int64_t count = 0;

  bool is_pusher() const { return kind <= EntityKind::wall_toggle; }
  // False for an item that a breakable has left, which has nothing of its maker's.
  bool has_own_keys() const { return kind != EntityKind::item || slot == blueprint; }
  bool is_turned() const { return solidity == Solidity::solid && angles != Vec3f{}; }
  // Whether a later turn will do anything.
  bool is_pending() const {
    return is_doomed || due > (is_pusher() ? age : 0) || (is_eager && kind == EntityKind::crate);
  }
  bool operator==(const EntityState&) const = default;
};

}  // namespace strafeopt::goldsrc
