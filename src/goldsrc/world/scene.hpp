#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "goldsrc/world/hull.hpp"

namespace strafeopt::goldsrc {

// An entity's shape: a tree for each hull, placed at an origin.
struct Body {
  std::array<std::int32_t, kHullCount> heads{kEmpty, kEmpty, kEmpty};
  Vec3f origin;
  // The entity's number, the same in every scene cut from one world. The world itself is 0.
  std::int16_t entity = 0;

  int head(Hull hull) const { return heads[static_cast<std::size_t>(hull)]; }
};

struct Volume {
  Body body;
  int contents = kWater;
};

struct Ladder {
  Body body;
  Vec3f centre;
  Box bounds;
};

struct Conveyor {
  std::int16_t entity = 0;
  float speed = 0;
  Vec3f direction;
};

struct Trigger {
  enum class Kind : std::uint8_t { push, push_once, gravity, friction, teleport, hurt };

  Kind kind = Kind::push;
  Body body;
  Box bounds;
  // A push's velocity, or a teleport's target.
  Vec3f vector;
  // The gravity or friction scale.
  float scale = 1;
  // This one-time push's bit in Player::spent_pushes.
  std::uint32_t once_bit = 0;
};

// All that the simulator can touch, each list in entity order.
struct Scene {
  std::vector<Node> nodes;
  // The point hull of the map itself, which holds its water.
  std::int32_t world_contents = kEmpty;
  std::vector<Body> solids;
  std::vector<Volume> volumes;
  std::vector<Ladder> ladders;
  std::vector<Conveyor> conveyors;
  std::vector<Trigger> triggers;

  int contents_of(const Body& body, Hull hull, const Vec3& p) const {
    return contents_in(nodes.data(), body.head(hull), r(p - body.origin));
  }

  bool inside_solid(Hull hull, const Vec3& p) const {
    for (const Body& solid : solids) {
      if (contents_of(solid, hull, p) == kSolid) return true;
    }
    return false;
  }

  // What fills the point: the map's own contents, or a volume's.
  int contents(const Vec3& p) const {
    const int own = contents_in(nodes.data(), world_contents, p);
    if (own == kSolid) return own;
    for (const Volume& volume : volumes) {
      if (contents_of(volume.body, Hull::point, p) != kEmpty) return volume.contents;
    }
    return is_current(own) ? kWater : own;
  }
};

}  // namespace strafeopt::goldsrc
