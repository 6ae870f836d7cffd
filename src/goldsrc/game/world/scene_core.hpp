#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {

// A scene, and what one hull can meet in a small box of it: each solid's tree from the first plane that cuts
// the box. A command asks much the same of a scene several times, and this way goes down the trees once. The
// answers are the scene's, to the bit, outside the box too.
class SceneCore {
 public:
  SceneCore(const Scene& scene, Hull hull, const Box& box);

  Trace trace(Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding);
  // For the core's own hull.
  bool inside_solid(const Vec3f& p) const;
  // Whether the order of the entities has decided any trace.
  bool has_seen_tie() const { return has_seen_tie_; }

 private:
  std::span<const Body> solids_for(Hull hull, const Vec3f& start, const Vec3f& end) const;

  const Scene& scene_;
  Hull hull_;
  bool has_seen_tie_ = false;
  SolidExtent box_;
  boost::container::small_vector<Body, 4> solids_;
};

}  // namespace strafeopt::goldsrc
