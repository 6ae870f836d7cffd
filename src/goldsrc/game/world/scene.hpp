#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/box.hpp"
#include "goldsrc/game/world/hull.hpp"

namespace strafeopt::goldsrc {

// The directions of a turned entity's own x, y and z.
struct Axes {
  Vec3f forward{1, 0, 0};
  Vec3f left{0, 1, 0};
  Vec3f up{0, 0, 1};
  // The way back. With both pitch and roll, Windows rounds it otherwise.
  Vec3f left_out{0, 1, 0};
  Vec3f up_out{0, 0, 1};

  Vec3f in(const Vec3& p) const { return r(Vec3{dot(p, forward), dot(p, left), dot(p, up)}); }
  Vec3f out(const Vec3& p) const { return r(forward * p.x + left_out * p.y + up_out * p.z); }
  bool operator==(const Axes&) const = default;
};

// An entity's shape: a tree for each hull, placed at an origin.
struct Body {
  std::array<std::int32_t, kHullCount> heads{kEmpty, kEmpty, kEmpty};
  Vec3f origin;
  // The entity's number, the same in every scene cut from one world. The world itself is 0.
  std::int16_t entity = 0;
  // Whether it can move, break or be used.
  bool reacts = false;
  // Null unless it is turned.
  const Axes* axes = nullptr;
  // Null if its trees are among the scene's own nodes.
  const Node* nodes = nullptr;

  Vec3f local(const Vec3& p) const { return axes != nullptr ? axes->in(r(p - origin)) : r(p - origin); }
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
  // An event does something only in a moving world.
  enum class Kind : std::uint8_t { push, push_once, gravity, friction, teleport, hurt, event };

  Kind kind = Kind::push;
  Body body;
  Box bounds;
  // A push's velocity, or a teleport's target.
  Vec3f vector;
  // The gravity or friction scale.
  float scale = 1;
  // This one-time push's bit in Player::spent_pushes.
  std::uint32_t once_bit = 0;
  // See Level::healers.
  bool is_healer = false;
};

// A box outside which a solid cannot touch a player's centre. Floats keep a long list within the cache.
struct SolidExtent {
  Vec3f min{-kEndless, -kEndless, -kEndless};
  Vec3f max{kEndless, kEndless, kEndless};

  static constexpr float kEndless = std::numeric_limits<float>::infinity();

  static SolidExtent around(const Vec3f& a, const Vec3f& b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
            {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
  }
  bool is_apart_from(const SolidExtent& other) const {
    return min.x > other.max.x || max.x < other.min.x || min.y > other.max.y || max.y < other.min.y ||
           min.z > other.max.z || max.z < other.min.z;
  }
  bool operator==(const SolidExtent&) const = default;
};

// All that the simulator can touch, each list in the order that decides ties. A moving world's holds its
// entities as they stand at the start.
struct Scene {
  std::vector<Node> nodes;
  // The point hull of the map itself, which holds its water.
  std::int32_t world_contents = kEmpty;
  std::vector<Body> solids;
  std::vector<Volume> volumes;
  std::vector<Ladder> ladders;
  std::vector<Conveyor> conveyors;
  std::vector<Trigger> triggers;
  // One for each solid, or else unused. Among thousands of shapes, reading the trees of the far ones would
  // miss the cache on every node.
  std::vector<SolidExtent> solid_extents;
  // Whether any solid, volume or ladder may be an entity of a moving world.
  bool has_entities = false;
  // Another scene's, which stand in for `nodes`.
  const Node* borrowed_nodes = nullptr;

  const Node* node_data() const { return borrowed_nodes != nullptr ? borrowed_nodes : nodes.data(); }
  const Node* nodes_of(const Body& body) const { return body.nodes != nullptr ? body.nodes : node_data(); }

  // Whether `test` holds for any solid, in entity order, that the hull may touch between two points.
  template <class Test>
  bool any_solid_near(Hull hull, const Vec3f& from, const Vec3f& to, const Test& test) const {
    // A point hull has no bevels, so nothing is known to hold it within the extent.
    if (solid_extents.size() != solids.size() || hull == Hull::point) {
      for (const Body& solid : solids) {
        if (test(solid)) return true;
      }
      return false;
    }
    const SolidExtent path = SolidExtent::around(from, to);
    for (std::size_t i = 0; i < solids.size(); ++i) {
      if (!solid_extents[i].is_apart_from(path) && test(solids[i])) return true;
    }
    return false;
  }

  int contents_of(const Body& body, Hull hull, const Vec3& p) const {
    return contents_in(nodes_of(body), body.head(hull), body.local(p));
  }

  bool inside_solid(Hull hull, const Vec3& p) const {
    return any_solid_near(hull, r(p), r(p),
                          [&](const Body& solid) { return contents_of(solid, hull, p) == kSolid; });
  }

  // What fills the point: the map's own contents, or a volume's.
  int contents(const Vec3& p) const {
    const int own = contents_in(node_data(), world_contents, p);
    if (own == kSolid) return own;
    for (const Volume& volume : volumes) {
      if (contents_of(volume.body, Hull::point, p) != kEmpty) return volume.contents;
    }
    return is_current(own) ? kWater : own;
  }
};

struct Wishes;

// A scene that holds for a player whose centre stays in a box.
struct Surroundings {
  const Scene* scene = nullptr;
  Box box{{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}};
  // If it is known: where the next command keeps the hull and all its probes.
  std::optional<Box> reach;
  // These two only spare work: a box about the player in which most of that command's traces stay, and what
  // its keys ask for.
  std::optional<SolidExtent> core;
  const Wishes* wishes = nullptr;
};

}  // namespace strafeopt::goldsrc
