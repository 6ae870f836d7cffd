#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kSwitchesBackwards = 4;

Slot if_there(const WorldFrame& frame, Slot node) {
  return node != kNobody && frame.get(node).kind == EntityKind::track ? node : kNobody;
}

Slot neighbour(const WorldFrame& frame, Slot node, bool backwards) {
  const Blueprint& keys = frame.level.blueprints[node];
  const bool is_switched = frame.get(node).has_acted && keys.has_flag(kSwitchesBackwards) == backwards;
  return if_there(frame, is_switched ? keys.alt : backwards ? keys.previous : keys.next);
}

class Look {
 public:
  Look(const WorldFrame& frame, const TrackPoint& from, bool is_real)
      : frame_(frame), point_(from.point), node_(from.node), is_real_(is_real) {}

  TrackPoint forwards(double distance) {
    const double whole = distance;
    // A ring of nodes in one place has no length.
    for (std::size_t left = frame_.level.blueprints.size() * 8; distance > 0 && left > 0; --left) {
      const Slot next = usable(next_node(frame_, node_));
      if (next == kNobody) return {is_real_ ? point_ : beyond_the_end(distance)};
      const double length = measure(next);
      if (length == 0 && usable(next_node(frame_, next)) == kNobody)
        return {point_, distance == whole ? kNobody : node_};
      if (length > distance) return {along(point_, way_, distance / length), node_};
      distance -= length;
      node_ = next;
      point_ = frame_.get(next).origin;
    }
    return {point_, node_};
  }

  TrackPoint backwards(double distance) {
    for (std::size_t left = frame_.level.blueprints.size() * 8; distance > 0 && left > 0; --left) {
      const double length = measure(node_);
      if (length > distance) return {along(point_, way_, distance / length), node_};
      distance = r(distance - length);
      point_ = frame_.get(node_).origin;
      node_ = usable(previous_node(frame_, node_));
      if (node_ == kNobody) break;
    }
    return {point_, node_};
  }

 private:
  Slot usable(Slot node) const {
    return node != kNobody && is_real_ && frame_.get(node).is_halted ? kNobody : node;
  }

  double measure(Slot node) {
    const Vec3 wide = frame_.get(node).origin - point_;
    way_ = r(wide);
    return std::sqrt(wide.z * way_.z + way_.y * way_.y + way_.x * way_.x);
  }

  Vec3f beyond_the_end(double distance) const {
    const Slot previous = previous_node(frame_, node_);
    if (previous == kNobody) return point_;
    const Vec3 end = frame_.get(node_).origin;
    Vec3 way = away(end, frame_.get(previous).origin) * r(distance);
    way.x = r(way.x);
    return r(end + way);
  }

  const WorldFrame& frame_;
  Vec3f point_;
  Slot node_;
  bool is_real_;
  Vec3 way_;
};

}  // namespace

const EntityState* node_named(const WorldFrame& frame, Name name) {
  const EntityState* first = first_named(frame, name);
  return first != nullptr && first->kind == EntityKind::track ? first : nullptr;
}

// A node's `other_name` is its altpath.
void link_tracks(const WorldFrame& frame, Level& level) {
  for (const EntityState& node : level.entities) {
    if (node.kind != EntityKind::track || node.name == 0) continue;
    const auto link = [&](Name name) {
      const EntityState* other = node_named(frame, name);
      if (other == nullptr) return kNobody;
      Blueprint& its = level.blueprints[other->slot];
      if (its.other_name != node.name) its.previous = node.slot;
      return other->slot;
    };
    Blueprint& keys = level.blueprints[node.slot];
    keys.next = link(node.target);
    keys.alt = link(keys.other_name);
  }
}

void use_track(WorldFrame& frame, EntityState& node, const Message& message) {
  bool& is_off = frame.keys(node).alt != kNobody ? node.has_acted : node.is_halted;
  if (message.switches(!is_off)) is_off = !is_off;
}

Slot next_node(const WorldFrame& frame, Slot node) { return neighbour(frame, node, false); }
Slot previous_node(const WorldFrame& frame, Slot node) { return neighbour(frame, node, true); }

TrackPoint look_along(const WorldFrame& frame, TrackPoint from, double height, double distance,
                      bool is_real) {
  from.point.z = r(from.point.z - height);
  Look look(frame, from, is_real);
  TrackPoint found = distance < 0 ? look.backwards(-distance) : look.forwards(distance);
  found.point.z = r(found.point.z + height);
  return found;
}

Slot nearest_node(const WorldFrame& frame, Slot first, const Vec3& point) {
  const auto distance = [&](Slot node) { return r(horizontal_length(r(point - frame.get(node).origin))); };
  Slot nearest = first;
  Slot node = next_node(frame, first);
  for (std::size_t left = frame.level.blueprints.size(); node != kNobody && node != first && left > 0;
       --left) {
    if (distance(node) < distance(nearest)) nearest = node;
    node = next_node(frame, node);
  }
  return nearest;
}

}  // namespace strafeopt::goldsrc
