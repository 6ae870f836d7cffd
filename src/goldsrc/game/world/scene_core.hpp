#pragma once

#include <boost/container/small_vector.hpp>

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {

// A scene, with its trees cut once more, for one hull and a small box. A command asks much the same of a
// scene several times, and most trees are left with one plane or none. The answers are the scene's, to the
// bit, outside the box too.
class SceneCore {
 public:
  SceneCore(const Scene& scene, Hull hull, const SolidExtent& box);
  SceneCore(const SceneCore&) = delete;
  SceneCore& operator=(const SceneCore&) = delete;

  Trace trace(Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding);
  // For the core's own hull.
  bool inside_solid(const Vec3f& p) const;
  // Whether a hull meets nothing between two points, but perhaps for one entity. It may say no in doubt.
  bool is_clear_but_for(int entity, Hull hull, const Vec3f& start, const Vec3f& end) const;
  // Whether the order of the entities has decided any trace.
  bool has_seen_tie() const { return has_seen_tie_; }

 private:
  struct Part {
    const Body* solid;
    // Among the core's own nodes.
    int head;
  };
  struct Bounds;

  int copy(const Node* nodes, int node, const Bounds& bounds);
  bool holds(const Vec3f& p) const {
    return p.x >= box_.min.x && p.y >= box_.min.y && p.z >= box_.min.z && p.x <= box_.max.x &&
           p.y <= box_.max.y && p.z <= box_.max.z;
  }
  void trace_part(const Part& part, const Vec3f& start, const Vec3f& end, Rounding rounding, Trace& nearest);
  void trace_body(const Body& body, Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding,
                  Trace& nearest);
  bool is_nearer(double fraction, const Trace& nearest);

  const Scene& scene_;
  Hull hull_;
  bool has_seen_tie_ = false;
  SolidExtent box_;
  boost::container::small_vector<Part, 8> parts_;
  boost::container::small_vector<Node, 32> nodes_;
};

}  // namespace strafeopt::goldsrc
