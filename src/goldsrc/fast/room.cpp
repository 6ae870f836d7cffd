#include "goldsrc/fast/room.hpp"

#include "goldsrc/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Covers the rounding of positions, and of the room itself to floats, within kRoomRange of the origin. Beyond
// that the floats are coarser, and so is the margin.
constexpr double kRoomMargin = 1.0 / 64;
constexpr double kRoomRange = 32768;

double room_margin(const Vec3& p) {
  return kRoomMargin * std::max(1.0, (std::abs(p.x) + std::abs(p.y) + std::abs(p.z)) / kRoomRange);
}

enum class Forbidden : std::uint8_t { solid, wet, filled };

class RoomCarver {
 public:
  RoomCarver(Room& room, const Scene& scene, const Vec3& p)
      : room_(room), scene_(scene), p_(p), margin_(room_margin(p)) {}

  // Keeps the point `shift` from the player's centre out of the tree's forbidden leaves.
  bool avoid(int node, const Vec3& shift, Forbidden forbidden, Room::Face wanted = Room::Face::none) {
    forbidden_ = forbidden;
    if (node < 0) return !is_forbidden(node);
    shift_ = shift;
    passed_count_ = 0;
    update_probe();
    const Vec3 p = p_ + shift;
    touched_ = wanted == Room::Face::steep ? touched_face(node) : nullptr;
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

  void update_probe() { probe_ = room_.box.moved(shift_).grown({margin_ / 2, margin_ / 2, margin_ / 2}); }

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

  bool take_as_face(const Node& node, int side, Room::Face wanted) {
    if (wanted == Room::Face::none || room_.face != Room::Face::none) return false;
    const Plane& plane = node.plane;
    const float sign = side == 0 ? 1 : -1;
    const Room::Wall face{r(plane.normal * sign), plane.distance * sign};
    const bool is_floor = face.normal == Vec3f{0, 0, 1};
    const bool is_steep = face.normal.z < kFloorNormal;
    const bool fits = touched_ != nullptr
                          ? touched_ == &node
                          : is_floor || (is_steep && (face.normal.z > 0 || wanted == Room::Face::steep));
    const bool is_true_axis =
        plane.type >= 3 || (Vec3(plane.normal)[plane.type] == 1 && dot(plane.normal, plane.normal) == 1);
    // Far out, rounding can put the end of a trace behind the face.
    const bool is_in_range = is_floor ? std::abs(p_.z) < kRoomRange : margin_ == kRoomMargin;
    if (!fits || !is_true_axis || !is_in_range || passed_count_ > passed_.size()) return false;
    if (contents_in(scene_.nodes.data(), node.children[1 - side], p_) != kSolid) return false;
    // A plane above the face in the tree would split the trace, and change its rounding.
    for (; passed_count_ > 0; --passed_count_) {
      if (!keep_to_side(*passed_[passed_count_ - 1].first, passed_[passed_count_ - 1].second)) return false;
    }
    if (!keep_over_solid(node.children[1 - side])) return false;
    room_.face = is_floor ? Room::Face::floor : Room::Face::steep;
    room_.face_plane = face;
    room_.cramped = true;
    return true;
  }

  // Ends the room where the solid behind its face does, as at a ledge or a ridge.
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
    room_.cramped = true;
    if (plane.type < 3) {
      const double at = plane.distance - shift_[plane.type];
      if (side == 0) room_.box.min[plane.type] = std::max(room_.box.min[plane.type], at + margin_);
      if (side == 1) room_.box.max[plane.type] = std::min(room_.box.max[plane.type], at - margin_);
      update_probe();
      return true;
    }
    if (room_.wall_count == Room::kMaxWalls) return false;
    const double sign = side == 0 ? 1 : -1;
    room_.walls[room_.wall_count++] = {
        r(plane.normal * sign),
        static_cast<float>(sign * (plane.distance - dot(plane.normal, shift_)) + margin_)};
    return true;
  }

  Room& room_;
  const Scene& scene_;
  Vec3 p_;
  double margin_;
  // For the tree in hand: what to keep out of, the room as that tree sees it, and the planes that cut the
  // room but have nothing forbidden behind them.
  Forbidden forbidden_ = Forbidden::solid;
  Vec3 shift_;
  Box probe_;
  std::array<std::pair<const Plane*, int>, 4> passed_;
  std::size_t passed_count_ = 0;
  const Node* touched_ = nullptr;
};

// Edge friction traces from 16 ahead of the feet; where that starts in a solid, there is none.
bool is_floor_firm(const Room& room, const Scene& scene, int head, Hull hull) {
  const double feet = room.face_plane.distance - half_height(hull);
  const Box probes{with_z(room.box.min, feet), with_z(room.box.max, feet)};
  return is_solid_throughout(scene, head, probes.grown({16.5, 16.5, 0.5}));
}

}  // namespace

void Room::exclude(const Box& other, const Vec3& p) {
  if (!box.grown({1, 1, 1}).overlaps(other)) return;
  const Vec3 way = other.nearest(p) - p;
  const Vec3 gap{std::abs(way.x), std::abs(way.y), std::abs(way.z)};
  const int axis = gap.x >= gap.y && gap.x >= gap.z ? 0 : gap.y >= gap.z ? 1 : 2;
  if (way[axis] >= 0) {
    box.max[axis] = std::min(box.max[axis], other.min[axis] - room_margin(p));
  } else {
    box.min[axis] = std::max(box.min[axis], other.max[axis] + room_margin(p));
  }
}

bool carve_room(Room& room, const Scene& scene, Hull hull, const Vec3& p, Room::Face wanted) {
  const Vec3 feet{0, 0, 1 - half_height(hull)};
  RoomCarver carver(room, scene, p);
  for (const Body& solid : scene.solids) {
    const auto carries = [&](const Conveyor& conveyor) { return conveyor.entity == solid.entity; };
    const bool is_plain =
        solid.origin == Vec3f{} && std::none_of(scene.conveyors.begin(), scene.conveyors.end(), carries);
    const Room::Face before = room.face;
    if (!carver.avoid(solid.head(hull), -solid.origin, Forbidden::solid,
                      is_plain ? wanted : Room::Face::none))
      return false;
    if (room.face == before) continue;
    room.face_entity = solid.entity;
    room.is_firm = room.face == Room::Face::floor && is_floor_firm(room, scene, solid.head(hull), hull);
  }
  for (const auto& [body, contents] : scene.volumes) {
    if (is_wet(contents) && !carver.avoid(body.head(Hull::point), feet - body.origin, Forbidden::filled))
      return false;
  }
  for (const Ladder& ladder : scene.ladders) {
    if (!carver.avoid(ladder.body.head(hull), -ladder.body.origin, Forbidden::filled)) return false;
  }
  for (const Trigger& trigger : scene.triggers) {
    if (!carver.avoid(trigger.body.head(hull), -trigger.body.origin, Forbidden::solid)) return false;
  }
  return carver.avoid(scene.world_contents, feet, Forbidden::wet);
}

}  // namespace strafeopt::goldsrc
