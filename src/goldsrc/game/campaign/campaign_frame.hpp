#pragma once

#include <boost/container/small_vector.hpp>

#include "goldsrc/game/entities/pickups.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

// The entities that only Half-Life's rules move. Their roundings are those of Windows in every build.
namespace strafeopt::goldsrc {

inline Vec3f along(const Vec3& from, const Vec3& way, double share) {
  return r(from + Vec3{way.x * share, r(way.y * share), r(way.z * share)});
}

// The direction from `b` to `a`.
inline Vec3 away(const Vec3& a, const Vec3& b) {
  const Gap gap = gap_between(b, a);
  if (gap.length == 0) return {0, 0, 1};
  const Vec3 way = gap.way * r(1 / gap.length);
  return with_z(way, r(way.z));
}

// The component of some angles about a hinge.
inline double about(const Vec3& hinge, const Vec3& angles) { return dot(hinge, angles); }

// sweep.cpp
struct Sweeper {
  Box box;
  // What it passes through: itself, and the pusher that shoves it.
  std::array<Slot, 2> passes{kNobody, kNobody};
  bool meets_player = false;
  bool meets_monsters = true;
};
// The entity is kThePlayer for the player, and kNobody if nothing was met.
Trace sweep_box(const WorldFrame& frame, const Sweeper& sweeper, const Vec3f& start, const Vec3f& end);
using SlotList = boost::container::small_vector<const EntityState*, 8>;
// Those whose boxes overlap the range, in filing order. They last until an entity is next edited.
SlotList filed_within(const WorldFrame& frame, const SolidExtent& range, Solidity solidity);
// A brush's hull as a box meets it, in all three of the body's trees.
Body as_met_by_box(const WorldFrame& frame, const EntityState& brush, const Box& box);
int contents_at(const WorldFrame& frame, const Vec3& point);

// crates.cpp
enum class Bump : std::uint8_t { push, pull };
void bump_crate(WorldFrame& frame, int slot, Slot bumper, Bump bump);
void use_crate(WorldFrame& frame, EntityState& crate, const Message& message);
void wake_crates(WorldFrame& frame, const SolidExtent& range, bool lose_ground);
bool is_pushed_by(const WorldFrame& frame, const EntityState& crate, const EntityState& pusher,
                  const SolidExtent& reach);
// False if it is left in a solid.
bool shove_crate(WorldFrame& frame, EntityState& crate, const EntityState& pusher, const Vec3f& move);
void touch_triggers_with(WorldFrame& frame, EntityState& crate);
inline Sweeper sweeper_of(const WorldFrame& frame, const EntityState& crate, Slot pusher = kNobody) {
  return {bounds_of(frame.level, crate), {crate.slot, pusher}, true};
}

// Returns the crate that blocks the pusher, if one does; all are then back where they were.
template <class MoveAt>
Slot push_crates(WorldFrame& frame, const EntityState& pusher, const SolidExtent& reach, MoveAt move_at) {
  if (is_wet(frame.keys(pusher).skin)) wake_crates(frame, reach, false);
  if (pusher.solidity != Solidity::solid) return kNobody;
  boost::container::small_vector<std::pair<Slot, Vec3f>, 4> moved;
  // Further than a pusher goes in a frame from under a crate that rides it.
  const Box near = Box{reach.min, reach.max}.grown({256, 256, 256});
  for (const Slot slot : frame.level.crates) {
    const SolidExtent& box = placed_in(frame.level, frame.state, slot).box;
    if (!near.overlaps({box.min, box.max}) || !is_pushed_by(frame, frame.get(slot), pusher, reach)) continue;
    EntityState& crate = frame.edit(slot);
    moved.emplace_back(slot, crate.origin);
    if (shove_crate(frame, crate, pusher, move_at(centre_of(crate.box)))) continue;
    for (const auto& [other, origin] : moved) {
      frame.edit(other).origin = origin;
      place(frame, frame.edit(other));
    }
    return slot;
  }
  return kNobody;
}

// crate_turn.cpp
void give_crate_turn(WorldFrame& frame, EntityState& crate, double dt);

// tracks.cpp. A node is halted while it is disabled, and has acted while it is switched to its `alt`.
struct TrackPoint {
  Vec3f point;
  // kNobody at the end of the line.
  Slot node = kNobody;
};
void link_tracks(const WorldFrame& frame, Level& level);
void use_track(WorldFrame& frame, EntityState& node, const Message& message);
Slot next_node(const WorldFrame& frame, Slot node);
Slot previous_node(const WorldFrame& frame, Slot node);
// Null unless the first of this name is a node.
const EntityState* node_named(const WorldFrame& frame, Name name);
// A real look takes a disabled node to be missing.
TrackPoint look_along(const WorldFrame& frame, TrackPoint from, double height, double distance, bool is_real);
// In x and y, of those that follow from `first`.
Slot nearest_node(const WorldFrame& frame, Slot first, const Vec3& point);

// track_trains.cpp. A train is halted while it has no controls.
void find_track(WorldFrame& frame, EntityState& train);
void find_nearest_track(WorldFrame& frame, EntityState& train);
void steer(WorldFrame& frame, EntityState& train);
void end_line(WorldFrame& frame, EntityState& train);
void use_track_train(WorldFrame& frame, EntityState& train, const Message& message);
void block_track_train(WorldFrame& frame, EntityState& train, Slot victim);
bool is_at_controls(const WorldFrame& frame, int slot);
// `fresh` has the buttons that were not held before.
void drive(WorldFrame& frame, int buttons, int fresh);

// track_changes.cpp
void find_ends(WorldFrame& frame, EntityState& change);
void use_track_change(WorldFrame& frame, EntityState& change, const Message& message);
void send_track_change(WorldFrame& frame, EntityState& change, bool up);
void track_change_arrives(WorldFrame& frame, EntityState& change);

// pendulums.cpp
void use_pendulum(WorldFrame& frame, EntityState& pendulum);
void sway(WorldFrame& frame, EntityState& pendulum);
void halt_pendulum(WorldFrame& frame, EntityState& pendulum, const Vec3f& angles);
void touch_pendulum(WorldFrame& frame, const EntityState& pendulum);

// wheels.cpp
void list_gang(const Level& level, Blueprint& wheel);
void use_wheel(WorldFrame& frame, EntityState& wheel);
void let_go(WorldFrame& frame, EntityState& wheel);
void unwind(WorldFrame& frame, EntityState& wheel);
void use_wheel_door(WorldFrame& frame, EntityState& door, const Message& message);

// hands.cpp
void use_hands(WorldFrame& frame, int buttons, int fresh);
// The crowbar's think.
void swing_again(WorldFrame& frame);

// blasts.cpp
void explode(WorldFrame& frame, EntityState& explosion);
// A breakable's own explosion.
void set_off_charge(WorldFrame& frame, const EntityState& breakable);

// beams.cpp
void use_beam(WorldFrame& frame, EntityState& beam, const Message& message);
void burn(WorldFrame& frame, EntityState& beam);

// monsters.cpp
void stand_on_floor(WorldFrame& frame, EntityState& monster);
void give_cues(WorldFrame& frame, Name name);
void use_script(WorldFrame& frame, EntityState& script);
void end_script(WorldFrame& frame, EntityState& script);

// tour.cpp
// Whether the box overlaps a trigger_transition of this landmark, or there is none.
bool is_in_transition(const WorldFrame& frame, Name landmark, const SolidExtent& box);
void send_messenger(WorldFrame& frame, const Blueprint& change);
// Takes the frame's player and state to the map that its events name.
void follow_change(const World& world, WorldFrame& frame);

}  // namespace strafeopt::goldsrc
