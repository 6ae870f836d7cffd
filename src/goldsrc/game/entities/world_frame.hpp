#pragma once

#include <utility>

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

// What a firing passes on.
struct Message {
  Slot activator = kNobody;
  Slot caller = kNobody;
  Signal signal = Signal::toggle;
  float value = 0;

  // Whether a thing that switches heeds it.
  bool switches(bool is_on) const { return signal != (is_on ? Signal::on : Signal::off); }
};

// One frame of the moving world in progress. Each kind of entity is a few functions over it, in a file of its
// own.
struct WorldFrame {
  const Level& level;
  const Scene& whole;
  // The whole scene, or a cut of it.
  Surroundings near;
  const Ruleset& rules;
  WorldState& state;
  // Null while the map loads.
  Player* player = nullptr;
  Events& events;
  // The time that entities see.
  double now = 0;
  // Pitch, yaw and roll: what the player looks along, and how the player's body is turned.
  Vec3f view, body_angles;
  // How deeply firings are nested, and how many there have been.
  int depth = 0;
  int firings = 0;
  // Whether a firing has asked where the player is.
  bool has_seen_player = false;
  // See kTallHead.
  bool is_player_tall = false;
  bool auto_switch = false;
  // Those of the command, if there is one.
  const Settings* settings = &level.source->hosting.settings;

  const EntityState& get(int slot) const { return entity_in(level, state, slot); }
  EntityState& edit(int slot) { return edit_entity(level, state, slot); }
  const Blueprint& keys(const EntityState& entity) const { return level.blueprint(entity); }
  bool skips(const EntityState& entity) const {
    return state.skips_bystanders && level.is_bystander[entity.blueprint];
  }
  // A scene that holds for a player's centre anywhere in the box.
  const Scene& scene_for(const Box& box) const {
    return near.box.contains(box.min) && near.box.contains(box.max) ? *near.scene : whole;
  }
};

// Counts a step of a chain of firings while it lasts. Throws InputError for a chain without end.
class FiringGuard {
 public:
  FiringGuard(WorldFrame& frame, const EntityState& entity);
  FiringGuard(const FiringGuard&) = delete;
  FiringGuard& operator=(const FiringGuard&) = delete;
  ~FiringGuard() { --frame_.depth; }

 private:
  WorldFrame& frame_;
};

// geometry.cpp
SolidExtent player_box(const WorldFrame& frame, const Vec3f& position);
inline SolidExtent player_box(const WorldFrame& frame) { return player_box(frame, frame.player->position); }
// The hull with which the player meets entities, and a body as that hull finds it.
inline Hull player_hull(const WorldFrame& frame) {
  return frame.is_player_tall ? Hull::standing : frame.player->hull();
}
Body as_met_by_player(const WorldFrame& frame, Body body);
// A scene that holds for that hull on the way from the player to `end`.
const Scene& scene_on_way(const WorldFrame& frame, const Vec3f& end);
// The way from one point to another and its length, as the Windows builds leave them.
struct Gap {
  Vec3 way;
  double length = 0;
};
Gap gap_between(const Vec3& from, const Vec3& to);
Vec3 centre_of(const SolidExtent& box);
Vec3f toward(const Vec3& way);
Axes axes_of(Build build, const Vec3f& angles);
void set_angles(const WorldFrame& frame, EntityState& entity, const Vec3f& angles);
// About its origin: the blueprint's `mins` and `maxs`, but for an item that a breakable has left.
Box bounds_of(const Level& level, const EntityState& entity);
void place(WorldFrame& frame, EntityState& entity);
// Whether the box comes within this distance of a point, as the game rounds it.
bool is_within(const SolidExtent& box, const Vec3& point, double distance);
// The entities whose boxes overlap `range`, in filing order, with the world before and the shapes after. The
// result is `from` itself if that will do, and otherwise `scratch`, which borrows its nodes. Solids that no
// hull can meet within `reach` are left out.
const Scene& gather(const WorldFrame& frame, const Scene& from, const SolidExtent& range, Scene& scratch,
                    const std::optional<Box>& reach = {});

// slots.cpp
// Null if there is none.
const EntityState* first_named(const WorldFrame& frame, Name name);
Registers& edit_registers(WorldFrame& frame);
void set_global(WorldFrame& frame, Name name, int value);
EntityState& create(WorldFrame& frame, EntityKind kind, const EntityState& maker);
void doom(WorldFrame& frame, EntityState& entity);
void vanish(WorldFrame& frame, EntityState& entity);
// The world's pass.
void give_turns(WorldFrame& frame, double dt);

// firing.cpp
void fire(WorldFrame& frame, Name name, const Message& message);
void fire_targets(WorldFrame& frame, const EntityState& entity, Slot activator,
                  Signal signal = Signal::toggle);
void use(WorldFrame& frame, int slot, const Message& message);
void touch(WorldFrame& frame, int slot);
void think(WorldFrame& frame, EntityState& entity);
void arrive(WorldFrame& frame, EntityState& entity);
// The victim is the player or a crate.
void block(WorldFrame& frame, EntityState& entity, Slot victim);

// health.cpp. Harm from a source's box also knocks the player back.
void harm(WorldFrame& frame, double amount, const SolidExtent* source = nullptr);
void harm_past_armor(WorldFrame& frame, double amount, const SolidExtent* source = nullptr);
// Harms the player, or damages a brush.
void hurt(WorldFrame& frame, Slot victim, double amount, const SolidExtent& source);
void suffer_poison(WorldFrame& frame);
void heal(WorldFrame& frame, double amount);
void breathe(WorldFrame& frame);
void suffer_fall(WorldFrame& frame, double falling);

// pushers.cpp. An angle is wound back once it is past this.
inline constexpr double kMostDegrees = 3600;
void give_pusher_turn(WorldFrame& frame, EntityState& pusher, double dt);
void swing_to(WorldFrame& frame, EntityState& pusher, const Vec3f& angles, double speed);
void glide_to(WorldFrame& frame, EntityState& pusher, const Vec3f& origin, double speed);
void end_glide(WorldFrame& frame, EntityState& pusher);
void end_swing(WorldFrame& frame, EntityState& pusher);
// Glides or swings a door, button or plat to one of its ends.
void travel(WorldFrame& frame, EntityState& pusher, Phase phase, const Vec3f& end);
inline void think_after(EntityState& pusher, Think think, double seconds) {
  pusher.think = think;
  pusher.due = r(pusher.age + seconds);
}
inline void think_at(EntityState& entity, Think think, double time) {
  entity.think = think;
  entity.due = r(time);
}

// doors.cpp
void touch_door(WorldFrame& frame, int slot);
void use_door(WorldFrame& frame, EntityState& door, const Message& message);
void door_arrives(WorldFrame& frame, EntityState& door);
void block_door(WorldFrame& frame, EntityState& door, Slot victim);

// buttons.cpp
// A key that stays held works only what is steady.
void press_use_key(WorldFrame& frame, bool is_new);
void touch_button(WorldFrame& frame, int slot);
void use_button(WorldFrame& frame, EntityState& button, const Message& message);
void button_arrives(WorldFrame& frame, EntityState& button);
void use_button_target(WorldFrame& frame, EntityState& button, const Message& message);
void strike_button(WorldFrame& frame, int slot);

// plats.cpp
void touch_plat_trigger(WorldFrame& frame, const Blueprint& trigger);
void send_plat(WorldFrame& frame, EntityState& plat, bool up);
void use_plat(WorldFrame& frame, EntityState& plat, const Message& message);
void plat_arrives(WorldFrame& frame, EntityState& plat);
void block_plat(WorldFrame& frame, EntityState& plat, Slot victim);

// trains.cpp
void start_train(WorldFrame& frame, EntityState& train);
void depart(WorldFrame& frame, EntityState& train);
void use_train(WorldFrame& frame, EntityState& train);
void train_arrives(WorldFrame& frame, EntityState& train);
void block_train(WorldFrame& frame, EntityState& train, Slot victim);

// rotors.cpp
void use_rotor(WorldFrame& frame, EntityState& rotor);
void speed_up(WorldFrame& frame, EntityState& rotor);
void slow_down(WorldFrame& frame, EntityState& rotor);
void hold(EntityState& rotor);
void touch_rotor(WorldFrame& frame, int slot);

// walls.cpp
void use_wall_toggle(WorldFrame& frame, EntityState& wall, const Message& message);
enum BreakableFlag : int {
  kBreaksOnlyWhenFired = 1,
  kBreaksOnImpact = 2,
  kBreaksUnderfoot = 4,
  kCrateBreaks = 128,
  kBreaksAtOneBlow = 256
};
inline constexpr float kUnbreakableGlass = 7;
void touch_breakable(WorldFrame& frame, int slot);
void shatter(WorldFrame& frame, EntityState& breakable);
// Takes health off a breakable or a crate, and works a button that heeds blows.
void damage(WorldFrame& frame, int slot, double amount);

// triggers.cpp
void touch_triggers(WorldFrame& frame);
void touch_trigger(WorldFrame& frame, int slot);
void activate_trigger(WorldFrame& frame, int slot, Slot activator);
// A trigger_hurt's dose, if one is due, for the player or a crate.
void dose_from(WorldFrame& frame, int slot, Slot victim);
void use_trigger(WorldFrame& frame, EntityState& trigger, const Message& message);

// pickups.cpp
void drop_pickup(WorldFrame& frame, EntityState& pickup);
// Armouries, weapons and monsters, which fall once the map has loaded.
void drop_the_rest(WorldFrame& frame, std::span<EntityState> entities);
// What a breakable's `spawnobject` makes.
void leave_item(WorldFrame& frame, const EntityState& breakable);
// Makes the entity a weapon in the player's hands.
void carry(WorldFrame& frame, EntityState& weapon, Tool tool);
void use_charger(WorldFrame& frame, EntityState& charger, const Message& message);
void touch_armoury(WorldFrame& frame, int slot);
void touch_item(WorldFrame& frame, int slot);
// A game_player_equip or a player_weaponstrip.
void use_outfitter(WorldFrame& frame, const EntityState& entity, const Message& message);

// logic.cpp
bool is_locked(const WorldFrame& frame, const EntityState& entity);
void use_logic(WorldFrame& frame, EntityState& entity, const Message& message);
void logic_acts(WorldFrame& frame, EntityState& entity);

}  // namespace strafeopt::goldsrc
