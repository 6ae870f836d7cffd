#include "goldsrc/game/entities/pickups.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kFilingDepth = 4;
constexpr Vec3 kOneUnit{1, 1, 1};
// A tall player is taken for a standing one whose feet are in the same place.
constexpr double kTallLift = 18;

// Cells are numbered in filing order: a cell, then all of its upper half, then all of its lower half.
std::uint64_t filing_cell(Box cell, const SolidExtent& box) {
  std::uint64_t number = 0;
  // Narrows the cell along one axis. False if the box lies in both halves.
  const auto halve = [&](double& low, double& high, float box_low, float box_high, int below) {
    const double middle = r(0.5 * (low + high));
    if (box_low > middle) {
      low = middle;
      number += 1;
    } else if (box_high < middle) {
      high = middle;
      number += 1U << below;
    }
    return box_low > middle || box_high < middle;
  };
  for (int below = kFilingDepth; below > 0; --below) {
    const bool is_wide = cell.max.x - cell.min.x > cell.max.y - cell.min.y;
    if (!(is_wide ? halve(cell.min.x, cell.max.x, box.min.x, box.max.x, below)
                  : halve(cell.min.y, cell.max.y, box.min.y, box.max.y, below)))
      break;
  }
  return number;
}

const Body& body_in(const Body& solid) { return solid; }
const Body& body_in(const auto& item) { return item.body; }

bool is_beyond(const Level& level, int slot, const Vec3& origin, const std::optional<Box>& reach) {
  return reach &&
         !reach->moved(-origin).overlaps({level.hull_extents[slot].min, level.hull_extents[slot].max});
}

// Copies the items that the level's scene still has right, and that are in range.
template <class Item>
void keep_unmoved(const WorldFrame& frame, const std::vector<Item>& items, const SolidExtent& range,
                  std::vector<Item>& kept, const std::optional<Box>& reach = {}) {
  kept.clear();
  for (const Item& item : items) {
    const Body& body = body_in(item);
    if (frame.level.owns(body.entity) &&
        ((body.axes == nullptr && is_beyond(frame.level, body.entity, body.origin, reach)) ||
         frame.level.entities[body.entity].box.is_apart_from(range) || is_awake(frame.state, body.entity)))
      continue;
    kept.push_back(item);
  }
}

template <class Item>
void sort_by_filing(const WorldFrame& frame, std::vector<Item>& items) {
  const auto order = [&](const Item& item) {
    const int entity = body_in(item).entity;
    return frame.level.owns(entity) ? frame.get(entity).filed
           : entity == 0            ? 0
                                    : UINT64_MAX - INT16_MAX + entity;
  };
  const auto is_before = [&](const Item& a, const Item& b) { return order(a) < order(b); };
  const bool is_world_and_one = items.size() == 2 && body_in(items[0]).entity == 0;
  if (items.size() > 1 && !is_world_and_one) std::sort(items.begin(), items.end(), is_before);
}

}  // namespace

SolidExtent player_box(const WorldFrame& frame, const Vec3f& position) {
  const Vec3 half = half_size(frame.player->hull());
  const Vec3 high = frame.is_player_tall ? with_z(half, kTallHead) : half;
  return {r(r(position - half) - kOneUnit), r(r(position + high) + kOneUnit)};
}

Body as_met_by_player(const WorldFrame& frame, Body body) {
  if (!frame.is_player_tall) return body;
  if (frame.level.owns(body.entity) && frame.level.entities[body.entity].kind == EntityKind::cycler) {
    body.heads.fill(frame.level.tall_cycler_head);
    body.nodes = frame.whole.nodes.data();
  } else {
    body.origin.z = r(body.origin.z - kTallLift);
  }
  return body;
}

const Scene& scene_on_way(const WorldFrame& frame, const Vec3f& end) {
  Box way = Box{end, end}.including(frame.player->position);
  if (frame.is_player_tall) way.max.z += kTallLift;
  return frame.scene_for(way);
}

Gap gap_between(const Vec3& from, const Vec3& to) {
  const Vec3 wide = to - from;
  const Vec3 way{wide.x, r(wide.y), r(wide.z)};
  return {way, std::sqrt(wide.z * way.z + way.y * way.y + way.x * way.x)};
}

Vec3 centre_of(const SolidExtent& box) { return r(box.min + box.max) * 0.5; }

Vec3f toward(const Vec3& way) {
  const double size = r(length(way));
  return size == 0 ? Vec3f{0, 0, 1} : r(way * r(1 / size));
}

Axes axes_of(Build build, const Vec3f& angles) {
  double sp = 0, cp = 0, sy = 0, cy = 0, sr = 0, cr = 0;
  const auto read = [&](double degrees, double& sin, double& cos) {
    const SinCos rounded = entity_sincos(build, degrees);
    sin = rounded.sin;
    cos = rounded.cos;
  };
  read(angles.x, sp, cp);
  read(angles.y, sy, cy);
  read(angles.z, sr, cr);
  const auto left = [&](double tilt) { return r(Vec3{tilt * cy - cr * sy, tilt * sy + cr * cy, sr * cp}); };
  const auto up = [&](double tilt) { return r(Vec3{tilt * cy + sr * sy, tilt * sy - sr * cy, cr * cp}); };
  const Ruleset& rules = ruleset_of(build);
  return {r(Vec3{cp * cy, cp * sy, -sp}), left(rules.on_windows(sr * sp)), up(rules.on_windows(cr * sp)),
          left(sr * sp), up(cr * sp)};
}

void set_angles(const WorldFrame& frame, EntityState& entity, const Vec3f& angles) {
  entity.angles = angles;
  entity.axes = axes_of(frame.level.build, angles);
}

bool is_within(const SolidExtent& box, const Vec3& point, double distance) {
  const Vec3 gap = r(Box{box.min, box.max}.nearest(point) - point);
  return r(r(r(gap.x * gap.x) + gap.y * gap.y) + gap.z * gap.z) <= r(distance * distance);
}

Box bounds_of(const Level& level, const EntityState& entity) {
  if (entity.kind == EntityKind::item) return bounds_of_item(entity);
  return {level.blueprint(entity).mins, level.blueprint(entity).maxs};
}

void place(WorldFrame& frame, EntityState& entity) {
  auto [low, high] = bounds_of(frame.level, entity);
  if (entity.is_turned()) {
    double reach = 0;
    for (int axis = 0; axis < 3; ++axis) reach = std::max({reach, std::abs(low[axis]), std::abs(high[axis])});
    high = kOneUnit * reach;
    low = -high;
  }
  entity.box = {r(r(entity.origin + low) - kOneUnit), r(r(entity.origin + high) + kOneUnit)};
  entity.filed = filing_cell(frame.level.filing_bounds, entity.box) * (kPlacingBits + 1) +
                 ++edit_changes(frame.level, frame.state).placings;
}

Body body_of(const Level& level, const EntityState& entity, const Node* nodes) {
  if (entity.kind == EntityKind::item)
    return {{kSolid, kSolid, kSolid}, entity.origin, entity.slot, false, nullptr, nodes};
  const Blueprint& keys = level.blueprint(entity);
  const bool reacts = keys.is_usable || (entity.kind == EntityKind::hurt && keys.target != 0) ||
                      (entity.is_pusher() && entity.kind != EntityKind::wall);
  return {keys.heads, entity.origin, entity.slot, reacts, entity.is_turned() ? &entity.axes : nullptr, nodes};
}

void add_to_scene(Scene& scene, const Level& level, const EntityState& entity, const Node* nodes) {
  constexpr int kLadderSkin = -16;
  const Blueprint& keys = level.blueprint(entity);
  if (entity.solidity == Solidity::solid) scene.solids.push_back(body_of(level, entity, nodes));
  if (entity.solidity != Solidity::passable || keys.skin >= kEmpty) return;
  if (keys.skin == kLadderSkin) {
    const Box bounds = Box{keys.mins, keys.maxs}.grown(-kOneUnit).moved(entity.origin);
    scene.ladders.push_back({body_of(level, entity, nodes), r(bounds.centre()), bounds});
  } else {
    scene.volumes.push_back({body_of(level, entity, nodes), keys.skin});
  }
}

const Scene& gather(const WorldFrame& frame, const Scene& from, const SolidExtent& range, Scene& scratch,
                    const std::optional<Box>& reach) {
  const auto awake = awake_in(frame.state);
  const auto is_in_range = [&](const EntityHandle& entity) {
    return entity->solidity != Solidity::absent && !entity->box.is_apart_from(range) &&
           !(entity->solidity == Solidity::solid && !entity->is_turned() &&
             is_beyond(frame.level, entity->slot, entity->origin, reach));
  };
  if (!from.has_entities && std::none_of(awake.begin(), awake.end(), is_in_range)) return from;
  scratch.borrowed_nodes = from.node_data();
  scratch.world_contents = from.world_contents;
  keep_unmoved(frame, from.solids, range, scratch.solids, reach);
  keep_unmoved(frame, from.volumes, range, scratch.volumes);
  keep_unmoved(frame, from.ladders, range, scratch.ladders);
  for (const EntityHandle& entity : awake) {
    if (is_in_range(entity)) add_to_scene(scratch, frame.level, *entity, frame.whole.nodes.data());
  }
  sort_by_filing(frame, scratch.solids);
  sort_by_filing(frame, scratch.volumes);
  sort_by_filing(frame, scratch.ladders);
  return scratch;
}

}  // namespace strafeopt::goldsrc
