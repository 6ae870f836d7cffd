#include <numbers>
#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum TrackTrainFlag : int { kStaysLevel = 1, kNeverReverses = 4 };
enum NodeFlag : int { kMessageOnce = 2, kTakesControls = 8 };

Vec3f bearing_of(const Vec3& way) {
  const auto degrees = [](double y, double x) {
    const double angle = r(std::atan2(y, x) * 180 / std::numbers::pi);
    return angle < 0 ? r(angle + 360) : angle;
  };
  if (way.x == 0 && way.y == 0) return {way.z > 0 ? 90.0F : 270.0F, 180, 0};
  return r(Vec3{degrees(way.z, r(horizontal_length(way))), degrees(way.y, way.x) + 180, 0});
}

Vec3f wrapped(Vec3 angles) {
  for (int axis = 0; axis < 3; ++axis) {
    while (angles[axis] < 0) angles[axis] += 360;
    while (angles[axis] > 360) angles[axis] -= 360;
  }
  return r(angles);
}

double arc(double to, double from) {
  const double turn = to - from;
  return turn < -180 ? turn + 360 : turn > 180 ? turn - 360 : turn;
}

void steer_after(EntityState& train, double seconds, bool is_eager) {
  think_after(train, Think::steer, seconds);
  train.is_eager = is_eager;
}

void turn_along_track(WorldFrame& frame, EntityState& train, bool has_track_ahead) {
  const Blueprint& keys = frame.keys(train);
  const Vec3f front =
      look_along(frame, {train.origin, train.corner}, keys.height, keys.wheels > 0 ? keys.wheels : 100, false)
          .point;
  const Vec3f way = r(front - train.origin);
  if (const Vec3f angles = wrapped(train.angles); angles != train.angles) set_angles(frame, train, angles);
  const Vec3f& own = train.angles;
  const Vec3f wanted = !has_track_ahead || (way.x == 0 && way.y == 0) ? own : wrapped(bearing_of(way));
  train.spin.y = r(arc(wanted.y, own.y) * 10);
  train.spin.x = keys.has_flag(kStaysLevel) ? 0 : r(r(arc(wanted.x, own.x)) * 10);
  if (keys.bank == 0) return;
  train.spin.z = train.spin.y < -5  ? r(arc(r(360.0 - keys.bank), own.z))
                 : train.spin.y > 5 ? r(arc(keys.bank, own.z))
                                    : r(arc(0, own.z) * 4);
}

void pass_node(WorldFrame& frame, EntityState& train, Slot node) {
  const Blueprint& keys = frame.level.blueprints[node];
  if (const Name message = frame.get(node).message; message != 0) {
    fire(frame, message, {train.slot, train.slot});
    if (keys.has_flag(kMessageOnce)) frame.edit(node).message = 0;
  }
  train.is_halted = train.is_halted || keys.has_flag(kTakesControls);
  if (train.is_halted && keys.speed != 0) train.speed = keys.speed;
}

// Its `wait` keeps the speed that it had.
void run_out(WorldFrame& frame, EntityState& train, const Vec3f& end) {
  const Vec3f way = r(end - train.origin);
  const double distance = r(length(way));
  train.wait = std::exchange(train.speed, 0.0F);
  train.spin = {};
  if (distance == 0) return end_line(frame, train);
  train.velocity = r(way * (train.wait / distance));
  train.is_eager = false;
  think_after(train, Think::end_line, distance / train.wait);
}

}  // namespace

void find_track(WorldFrame& frame, EntityState& train) {
  const Blueprint& keys = frame.keys(train);
  const EntityState* node = node_named(frame, train.target);
  if (node == nullptr) return;
  train.corner = node->slot;
  const Vec3f place_on_track = r(node->origin + Vec3{0, 0, keys.height});
  const Vec3f front =
      look_along(frame, {place_on_track, train.corner}, keys.height, keys.wheels, false).point;
  Vec3f angles = bearing_of(r(front - place_on_track));
  if (keys.has_flag(kStaysLevel)) angles.x = 0;
  set_angles(frame, train, angles);
  train.origin = place_on_track;
  place(frame, train);
  train.speed = keys.start_speed;
  steer_after(train, 0.1, false);
}

void find_nearest_track(WorldFrame& frame, EntityState& train) {
  double least = 1024;
  for (Slot slot = 1; slot < static_cast<Slot>(frame.level.blueprints.size()); ++slot) {
    if (frame.level.blueprints[slot].kind != EntityKind::track || frame.get(slot).kind != EntityKind::track)
      continue;
    const double distance = r(length(r(train.origin - frame.get(slot).origin)));
    if (distance >= least) continue;
    least = distance;
    train.corner = slot;
  }
  if (train.corner != kNobody && train.speed != 0) steer_after(train, 0.1, false);
}

void steer(WorldFrame& frame, EntityState& train) {
  if (train.speed == 0 || train.corner == kNobody) return;
  const FiringGuard guard(frame, train);
  const TrackPoint ahead =
      look_along(frame, {train.origin, train.corner}, frame.keys(train).height, r(train.speed * 0.1), true);
  const Vec3 way = ahead.point - train.origin;
  train.velocity = r(with_z(way, r(way.z)) * 10);
  turn_along_track(frame, train, ahead.node != kNobody);
  if (ahead.node == kNobody) return run_out(frame, train, ahead.point);
  if (const Slot old = std::exchange(train.corner, ahead.node); old != ahead.node)
    pass_node(frame, train, train.speed < 0 ? old : ahead.node);
  steer_after(train, 0.5, true);
}

void end_line(WorldFrame& frame, EntityState& train) {
  train.velocity = train.spin = {};
  Slot last = train.corner;
  if (last == kNobody) return;
  for (std::size_t left = frame.level.blueprints.size(); left > 0; --left) {
    const Slot further = (train.wait < 0 ? previous_node : next_node)(frame, last);
    if (further == kNobody || frame.get(further).is_halted) break;
    last = further;
  }
  fire(frame, frame.level.blueprints[last].net_name, {train.slot, train.slot});
}

void use_track_train(WorldFrame& frame, EntityState& train, const Message& message) {
  const Blueprint& keys = frame.keys(train);
  if (message.signal == Signal::set) {
    const double top = std::trunc(keys.speed);
    const double notch = (top == 0 ? 0 : std::trunc(std::trunc(train.speed * 4.0) / top)) + message.value;
    train.speed = r(std::clamp(notch / 4, keys.has_flag(kNeverReverses) ? 0.0 : -1.0, 1.0) * keys.speed);
    return steer(frame, train);
  }
  if (!message.switches(train.speed != 0)) return;
  if (train.speed == 0) {
    train.speed = keys.speed;
    return steer(frame, train);
  }
  train.speed = 0;
  train.velocity = train.spin = {};
  train.think = Think::nothing;
}

void block_track_train(WorldFrame& frame, EntityState& train, Slot victim) {
  EntityState* crate = victim == kThePlayer ? nullptr : &frame.edit(victim);
  Vec3f& velocity = crate != nullptr ? crate->velocity : frame.player->velocity;
  if (crate == nullptr && frame.player->ground == train.slot) {
    if (velocity.z == 0) velocity.z = std::min(50.0F, std::abs(train.speed));
    return;
  }
  velocity = r(away(crate != nullptr ? crate->origin : frame.player->position, train.origin) * train.damage);
  if (train.damage > 0) hurt(frame, victim, train.damage, train.box);
}

bool is_at_controls(const WorldFrame& frame, int slot) {
  if (!frame.level.owns(slot)) return false;
  const EntityState& train = frame.get(slot);
  const SolidExtent& controls = frame.keys(train).controls;
  return train.kind == EntityKind::track_train && !train.is_halted &&
         Box{controls.min, controls.max}.contains(train.axes.in(r(frame.player->position - train.origin)));
}

void drive(WorldFrame& frame, int buttons, int fresh) {
  Player& player = *frame.player;
  int ground = player.ground;
  bool goes_on = player.on_ground() && (buttons & (kMoveLeft | kMoveRight)) == 0;
  if (player.gear.has(kJustArrived)) {
    ground = sweep_box(frame, {.meets_monsters = false}, player.position, r(player.position - Vec3{0, 0, 38}))
                 .entity;
    goes_on = goes_on && is_at_controls(frame, ground);
  }
  if (frame.level.owns(ground)) {
    const EntityState& floor = frame.get(ground);
    goes_on =
        goes_on && !(floor.kind == EntityKind::track_train ? floor.is_halted : frame.keys(floor).has_flag(2));
  }
  player.gear.set(kDriving, goes_on);
  if (!goes_on) return;
  player.velocity = {};
  if ((fresh & (kForward | kBack)) != 0 && frame.level.owns(ground))
    use(frame, ground, {kThePlayer, kThePlayer, Signal::set, (fresh & kForward) != 0 ? 1.0F : -1.0F});
}

}  // namespace strafeopt::goldsrc
