#pragma once

#include <boost/container/small_vector.hpp>

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {

// What one hull can meet in a small box: each solid's tree from the first plane that cuts the box. A command
// asks much the same of a scene several times, and this way goes down the trees once.
class SceneCore {
 public:
  SceneCore(const Scene& scene, Hull hull, const Box& box);

  bool holds(Hull hull, const Vec3f& start, const Vec3f& end) const {
    return hull == hull_ && box_.contains(start) && box_.contains(end);
  }
  // As in the scene, to the bit, for points in the box.
  Trace trace(const Vec3f& start, const Vec3f& end, Rounding rounding) const;
  bool inside_solid(const Vec3f& p) const;

 private:
  const Scene& scene_;
  Hull hull_;
  Box box_;
  boost::container::small_vector<Body, 4> solids_;
};

}  // namespace strafeopt::goldsrc
