#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

// The solids that a player's box may meet on the way to `end`, but for one. It lasts until the next call.
const Scene& solids_on_way(const WorldFrame& frame, const Vec3f& end, int except = kNobody) {
  static thread_local Scene scratch;
  const SolidExtent from = player_box(frame);
  const SolidExtent to = player_box(frame, end);
  const SolidExtent range{SolidExtent::around(from.min, to.min).min,
                          SolidExtent::around(from.max, to.max).max};
  const Scene& scene = gather(frame, scene_on_way(frame, end), range, scratch);
  if (&scene != &scratch) {
    scratch.borrowed_nodes = scene.node_data();
    scratch.solids = scene.solids;
  }
  std::erase_if(scratch.solids, [&](const Body& solid) { return solid.entity == except; });
  for (Body& solid : scratch.solids) solid = as_met_by_player(frame, solid);
  return scratch;
}

bool is_embedded(const WorldFrame& frame) {
  const Vec3f& position = frame.player->position;
  return solids_on_way(frame, position).inside_solid(player_hull(frame), position);
}

bool is_in_the_way(const WorldFrame& frame, const EntityState& pusher, const SolidExtent& reach) {
  if (frame.player == nullptr || pusher.solidity != Solidity::solid) return false;
  if (frame.player->ground == pusher.slot) return true;
  const SolidExtent box = player_box(frame);
  return box.min.x < reach.max.x && box.min.y < reach.max.y && box.min.z < reach.max.z &&
         box.max.x > reach.min.x && box.max.y > reach.min.y && box.max.z > reach.min.z && is_embedded(frame);
}

void shove(WorldFrame& frame, const EntityState& pusher, const Vec3f& move) {
  Player& player = *frame.player;
  const Vec3f end = r(player.position + move);
  const Trace hit = sweep(solids_on_way(frame, end, pusher.slot), player_hull(frame), player.position, end);
  player.position = hit.end;
  frame.events.flags |= kCarried;
  touch_triggers(frame);
  if (frame.level.owns(hit.entity)) touch(frame, hit.entity);
}

void turn_view(WorldFrame& frame, double yaw) {
  frame.events.flags |= kViewTurned;
  frame.events.view_yaw = r(frame.events.view_yaw + yaw);
}

// Returns whether the pusher got through. `undo` puts back its origin or its angles.
template <class Undo>
bool push_player(WorldFrame& frame, EntityState& pusher, const Vec3f& move, double span, Undo undo) {
  Player& player = *frame.player;
  const Vec3f before = player.position;
  shove(frame, pusher, move);
  if (!is_embedded(frame)) return true;
  player.position = before;
  touch_triggers(frame);
  undo();
  place(frame, pusher);
  pusher.age = r(pusher.age - span);
  block(frame, pusher, kThePlayer);
  player.position = before;
  return false;
}

// The player and then the crates. `move_at` gives the move of a point, and `undo` is as above. A rotation
// turns the view by its `yaw`.
template <class MoveAt, class Undo>
bool push_all(WorldFrame& frame, EntityState& pusher, const SolidExtent& reach, double span, MoveAt move_at,
              Undo undo, std::optional<double> yaw = {}) {
  const bool moves_player = is_in_the_way(frame, pusher, reach);
  const Vec3f before = moves_player ? frame.player->position : Vec3f{};
  if (moves_player && !push_player(frame, pusher, move_at(before), span, undo)) return false;
  if (const Slot crate = frame.level.crates.empty() ? kNobody : push_crates(frame, pusher, reach, move_at);
      crate != kNobody) {
    undo();
    place(frame, pusher);
    pusher.age = r(pusher.age - span);
    block(frame, pusher, crate);
    if (moves_player) frame.player->position = before;
    return false;
  }
  if (moves_player && yaw) turn_view(frame, *yaw);
  return true;
}

void shift(WorldFrame& frame, EntityState& pusher, double span) {
  pusher.age = r(pusher.age + span);
  if (pusher.velocity == Vec3f{}) return;
  const Vec3f move = r(pusher.velocity * span);
  const SolidExtent reach{r(pusher.box.min + move), r(pusher.box.max + move)};
  const Vec3f before = pusher.origin;
  pusher.origin = r(before + move);
  place(frame, pusher);
  push_all(
      frame, pusher, reach, span, [&](const Vec3& /*point*/) { return move; },
      [&] { pusher.origin = before; });
}

bool rotate(WorldFrame& frame, EntityState& pusher, double span) {
  pusher.age = r(pusher.age + span);
  const Vec3f turn = r(pusher.spin * span);
  const Vec3f before = pusher.angles;
  const Axes old_axes = pusher.axes;
  set_angles(frame, pusher, r(before + turn));
  place(frame, pusher);
  const auto move_at = [&](const Vec3& point) {
    const Vec3f arm = r(point - pusher.origin);
    return r(pusher.axes.out(old_axes.in(arm)) - arm);
  };
  return push_all(
      frame, pusher, SolidExtent(pusher.box), span, move_at, [&] { set_angles(frame, pusher, before); },
      turn.y);
}

void unwind_angles(const WorldFrame& frame, EntityState& pusher) {
  Vec3 angles = pusher.angles;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(angles[axis]) > kMostDegrees) angles[axis] = std::fmod(angles[axis], kMostDegrees);
  }
  if (r(angles) != pusher.angles) set_angles(frame, pusher, r(angles));
}

struct Journey {
  Vec3f rate;
  double seconds = 0;
};

Journey plan_journey(const Ruleset& rules, const Vec3& from, const Vec3& to, double speed) {
  if (rules.is_windows) {
    const Vec3 way = to - from;
    const double seconds = std::sqrt(way.z * r(way.z) + way.x * way.x + way.y * way.y) / speed;
    return {r(with_z(way, r(way.z)) * r(1 / seconds)), seconds};
  }
  const Vec3 way = r(to - from);
  const double seconds = r(length(way) / speed);
  return {r(Vec3{way.x / seconds, way.y / seconds, way.z / seconds}), seconds};
}

}  // namespace

void swing_to(WorldFrame& frame, EntityState& pusher, const Vec3f& angles, double speed) {
  pusher.destination = angles;
  if (pusher.angles == angles) return end_swing(frame, pusher);
  const Journey journey = plan_journey(frame.rules, pusher.angles, angles, speed);
  pusher.spin = journey.rate;
  think_after(pusher, Think::end_swing, journey.seconds);
}

void give_pusher_turn(WorldFrame& frame, EntityState& pusher, double dt) {
  const float due = pusher.due;
  const float age = pusher.age;
  if (due <= age) return;
  const double span = due < age + dt ? r(double{due} - age) : r(dt);
  if (span != 0 && pusher.spin == Vec3f{}) {
    shift(frame, pusher, span);
  } else if (span != 0 && rotate(frame, pusher, span) && pusher.velocity != Vec3f{}) {
    const float rotated = std::exchange(pusher.age, age);
    shift(frame, pusher, span);
    pusher.age = std::max(pusher.age, rotated);
  }
  unwind_angles(frame, pusher);
  if (due > pusher.age && !pusher.is_eager) return;
  pusher.due = 0;
  frame.now = r(frame.state.clock);
  think(frame, pusher);
}

void glide_to(WorldFrame& frame, EntityState& pusher, const Vec3f& origin, double speed) {
  pusher.destination = origin;
  if (pusher.origin == origin) return end_glide(frame, pusher);
  const Journey journey = plan_journey(frame.rules, pusher.origin, origin, speed);
  pusher.velocity = journey.rate;
  think_after(pusher, Think::end_glide, journey.seconds);
}

void end_glide(WorldFrame& frame, EntityState& pusher) {
  if (!frame.rules.has_cs_entities && r(length(r(pusher.destination - pusher.origin))) > 1.0 / 32) {
    return glide_to(frame, pusher, pusher.destination, 100);
  }
  pusher.origin = pusher.destination;
  place(frame, pusher);
  pusher.velocity = {};
  pusher.due = -1;
  arrive(frame, pusher);
}

void end_swing(WorldFrame& frame, EntityState& pusher) {
  set_angles(frame, pusher, pusher.destination);
  pusher.spin = {};
  pusher.due = -1;
  arrive(frame, pusher);
}

void travel(WorldFrame& frame, EntityState& pusher, Phase phase, const Vec3f& end) {
  pusher.phase = phase;
  (frame.keys(pusher).rotates ? swing_to : glide_to)(frame, pusher, end, pusher.speed);
}

}  // namespace strafeopt::goldsrc
