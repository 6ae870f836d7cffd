#include "goldsrc/fast/room.hpp"

#include "goldsrc/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Covers the rounding of positions, and of the room itself to floats, within kRoomRange of the origin.
constexpr double kRoomMargin = 1.0 / 64;
constexpr double kRoomRange = 32768;

class RoomCarver {
 public:
  RoomCarver(const Scene& scene, const Vec3& p, Room& room)
      : nodes_(scene.nodes.data()), p_(p), room_(room) {}

  // Keeps the point `lift` above the player's centre out of the tree's forbidden leaves.
  template <class IsForbidden>
  bool avoid(int node, const Vec3& origin, double lift, IsForbidden is_forbidden) {
    const Vec3 shift = Vec3{0, 0, lift} - origin;
    if (node < 0) return !is_forbidden(node);
    // Beyond the range the floats are coarser, and so is the margin.
    const double margin =
        kRoomMargin * std::max(1.0, (std::abs(p_.x) + std::abs(p_.y) + std::abs(p_.z)) / kRoomRange);
    Box box = room_.box.moved(shift).grown({margin, margin, margin});
    while (node >= 0) {
      const Node& here = nodes_[node];
      const int near = here.plane.height(p_ + shift) < 0 ? 1 : 0;
      const auto [low, high] = heights_over(here.plane, box);
      if ((near == 0 ? low < 0 : high >= 0) && !is_clear(here.children[1 - near], box, is_forbidden)) {
        if (!keep_to_side(here.plane, near, shift, margin)) return false;
        box = room_.box.moved(shift).grown({margin / 2, margin / 2, margin / 2});
      }
      node = here.children[near];
    }
    return !is_forbidden(node);
  }

 private:
  template <class IsForbidden>
  bool is_clear(int node, const Box& box, IsForbidden is_forbidden) const {
    if (node < 0) return !is_forbidden(node);
    const auto [low, high] = heights_over(nodes_[node].plane, box);
    return (high < 0 || is_clear(nodes_[node].children[0], box, is_forbidden)) &&
           (low >= 0 || is_clear(nodes_[node].children[1], box, is_forbidden));
  }

  bool keep_to_side(const Plane& plane, int side, const Vec3& shift, double margin) {
    room_.cramped = true;
    if (plane.type < 3) {
      const double at = plane.distance - shift[plane.type];
      if (side == 0) room_.box.min[plane.type] = std::max(room_.box.min[plane.type], at + margin);
      if (side == 1) room_.box.max[plane.type] = std::min(room_.box.max[plane.type], at - margin);
      return true;
    }
    const double sign = side == 0 ? 1 : -1;
    const Room::Wall wall{r(plane.normal * sign),
                          static_cast<float>(sign * (plane.distance - dot(plane.normal, shift)) + margin)};
    if (room_.wall_count == Room::kMaxWalls) return false;
    room_.walls[room_.wall_count++] = wall;
    return true;
  }

  const Node* nodes_;
  Vec3 p_;
  Room& room_;
};

}  // namespace

void Room::exclude(const Box& other, const Vec3& p) {
  if (!box.overlaps(other)) return;
  const Vec3 way = other.nearest(p) - p;
  const Vec3 gap{std::abs(way.x), std::abs(way.y), std::abs(way.z)};
  const int axis = gap.x >= gap.y && gap.x >= gap.z ? 0 : gap.y >= gap.z ? 1 : 2;
  const double margin = kRoomMargin * std::max(1.0, std::abs(p[axis]) / kRoomRange);
  if (way[axis] >= 0) {
    box.max[axis] = other.min[axis] - margin;
  } else {
    box.min[axis] = other.max[axis] + margin;
  }
}

std::optional<Room> find_room(const Scene& scene, Hull hull, const Vec3& p, const Box& wanted) {
  const auto is_solid = [](int contents) { return contents == kSolid; };
  const auto is_filled = [](int contents) { return contents != kEmpty; };
  const double feet = 1 - half_height(hull);
  Room room{wanted};
  RoomCarver carver(scene, p, room);
  bool clear = carver.avoid(scene.world_contents, {}, feet, is_wet);
  for (const Body& solid : scene.solids)
    clear = clear && carver.avoid(solid.head(hull), solid.origin, 0, is_solid);
  for (const auto& [body, contents] : scene.volumes) {
    clear =
        clear && (!is_wet(contents) || carver.avoid(body.head(Hull::point), body.origin, feet, is_filled));
  }
  for (const Ladder& ladder : scene.ladders) {
    clear = clear && carver.avoid(ladder.body.head(hull), ladder.body.origin, 0, is_filled);
  }
  for (const Trigger& trigger : scene.triggers) {
    clear = clear && carver.avoid(trigger.body.head(hull), trigger.body.origin, 0, is_solid);
  }
  return clear ? std::optional(room) : std::nullopt;
}

}  // namespace strafeopt::goldsrc
