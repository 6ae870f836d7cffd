#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

// A convex region that holds no water, ladder or trigger (but see healers.hpp), and no solid but what lies
// behind one plane, its face. A trace between two of its points gives what a trace against that plane alone
// would, to the bit, because it meets no other nodes than those that were checked.
struct FreeRegion {
  static constexpr std::size_t kMaxWalls = 4;

  // Inside is where `dot(normal, p) >= distance`.
  struct Wall {
    Vec3f normal;
    float distance = 0;
  };

  // A floor is level; a steep face is anything that cannot be stood on.
  enum class Face : std::uint8_t { none, floor, steep };

  Box box;
  std::array<Wall, kMaxWalls> walls;
  std::uint8_t wall_count = 0;
  Face face = Face::none;
  Wall face_plane;
  std::int16_t face_entity = 0;
  // Whether the floor goes on so far that there is no edge friction anywhere in the region.
  bool is_firm = false;
  // Whether anything lay within the box that was asked for.
  bool cramped = false;
  // Of an open region: the entity that it had to leave out, 0 for none, or -1 for several.
  std::int16_t left_out = 0;

  // Starts afresh as a box. The spare walls stay as they are, since to clear them all is slow.
  void reset(const Box& to) {
    box = to;
    wall_count = 0;
    face = Face::none;
    face_plane = {};
    face_entity = left_out = 0;
    is_firm = cramped = false;
  }

  // Whether the point, and the ground probe from it, lie in the region; and in front of the face too.
  bool encloses(const Vec3& p) const {
    const auto is_inside = [&](const Wall& wall) {
      return dot(wall.normal, p) - 2 * std::max(0.0F, wall.normal.z) >= wall.distance;
    };
    return box.contains(p) && p.z - 2 >= box.min.z &&
           std::all_of(walls.begin(), walls.begin() + wall_count, is_inside);
  }
  bool holds(const Vec3& p) const {
    return encloses(p) && (face == Face::none || dot(p, face_plane.normal) > face_plane.distance);
  }

  // Shrinks the region, on the side where that loses least, until it is clear of the other box.
  void exclude(const Box& other, const Vec3& p);
  // The same for all that is within a distance of the box.
  void exclude(const Box& other, double distance, const Vec3& p);
  // Shrinks it to within another, which has no face. False if that takes too many walls.
  bool intersect(const FreeRegion& other);
};

// Shrinks the region's box to the side of everything that `p` is on, taking a face of the given kind if there
// is one. False if `p` touches something, or the surroundings are too intricate. The scene must hold for 17
// units around the box, and 40 below. The solids of the entities that are `left_out` do not count.
bool carve_free_region(FreeRegion& region, const Scene& scene, Hull hull, const Vec3& p,
                       FreeRegion::Face wanted, std::span<const std::int16_t> left_out = {});

// Makes the top of a body the region's floor, and shrinks the region sideways to where that holds, however
// far the body goes up or down with the player on it. The face's distance is from the body's origin.
bool take_floor_of(FreeRegion& region, const Scene& scene, const Body& body, Hull hull, const Vec3& p);

// The same with no face, for a player who moves by `step` in a frame. It is as large as it can be on the way
// ahead, and holds that frame at least. It leaves an entity out only where it must.
bool carve_open_region(FreeRegion& region, const Scene& scene, Hull hull, const Vec3& p, const Vec3& step,
                       std::span<const std::int16_t> left_out);

// Shrinks the region to the side of a body whose origin may be anywhere in a box, and which may turn by some
// radians.
bool avoid_moving_body(FreeRegion& region, const Scene& scene, const Body& body, const Box& origins,
                       double turn, Hull hull, const Vec3& p, const Vec3& step);

}  // namespace strafeopt::goldsrc
