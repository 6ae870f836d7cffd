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

class RegionCarver {
 public:
  RegionCarver(FreeRegion& region, const Scene& scene, const Vec3& p, const Vec3& sway = {})
      : region_(region), scene_(scene), p_(p), margin_(region_margin(p)), sway_(sway) {}

  // Keeps the point `shift` from the player's centre out of the tree's forbidden leaves.
  bool avoid(int node, const Vec3& shift, Forbidden forbidden,
             FreeRegion::Face wanted = FreeRegion::Face::none) {
    forbidden_ = forbidden;
    if (node < 0) return !is_forbidden(node);
    shift_ = shift;
    passed_count_ = 0;
    update_probe();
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
    if (region_.wall_count == FreeRegion::kMaxWalls) return false;
    const double sign = side == 0 ? 1 : -1;
    const Vec3 n = plane.normal;
    const double sway = dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, sway_);
    region_.walls[region_.wall_count++] = {
        r(plane.normal * sign),
        static_cast<float>(sign * (plane.distance - dot(plane.normal, shift_)) + margin_ + sway)};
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
};

// Edge friction traces from 16 ahead of the feet; where that starts in a solid, there is none.
bool is_floor_firm(const FreeRegion& region, const Scene& scene, int head, Hull hull) {
  const double feet = region.face_plane.distance - half_height(hull);
  const Box probes{with_z(region.box.min, feet), with_z(region.box.max, feet)};
  return is_solid_throughout(scene, head, probes.grown({16.5, 16.5, 0.5}));
}

}  // namespace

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
  const Vec3 feet{0, 0, 1 - half_height(hull)};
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
  for (const auto& [body, contents] : scene.volumes) {
    if (is_wet(contents) && !carver.avoid(body.head(Hull::point), feet - body.origin, Forbidden::filled))
      return false;
  }
  for (const Ladder& ladder : scene.ladders) {
    if (!carver.avoid(ladder.body.head(hull), -ladder.body.origin, Forbidden::filled)) return false;
  }
  for (const Trigger& trigger : scene.triggers) {
    // One without a hull is touched wherever its box meets the player's.
    if (trigger.body.head(hull) == kSolid) {
      region.exclude(trigger.bounds.grown(half_size(hull) + Vec3{4, 4, 4}), p);
    } else if (!carver.avoid(trigger.body.head(hull), -trigger.body.origin, Forbidden::solid)) {
      return false;
    }
  }
  return carver.avoid(scene.world_contents, feet, Forbidden::wet);
}

bool avoid_moving_body(FreeRegion& region, const Scene& scene, const Body& body, const Box& origins,
                       Hull hull, const Vec3& p) {
  const Vec3 sway = (origins.max - origins.min) * 0.5;
  if (body.axes == nullptr)
    return RegionCarver(region, scene, p, sway).avoid(body.head(hull), -origins.centre(), Forbidden::filled);
  Body middle = body;
  middle.origin = r(origins.centre());
  return is_empty_throughout(scene, body.head(hull), local_box(middle, region.box.grown(sway)));
}

}  // namespace strafeopt::goldsrc
