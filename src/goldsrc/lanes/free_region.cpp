#include "goldsrc/lanes/free_region.hpp"

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Covers the rounding of positions, and of the region itself to floats, within kRoomRange of the origin.
// Beyond that the floats are coarser, and so is the margin.
constexpr double kRegionMargin = 1.0 / 64;
constexpr double kRegionRange = 32768;

double region_margin(const Vec3& p) {
  return kRegionMargin * std::max(1.0, (std::abs(p.x) + std::abs(p.y) + std::abs(p.z)) / kRegionRange);
}

enum class Forbidden : std::uint8_t { solid, wet, filled };

Box scaled_about(const Box& box, const Vec3& p, double share) {
  return {p + (box.min - p) * share, p + (box.max - p) * share};
}

// False if there is no room for it.
bool add_wall(FreeRegion& region, const FreeRegion::Wall& wall) {
  for (FreeRegion::Wall& other : std::span(region.walls).first(region.wall_count)) {
    if (other.normal != wall.normal) continue;
    other.distance = std::max(other.distance, wall.distance);
    return true;
  }
  if (region.wall_count == FreeRegion::kMaxWalls) return false;
  region.walls[region.wall_count++] = wall;
  return true;
}

class RegionCarver {
 public:
  RegionCarver(FreeRegion& region, const Scene& scene, const Vec3& p, const Vec3& sway = {})
      : region_(region), scene_(scene), p_(p), margin_(region_margin(p)), sway_(sway) {}

  // From now on, it takes no face, and chooses its planes to suit a player who moves by this much in a frame.
  void aim_along(const Vec3& step) {
    step_ = step;
    drift_ = 0.1 + 0.2 * (std::abs(step.x) + std::abs(step.y) + std::abs(step.z));
  }

  // Keeps the point `shift` from the player's centre out of the tree's forbidden leaves.
  bool avoid(int node, const Vec3& shift, Forbidden forbidden,
             FreeRegion::Face wanted = FreeRegion::Face::none) {
    forbidden_ = forbidden;
    if (node < 0) return !is_forbidden(node);
    shift_ = shift;
    passed_count_ = 0;
    update_probe();
    last_cut_ = nullptr;
    if (step_) return avoid_leaves(node, {});
    const Vec3 p = p_ + shift;
    touched_ = wanted == FreeRegion::Face::steep ? touched_face(node) : nullptr;
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const int near = here.plane.height(p) < 0 ? 1 : 0;
      const auto [low, high] = heights_over(here.plane, probe_);
      if (near == 0 ? low < 0 : high >= 0) {
        if (is_clear(here.children[1 - near])) {
          if (passed_count_ < passed_.size()) passed_[passed_count_] = {&here.plane, near};
          ++passed_count_;
        } else if (!take_as_face(here, near, wanted) && !keep_to_side(here.plane, near)) {
          return false;
        }
      }
      node = here.children[near];
    }
    return !is_forbidden(node);
  }

 private:
  // A plane that parts the player from a subtree, and about how many frames it would let pass.
  struct Cut {
    const Plane* plane = nullptr;
    int side = 0;
    double frames = 0;
  };

  Cut cut_by(const Plane& plane, double height) const {
    const double sign = height < 0 ? -1 : 1;
    const double rise = plane.type < 3 ? (plane.type == 2 ? 1 : 0) : plane.normal.z;
    const double sway = std::abs(plane.normal.x) * sway_.x + std::abs(plane.normal.y) * sway_.y +
                        std::abs(plane.normal.z) * sway_.z;
    const double gap = height * sign - margin_ - sway - 2 * std::max(0.0, rise * sign);
    const double closing = std::max(0.0, (height - plane.height(p_ + shift_ + *step_)) * sign);
    return {&plane, height < 0 ? 1 : 0, (gap - closing) / (closing + drift_)};
  }

  // Any plane above a forbidden leaf that has the player on its other side would keep the leaf out. The first
  // in the tree may pass close by the player for the sake of something far off, so this takes the best.
  bool avoid_leaves(int node, Cut best) {
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const auto is_whole = [&](const HeightRange& range) { return range.low >= 0 || range.high < 0; };
      if (const HeightRange range = heights_over(here.plane, probe_); is_whole(range)) {
        node = here.children[range.high < 0 ? 1 : 0];
        continue;
      }
      const double height = here.plane.height(p_ + shift_);
      if (!avoid_leaves(here.children[height < 0 ? 1 : 0], best)) return false;
      node = here.children[height < 0 ? 0 : 1];
      if ((node < 0 && !is_forbidden(node)) || (best.plane != nullptr && last_cut_ == best.plane) ||
          is_whole(heights_over(here.plane, probe_)))
        return true;
      if (const Cut own = cut_by(here.plane, height); own.frames > best.frames) best = own;
    }
    if (!is_forbidden(node)) return true;
    last_cut_ = best.plane;
    return best.plane != nullptr &&
           (keep_to_side(*best.plane, best.side) || shrink_to_side(*best.plane, best.side));
  }

  // For want of another wall, draws the box in towards the player until it is all on one side.
  bool shrink_to_side(const Plane& plane, int side) {
    const auto [low, high] = heights_over(plane, region_.box.moved(shift_));
    const double height = plane.height(p_ + shift_);
    const double gap = std::abs(height) - 2 * margin_ - sway_.x - sway_.y - sway_.z;
    if (gap <= 0) return false;
    region_.box =
        scaled_about(region_.box, p_, gap / std::max(gap, side == 0 ? height - low : high - height));
    update_probe();
    return true;
  }

  bool is_forbidden(int contents) const {
    return forbidden_ == Forbidden::solid ? contents == kSolid
           : forbidden_ == Forbidden::wet ? is_wet(contents)
                                          : contents != kEmpty;
  }

  void update_probe() {
    probe_ = region_.box.moved(shift_).grown(sway_ + Vec3{margin_ / 2, margin_ / 2, margin_ / 2});
  }

  bool is_clear(int node) const {
    if (node < 0) return !is_forbidden(node);
    const auto [low, high] = heights_over(scene_.nodes[node].plane, probe_);
    return (high < 0 || is_clear(scene_.nodes[node].children[0])) &&
           (low >= 0 || is_clear(scene_.nodes[node].children[1]));
  }

  // The steep face that the player is sliding along, which need not be the tree's first.
  const Node* touched_face(int node) const {
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const double height = here.plane.height(p_);
      const int near = height < 0 ? 1 : 0;
      const double sign = near == 0 ? 1 : -1;
      if (height * sign < 2 && here.plane.normal.z * sign < kFloorNormal &&
          contents_in(scene_.nodes.data(), here.children[1 - near], p_) == kSolid)
        return &here;
      node = here.children[near];
    }
    return nullptr;
  }

  bool take_as_face(const Node& node, int side, FreeRegion::Face wanted) {
    if (wanted == FreeRegion::Face::none || region_.face != FreeRegion::Face::none) return false;
    const Plane& plane = node.plane;
    const float sign = side == 0 ? 1 : -1;
    const FreeRegion::Wall face{r(plane.normal * sign), plane.distance * sign};
    const bool is_floor = face.normal == Vec3f{0, 0, 1};
    const bool is_steep = face.normal.z < kFloorNormal;
    const bool fits =
        touched_ != nullptr
            ? touched_ == &node
            : is_floor || (is_steep && (face.normal.z > 0 || wanted == FreeRegion::Face::steep));
    const bool is_true_axis =
        plane.type >= 3 || (Vec3(plane.normal)[plane.type] == 1 && dot(plane.normal, plane.normal) == 1);
    // Far out, rounding can put the end of a trace behind the face.
    const bool is_in_range = is_floor ? std::abs(p_.z) < kRegionRange : margin_ == kRegionMargin;
    if (!fits || !is_true_axis || !is_in_range || passed_count_ > passed_.size()) return false;
    if (contents_in(scene_.nodes.data(), node.children[1 - side], p_) != kSolid) return false;
    // A plane above the face in the tree would split the trace, and change its rounding.
    for (; passed_count_ > 0; --passed_count_) {
      if (!keep_to_side(*passed_[passed_count_ - 1].first, passed_[passed_count_ - 1].second)) return false;
    }
    if (!keep_over_solid(node.children[1 - side])) return false;
    region_.face = is_floor ? FreeRegion::Face::floor : FreeRegion::Face::steep;
    region_.face_plane = face;
    region_.cramped = true;
    return true;
  }

  // Ends the region where the solid behind its face does, as at a ledge or a ridge.
  bool keep_over_solid(int node) {
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const int near = here.plane.height(p_) < 0 ? 1 : 0;
      const auto [low, high] = heights_over(here.plane, probe_);
      if ((near == 0 ? low < 0 : high >= 0) &&
          !is_solid_throughout(scene_, here.children[1 - near], probe_) && !keep_to_side(here.plane, near))
        return false;
      node = here.children[near];
    }
    return true;
  }

  bool keep_to_side(const Plane& plane, int side) {
    region_.cramped = true;
    if (plane.type < 3) {
      const double at = plane.distance - shift_[plane.type] + (side == 0 ? 1 : -1) * sway_[plane.type];
      if (side == 0) region_.box.min[plane.type] = std::max(region_.box.min[plane.type], at + margin_);
      if (side == 1) region_.box.max[plane.type] = std::min(region_.box.max[plane.type], at - margin_);
      update_probe();
      return true;
    }
    const double sign = side == 0 ? 1 : -1;
    const Vec3 n = plane.normal;
    const double sway = dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, sway_);
    const FreeRegion::Wall wall{
        r(plane.normal * sign),
        static_cast<float>(sign * (plane.distance - dot(plane.normal, shift_)) + margin_ + sway)};
    if (step_) return add_wall(region_, wall);
    if (region_.wall_count == FreeRegion::kMaxWalls) return false;
    region_.walls[region_.wall_count++] = wall;
    return true;
  }

  FreeRegion& region_;
  const Scene& scene_;
  Vec3 p_;
  double margin_;
  // How far a tree may be from its place, along each axis.
  Vec3 sway_;
  // For the tree in hand: what to keep out of, the region as that tree sees it, and the planes that cut the
  // region but have nothing forbidden behind them.
  Forbidden forbidden_ = Forbidden::solid;
  Vec3 shift_;
  Box probe_;
  std::array<std::pair<const Plane*, int>, 4> passed_;
  std::size_t passed_count_ = 0;
  const Node* touched_ = nullptr;
  std::optional<Vec3> step_;
  // How far a player may stray from that in a frame.
  double drift_ = 0;
  const Plane* last_cut_ = nullptr;
};

// Edge friction traces from 16 ahead of the feet; where that starts in a solid, there is none.
bool is_floor_firm(const FreeRegion& region, const Scene& scene, int head, Hull hull) {
  const double feet = region.face_plane.distance - half_height(hull);
  const Box probes{with_z(region.box.min, feet), with_z(region.box.max, feet)};
  return is_solid_throughout(scene, head, probes.grown({16.5, 16.5, 0.5}));
}

bool avoid_all_but_solids(RegionCarver& carver, FreeRegion& region, const Scene& scene, Hull hull,
                          const Vec3& p) {
  const Vec3 feet{0, 0, 1 - half_height(hull)};
  for (const auto& [body, contents] : scene.volumes) {
    if (is_wet(contents) && !carver.avoid(body.head(Hull::point), feet - body.origin, Forbidden::filled))
      return false;
  }
  for (const Ladder& ladder : scene.ladders) {
    if (!carver.avoid(ladder.body.head(hull), -ladder.body.origin, Forbidden::filled)) return false;
  }
  for (const Trigger& trigger : scene.triggers) {
    if (trigger.is_healer) continue;
    // One without a hull is touched wherever its box meets the player's.
    if (trigger.body.head(hull) == kSolid) {
      region.exclude(trigger.bounds.grown(half_size(hull) + Vec3{4, 4, 4}), p);
    } else if (!carver.avoid(trigger.body.head(hull), -trigger.body.origin, Forbidden::solid)) {
      return false;
    }
  }
  return carver.avoid(scene.world_contents, feet, Forbidden::wet);
}

// Its planes are no use as walls, so this draws the box in until it is clear.
bool avoid_turned_body(FreeRegion& region, const Scene& scene, const Body& body, const Vec3& sway,
                       double turn, Hull hull, const Vec3& p) {
  for (int halvings = 0; halvings < 5; ++halvings, region.box = scaled_about(region.box, p, 0.5)) {
    const Box local = local_box(body, region.box.grown(sway));
    const double arc = turn * (length(local.centre()) + length(local.max - local.min) / 2);
    if (is_empty_throughout(scene, body.head(hull), local.grown({arc, arc, arc}))) return true;
  }
  return false;
}

}  // namespace

void FreeRegion::exclude(const Box& other, double distance, const Vec3& p) {
  const Box around = other.grown({distance, distance, distance});
  if (around.contains(p)) {
    const Vec3 nearest = other.nearest(p);
    const Vec3f normal = unit(p - nearest);
    // The rest is for the rounding of the normal.
    if (add_wall(*this,
                 {normal, static_cast<float>(dot(normal, nearest) + distance + 16 * region_margin(p))}))
      return;
  }
  exclude(around, p);
}

bool FreeRegion::intersect(const FreeRegion& other) {
  if (!box.overlaps(other.box)) return false;
  box = {other.box.nearest(box.min), other.box.nearest(box.max)};
  return std::all_of(other.walls.begin(), other.walls.begin() + other.wall_count,
                     [&](const Wall& wall) { return add_wall(*this, wall); });
}

void FreeRegion::exclude(const Box& other, const Vec3& p) {
  if (!box.grown({1, 1, 1}).overlaps(other)) return;
  const Vec3 way = other.nearest(p) - p;
  const Vec3 gap{std::abs(way.x), std::abs(way.y), std::abs(way.z)};
  const int axis = gap.x >= gap.y && gap.x >= gap.z ? 0 : gap.y >= gap.z ? 1 : 2;
  if (way[axis] >= 0) {
    box.max[axis] = std::min(box.max[axis], other.min[axis] - region_margin(p));
  } else {
    box.min[axis] = std::max(box.min[axis], other.max[axis] + region_margin(p));
  }
}

bool carve_free_region(FreeRegion& region, const Scene& scene, Hull hull, const Vec3& p,
                       FreeRegion::Face wanted, std::span<const std::int16_t> left_out) {
  RegionCarver carver(region, scene, p);
  for (const Body& solid : scene.solids) {
    const auto carries = [&](const Conveyor& conveyor) { return conveyor.entity == solid.entity; };
    if (std::find(left_out.begin(), left_out.end(), solid.entity) != left_out.end()) continue;
    if (solid.axes != nullptr && is_empty_throughout(scene, solid.head(hull), local_box(solid, region.box)))
      continue;
    if (solid.axes != nullptr) return false;
    const bool is_plain = !solid.reacts && solid.origin == Vec3f{} &&
                          std::none_of(scene.conveyors.begin(), scene.conveyors.end(), carries);
    const FreeRegion::Face before = region.face;
    if (!carver.avoid(solid.head(hull), -solid.origin, Forbidden::solid,
                      is_plain ? wanted : FreeRegion::Face::none))
      return false;
    if (region.face == before) continue;
    region.face_entity = solid.entity;
    region.is_firm =
        region.face == FreeRegion::Face::floor && is_floor_firm(region, scene, solid.head(hull), hull);
  }
  return avoid_all_but_solids(carver, region, scene, hull, p);
}

bool carve_open_region(FreeRegion& region, const Scene& scene, Hull hull, const Vec3& p, const Vec3& step,
                       std::span<const std::int16_t> left_out) {
  RegionCarver carver(region, scene, p);
  carver.aim_along(step);

  for (const Body& solid : scene.solids) {
    const FreeRegion before = region;
    if (solid.axes != nullptr ? avoid_turned_body(region, scene, solid, {}, 0, hull, p)
                              : carver.avoid(solid.head(hull), -solid.origin, Forbidden::solid))
      continue;
    if (std::find(left_out.begin(), left_out.end(), solid.entity) == left_out.end()) return false;
    region = before;
    region.left_out = region.left_out == 0 ? solid.entity : std::int16_t{-1};
  }
  return avoid_all_but_solids(carver, region, scene, hull, p) && region.holds(p) && region.holds(p + step);
}

bool take_floor_of(FreeRegion& region, const Scene& scene, const Body& body, Hull hull, const Vec3& p) {
  // Rounding moves the player about on the floor by far less than this.
  constexpr double kDrift = 0.25;
  const Vec3 own = body.local(p);
  const Box asked{with_z(region.box.min - body.origin, own.z - 2 - kDrift),
                  with_z(region.box.max - body.origin, own.z + kDrift)};
  FreeRegion local{asked};
  if (region_margin(p) != kRegionMargin ||
      !RegionCarver(local, scene, own)
           .avoid(body.head(hull), {}, Forbidden::solid, FreeRegion::Face::floor) ||
      local.face != FreeRegion::Face::floor || !local.holds(own) ||
      own.z > local.face_plane.distance + kDrift || local.box.min.z != asked.min.z ||
      local.box.max.z != asked.max.z)
    return false;
  region.box = {with_z(local.box.min + body.origin, region.box.min.z),
                with_z(local.box.max + body.origin, region.box.max.z)};
  region.face = FreeRegion::Face::floor;
  region.face_plane = local.face_plane;
  region.face_entity = body.entity;
  region.is_firm = is_floor_firm(local, scene, body.head(hull), hull);
  return std::all_of(
      local.walls.begin(), local.walls.begin() + local.wall_count, [&](const FreeRegion::Wall& wall) {
        const double distance = wall.distance + dot(wall.normal, body.origin) + kRegionMargin;
        return wall.normal.z == 0 && add_wall(region, {wall.normal, static_cast<float>(distance)});
      });
}

bool avoid_moving_body(FreeRegion& region, const Scene& scene, const Body& body, const Box& origins,
                       double turn, Hull hull, const Vec3& p, const Vec3& step) {
  const Vec3 sway = (origins.max - origins.min) * 0.5;
  if (body.axes == nullptr && turn == 0) {
    RegionCarver carver(region, scene, p, sway);
    carver.aim_along(step);
    return carver.avoid(body.head(hull), -origins.centre(), Forbidden::filled);
  }
  Body middle = body;
  middle.origin = r(origins.centre());
  return avoid_turned_body(region, scene, middle, sway + Vec3{1, 1, 1}, turn, hull, p);
}

}  // namespace strafeopt::goldsrc
