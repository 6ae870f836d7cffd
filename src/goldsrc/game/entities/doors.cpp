#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum DoorFlag : int { kStartsOpen = 1, kOneWay = 16, kDoorToggles = 32, kUseOnly = 256 };

// Half-Life's door swings away from where the activator faces.
bool swings_forward(const WorldFrame& frame, const EntityState& door, const Vec3f& from,
                    const Vec3f& angles) {
  const Vec3 arm = r(from - door.origin);
  const Vec3 ahead = r(r(from + r(axes_of(frame.level.build, angles).forward * 10)) - door.origin);
  return arm.x * ahead.y - arm.y * ahead.x >= 0;
}

// Counter-Strike's goes by the side of it that the activator is on.
bool swings_forward(const Blueprint& keys, const EntityState& door, const Vec3& from) {
  const auto side = [&](int axis) {
    return from[axis] < r((door.origin + keys.mins)[axis])   ? -1
           : from[axis] > r((door.origin + keys.maxs)[axis]) ? 1
                                                             : 0;
  };
  const Vec3 arm = r(from - door.origin);
  const bool goes_by_x =
      side(0) != 0 && (side(1) == 0 || std::abs(std::trunc(arm.y)) > std::abs(std::trunc(arm.x)));
  const bool forward = goes_by_x ? side(0) * arm.y > 0 : side(1) == 0 || side(1) * arm.x < 0;
  return forward != (door.phase == Phase::returning);
}

void open_door(WorldFrame& frame, EntityState& door) {
  const Blueprint& keys = frame.keys(door);
  bool forward = true;
  if (keys.rotates && door.activator != kNobody && keys.direction.y != 0 && !keys.has_flag(kOneWay)) {
    const bool by_player = door.activator == kThePlayer;
    frame.has_seen_player |= by_player;
    const Vec3f from = by_player ? frame.player->position : frame.get(door.activator).origin;
    const Vec3f angles = by_player ? frame.body_angles : frame.get(door.activator).angles;
    forward = frame.rules.has_cs_entities ? swings_forward(keys, door, from)
                                          : swings_forward(frame, door, from, angles);
  }
  travel(frame, door, Phase::leaving, forward ? keys.away : r(-keys.away));
}

void close_door(WorldFrame& frame, EntityState& door) {
  travel(frame, door, Phase::returning, frame.keys(door).home);
}

// False if it is locked.
bool activate_door(WorldFrame& frame, EntityState& door) {
  if (is_locked(frame, door)) return false;
  if (door.phase == Phase::away && frame.keys(door).has_flag(kDoorToggles)) {
    close_door(frame, door);
  } else {
    if (door.activator == kThePlayer) heal(frame, frame.keys(door).amount);
    open_door(frame, door);
  }
  return true;
}

void reverse_door(WorldFrame& frame, EntityState& door) {
  (door.phase == Phase::returning ? open_door : close_door)(frame, door);
}

void reverse_twin(WorldFrame& frame, const EntityState& door, EntityState& twin) {
  // The game compares the twin's spin with this door's velocity, not with its spin.
  if (twin.velocity == door.velocity && twin.spin == door.velocity) {
    if (frame.keys(twin).rotates) {
      set_angles(frame, twin, door.angles);
      twin.spin = {};
    } else {
      twin.origin = door.origin;
      twin.velocity = {};
    }
  }
  reverse_door(frame, twin);
}

}  // namespace

void touch_door(WorldFrame& frame, int slot) {
  if (const EntityState& seen = frame.get(slot); !seen.listens || seen.name != 0) return;
  EntityState& door = frame.edit(slot);
  door.activator = kThePlayer;
  if (activate_door(frame, door)) door.listens = false;
}

void use_door(WorldFrame& frame, EntityState& door, const Message& message) {
  door.activator = message.activator;
  if (door.phase == Phase::home || (door.phase == Phase::away && frame.keys(door).has_flag(kDoorToggles)))
    activate_door(frame, door);
}

void door_arrives(WorldFrame& frame, EntityState& door) {
  const Blueprint& keys = frame.keys(door);
  const bool has_opened = door.phase == Phase::leaving;
  door.phase = has_opened ? Phase::away : Phase::home;
  if (has_opened && !keys.has_flag(kDoorToggles)) {
    think_after(door, Think::go_home, keys.wait);
  } else {
    door.listens = !keys.has_flag(kUseOnly);
  }
  if (has_opened && keys.has_flag(kStartsOpen)) fire(frame, keys.net_name, {door.activator, door.slot});
  fire_targets(frame, door, door.activator);
  if (!has_opened && !keys.has_flag(kStartsOpen)) fire(frame, keys.net_name, {door.activator, door.slot});
}

void block_door(WorldFrame& frame, EntityState& door, Slot victim) {
  if (door.damage != 0) hurt(frame, victim, door.damage, door.box);
  if (frame.rules.has_cs_entities) {
    if (frame.now - door.last < 0.25) return;
    door.last = r(frame.now);
  }
  if (door.wait >= 0) reverse_door(frame, door);
  const Name name = door.name;
  for (const Slot slot : frame.level.named[name]) {
    const EntityState& twin = frame.get(slot);
    const bool is_door = twin.kind == EntityKind::door && frame.keys(twin).classname != "func_water";
    if (slot != door.slot && twin.name == name && is_door && twin.wait >= 0 && !frame.skips(twin))
      reverse_twin(frame, door, frame.edit(slot));
  }
}

}  // namespace strafeopt::goldsrc
