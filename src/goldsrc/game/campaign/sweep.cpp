// The server's trace for a box of any size.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

Body met_by_box(const std::array<std::int32_t, kHullCount>& heads, std::int32_t large_head, Body body,
                const Box& box) {
  const Vec3 size = r(box.max - box.min);
  const Hull hull = size.x <= 8 ? Hull::point : size.z <= 36 ? Hull::ducked : Hull::standing;
  const Vec3 corner = size.x <= 8 ? box.min : size.x <= 36 ? -half_size(hull) : Vec3{-32, -32, -32};
  body.heads.fill(size.x <= 36 ? heads[static_cast<std::size_t>(hull)] : large_head);
  body.origin = r(r(corner - box.min) + body.origin);
  return body;
}

Trace sweep_tree(const std::vector<Node>& nodes, const Vec3f& origin, Slot slot, const Vec3f& start,
                 const Vec3f& end) {
  static const Scene kNoScene;
  return sweep(kNoScene, {{0, 0, 0}, origin, slot, false, nullptr, nodes.data()}, Hull::point, start, end);
}

class BoxSweep {
 public:
  BoxSweep(const WorldFrame& frame, const Sweeper& sweeper, const Vec3f& start)
      : frame_(frame), sweeper_(sweeper), start_(start) {}

  Trace to(const Vec3f& end) {
    const BspModel& model = frame_.level.source->models[0];
    nearest_ = sweep(frame_.whole, met_by_box(model.heads, model.large_head, {}, sweeper_.box), Hull::point,
                     start_, end);
    if (nearest_.fraction == 1 && !nearest_.started_solid) nearest_.entity = kNobody;
    if (nearest_.fraction == 0) return nearest_;
    const double world_fraction = std::exchange(nearest_.fraction, 1);
    end_ = nearest_.end;
    const SolidExtent way = SolidExtent::around(start_, end_);
    const SolidExtent range{r(way.min + sweeper_.box.min - Vec3{1, 1, 1}),
                            r(way.max + sweeper_.box.max + Vec3{1, 1, 1})};
    for (const EntityState* solid : filed_within(frame_, range, Solidity::solid)) meet_entity(*solid);
    if (frame_.player != nullptr) meet_shapes();
    if (sweeper_.meets_player && frame_.player != nullptr && !player_box(frame_).is_apart_from(range)) {
      const Vec3 half = half_size(frame_.player->hull());
      meet_box({-half, half}, frame_.player->position, kThePlayer);
    }
    nearest_.fraction = r(nearest_.fraction * world_fraction);
    return nearest_;
  }

 private:
  void consider(Trace result) {
    if (nearest_.all_solid || !(result.started_solid || result.fraction < nearest_.fraction)) return;
    result.started_solid = result.started_solid || nearest_.started_solid;
    nearest_ = result;
  }

  void meet_box(const Box& box, const Vec3f& origin, Slot slot) {
    nodes().clear();
    add_box_tree(nodes(), box, sweeper_.box);
    consider(sweep_tree(nodes(), origin, slot, start_, end_));
  }

  void meet_entity(const EntityState& solid) {
    const Blueprint& keys = frame_.keys(solid);
    if (solid.slot == sweeper_.passes[0] || solid.slot == sweeper_.passes[1]) return;
    if (!keys.is_box())
      return consider(
          sweep(frame_.whole, as_met_by_box(frame_, solid, sweeper_.box), Hull::point, start_, end_));
    if (sweeper_.meets_monsters || keys.kind == EntityKind::crate)
      meet_box({keys.mins, keys.maxs}, solid.origin, solid.slot);
  }

  // A scenario's shape is convex, so its point hull is a chain of faces, each of which the box moves
  // outwards.
  void meet_shapes() {
    const auto& solids = frame_.whole.solids;
    for (auto shape = solids.rbegin();
         shape != solids.rend() && shape->entity >= std::ssize(frame_.level.entities); ++shape) {
      nodes().clear();
      for (int node = shape->heads[0]; node >= 0; node = frame_.whole.nodes[node].children[1]) {
        Plane plane = frame_.whole.nodes[node].plane;
        plane.distance = r(plane.distance - dot(plane.normal, sweeper_.box.nearest(plane.normal * -1e9)));
        nodes().push_back({plane, {kEmpty, static_cast<std::int32_t>(nodes().size()) + 1}});
      }
      if (nodes().empty()) continue;
      nodes().back().children[1] = kSolid;
      consider(sweep_tree(nodes(), shape->origin, shape->entity, start_, end_));
    }
  }

  static std::vector<Node>& nodes() {
    static thread_local std::vector<Node> scratch;
    return scratch;
  }

  const WorldFrame& frame_;
  const Sweeper& sweeper_;
  Vec3f start_, end_;
  Trace nearest_;
};

}  // namespace

Trace sweep_box(const WorldFrame& frame, const Sweeper& sweeper, const Vec3f& start, const Vec3f& end) {
  return BoxSweep(frame, sweeper, start).to(end);
}

SlotList filed_within(const WorldFrame& frame, const SolidExtent& range, Solidity solidity) {
  SlotList found;
  // One that has yet to spawn has never been filed.
  const auto is_wanted = [&](const EntityState& entity) {
    return !entity.box.is_apart_from(range) && entity.solidity == solidity && entity.filed != 0;
  };
  for (const Slot slot : frame.level.brushes) {
    if (is_wanted(frame.level.entities[slot]) && !is_awake(frame.state, slot))
      found.push_back(&frame.get(slot));
  }
  for (const EntityHandle& entity : awake_in(frame.state)) {
    if (is_wanted(*entity)) found.push_back(entity.get());
  }
  std::sort(found.begin(), found.end(), [](const auto* a, const auto* b) { return a->filed < b->filed; });
  return found;
}

Body as_met_by_box(const WorldFrame& frame, const EntityState& brush, const Box& box) {
  const Blueprint& keys = frame.keys(brush);
  return met_by_box(keys.heads, keys.large_head, body_of(frame.level, brush, nullptr), box);
}

int contents_at(const WorldFrame& frame, const Vec3& point) {
  const int own = contents_in(frame.whole.node_data(), frame.whole.world_contents, point);
  if (own == kSolid) return own;
  for (const Slot slot : frame.level.liquids) {
    const EntityState& volume = frame.get(slot);
    if (volume.solidity == Solidity::passable && Box{volume.box.min, volume.box.max}.contains(point) &&
        frame.whole.contents_of(body_of(frame.level, volume, nullptr), Hull::point, point) != kEmpty)
      return frame.keys(volume).skin;
  }
  return is_current(own) ? kWater : own;
}

}  // namespace strafeopt::goldsrc
