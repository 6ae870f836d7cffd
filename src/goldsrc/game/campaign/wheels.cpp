// A momentary_rot_button and its momentary_door. A wheel turns from its keys' `home` to their `away`, which
// are `amount` degrees apart, and unwinds at their `start_speed`. Its `count` is the way that it turns, and
// it has acted while it is held.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kUnwinds = 16;

double share_turned(const Blueprint& keys, double angle) {
  return keys.amount == 0 ? 0 : r((angle - about(keys.direction, keys.home)) / keys.amount);
}

void send_share(WorldFrame& frame, const EntityState& wheel, double share) {
  fire(frame, wheel.target, {wheel.slot, wheel.slot, Signal::set, static_cast<float>(share)});
}

void stop_wheel(WorldFrame& frame, EntityState& wheel, const Vec3f& angles) {
  wheel.spin = {};
  set_angles(frame, wheel, angles);
}

void hold_wheel(WorldFrame& frame, EntityState& wheel, double share) {
  const Blueprint& keys = frame.keys(wheel);
  if (!std::exchange(wheel.has_acted, true)) wheel.count = -wheel.count;
  wheel.due = r(wheel.age + 0.1);
  if (wheel.count > 0 && share >= 1) return stop_wheel(frame, wheel, keys.away);
  if (wheel.count < 0 && share <= 0) return stop_wheel(frame, wheel, keys.home);
  wheel.due = r(wheel.due + 0.1);
  wheel.spin = r(keys.direction * (static_cast<double>(wheel.count) * keys.speed));
  wheel.think = Think::let_go;
}

}  // namespace

void list_gang(const Level& level, Blueprint& wheel) {
  wheel.inputs.clear();
  for (const EntityState& other : level.entities) {
    if (other.kind == EntityKind::wheel && other.target != 0 && other.target == wheel.target)
      wheel.inputs.push_back(other.slot);
  }
}

void use_wheel(WorldFrame& frame, EntityState& wheel) {
  const Blueprint& keys = frame.keys(wheel);
  const double share = share_turned(keys, about(keys.direction, wheel.angles));
  for (const Slot slot : keys.inputs) {
    if (frame.get(slot).kind == EntityKind::wheel) hold_wheel(frame, frame.edit(slot), share);
  }
  double ahead = about(keys.direction, wheel.spin) * (double{wheel.due} - wheel.age);
  if (keys.direction.z == 0) ahead = r(ahead);
  send_share(frame, wheel, share_turned(keys, r(about(keys.direction, wheel.angles) + ahead)));
}

void let_go(WorldFrame& frame, EntityState& wheel) {
  wheel.spin = {};
  wheel.has_acted = false;
  wheel.think = Think::nothing;
  if (!frame.keys(wheel).has_flag(kUnwinds) || frame.keys(wheel).start_speed <= 0) return;
  wheel.count = -1;
  think_after(wheel, Think::unwind, 0.1);
}

void unwind(WorldFrame& frame, EntityState& wheel) {
  const Blueprint& keys = frame.keys(wheel);
  const double share = share_turned(keys, about(keys.direction, wheel.angles));
  for (const Slot slot : keys.inputs) {
    if (frame.get(slot).kind != EntityKind::wheel) continue;
    EntityState& one = frame.edit(slot);
    const Blueprint& its = frame.keys(one);
    if (share <= 0) {
      stop_wheel(frame, one, its.home);
      one.think = Think::nothing;
      one.due = -1;
    } else {
      one.spin = r(its.direction * -its.start_speed);
      one.due = r(one.age + 0.1);
    }
  }
  if (share > 0) send_share(frame, wheel, share);
}

void use_wheel_door(WorldFrame& frame, EntityState& door, const Message& message) {
  if (message.signal != Signal::set) return;
  const Blueprint& keys = frame.keys(door);
  const double share = std::clamp(message.value, 0.0F, 1.0F);
  const Vec3 way = keys.away - keys.home;
  const Vec3f goal = r(keys.home + Vec3{r(way.x * share), way.y * share, r(way.z) * share});
  const double speed = r(length(goal - door.origin) * 10);
  if (speed != 0 && !(door.is_pending() && door.destination == goal)) glide_to(frame, door, goal, speed);
}

}  // namespace strafeopt::goldsrc
