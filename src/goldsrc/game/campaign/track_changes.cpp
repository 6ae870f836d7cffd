// A func_trackchange or a func_trackautochange. Its `count` is how it last judged its train. An automatic one
// is halted while the end that it wants is the bottom.

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum TrainStanding : std::uint8_t { kTrainClear, kTrainBlocks, kTrainAboard };
enum TrackEnd : std::uint8_t { kTopEnd, kBottomEnd };
constexpr int kOnlySwings = 16;

bool is_automatic(const WorldFrame& frame, const EntityState& change) {
  return frame.keys(change).classname == "func_trackautochange";
}

// kNobody on the way.
Slot node_here(const EntityState& change) {
  return change.phase == Phase::away   ? change.nodes[kTopEnd]
         : change.phase == Phase::home ? change.nodes[kBottomEnd]
                                       : kNobody;
}

bool has_train(const WorldFrame& frame, const EntityState& change) {
  return change.partner != kNobody && frame.get(change.partner).kind == EntityKind::track_train;
}

TrainStanding judge_train(const WorldFrame& frame, const EntityState& change) {
  const Slot node = node_here(change);
  if (node == kNobody || !has_train(frame, change)) return kTrainClear;
  const EntityState& train = frame.get(change.partner);
  const Blueprint& links = frame.level.blueprints[node];
  if (train.corner == kNobody ||
      (train.corner != node && train.corner != links.previous && train.corner != links.next))
    return kTrainClear;
  if (train.speed != 0) return kTrainBlocks;
  const double distance = r(horizontal_length(r(change.origin - train.origin)));
  const double wheels = frame.keys(train).wheels;
  return distance < wheels ? kTrainAboard : distance > wheels + 150 ? kTrainClear : kTrainBlocks;
}

void enable_node(WorldFrame& frame, Slot node, bool is_enabled) {
  if (node != kNobody) frame.edit(node).is_halted = !is_enabled;
}

void signal_ends(WorldFrame& frame, EntityState& change, Phase phase) {
  if (change.nodes[kTopEnd] == kNobody || change.nodes[kBottomEnd] == kNobody) return;
  if (!is_automatic(frame, change)) {
    enable_node(frame, change.nodes[kTopEnd], phase == Phase::away);
    return enable_node(frame, change.nodes[kBottomEnd], phase == Phase::home);
  }
  const Slot wanted = next_node(frame, change.nodes[change.is_halted ? kBottomEnd : kTopEnd]);
  const Slot other = next_node(frame, change.nodes[change.is_halted ? kTopEnd : kBottomEnd]);
  enable_node(frame, wanted, true);
  enable_node(frame, other, false);
  if (wanted != kNobody && change.count == kTrainAboard && has_train(frame, change) &&
      frame.get(change.partner).speed == 0)
    use(frame, change.partner, {change.slot, change.slot, Signal::on});
}

void take_train_along(WorldFrame& frame, const EntityState& change, const Vec3f& angles) {
  EntityState& train = frame.edit(change.partner);
  const double seconds = r(double{change.due} - change.age);
  train.corner = kNobody;
  train.is_eager = false;
  train.spin = change.spin;
  train.velocity = change.velocity;
  train.due = r(train.age + seconds);
  if (seconds <= 0) return;
  const Vec3f arm = r(train.origin - change.origin);
  const Vec3f turned = axes_of(frame.level.build, r(angles - change.angles)).out(arm);
  train.velocity = r(change.velocity + r(r(turned - arm) * r(1 / seconds)));
}

}  // namespace

// Its `other_name` is its train's.
void find_ends(WorldFrame& frame, EntityState& change) {
  const Blueprint& keys = frame.keys(change);
  const EntityState* top = node_named(frame, keys.ends[kTopEnd]);
  const EntityState* bottom = node_named(frame, keys.ends[kBottomEnd]);
  const EntityState* train = first_named(frame, keys.other_name);
  if (top == nullptr || bottom == nullptr || train == nullptr) return;
  const Vec3 centre = centre_of(change.box);
  change.partner = train->slot;
  change.nodes = {nearest_node(frame, top->slot, centre), nearest_node(frame, bottom->slot, centre)};
  signal_ends(frame, change, change.phase);
}

void use_track_change(WorldFrame& frame, EntityState& change, const Message& message) {
  const bool is_at_top = change.phase == Phase::away;
  if (!change.listens || (!is_at_top && change.phase != Phase::home)) return;
  if (!is_automatic(frame, change)) {
    change.count = judge_train(frame, change);
    return send_track_change(frame, change, !is_at_top);
  }
  if (frame.level.owns(message.activator) && frame.get(message.activator).kind == EntityKind::track_train) {
    change.count = judge_train(frame, change);
    if (change.count != kTrainAboard || is_at_top != change.is_halted) return;
    change.listens = false;
    return send_track_change(frame, change, !is_at_top);
  }
  const Slot next = node_here(change) == kNobody ? kNobody : next_node(frame, node_here(change));
  if (next != kNobody && has_train(frame, change) && frame.get(change.partner).corner != next &&
      message.switches(change.is_halted))
    change.is_halted = !change.is_halted;
  signal_ends(frame, change, change.phase);
}

void send_track_change(WorldFrame& frame, EntityState& change, bool up) {
  if (change.count == kTrainBlocks) return;
  const Blueprint& keys = frame.keys(change);
  const Phase phase = up ? Phase::leaving : Phase::returning;
  const Vec3f angles = up ? keys.top_angles : Vec3f{};
  signal_ends(frame, change, phase);
  if (keys.has_flag(kOnlySwings)) {
    change.phase = phase;
    swing_to(frame, change, angles, change.speed);
  } else {
    send_plat(frame, change, up);
  }
  if (change.count == kTrainAboard && has_train(frame, change) && change.phase == phase)
    take_train_along(frame, change, angles);
}

void track_change_arrives(WorldFrame& frame, EntityState& change) {
  plat_arrives(frame, change);
  if (change.count == kTrainAboard && has_train(frame, change) && node_here(change) != kNobody) {
    EntityState& train = frame.edit(change.partner);
    train.corner = nearest_node(frame, node_here(change), train.origin);
  }
  change.think = Think::nothing;
  signal_ends(frame, change, change.phase);
  change.listens = true;
}

}  // namespace strafeopt::goldsrc
