#pragma once

#include "running/desk.hpp"
#include "support/bsp.hpp"

namespace strafeopt::test {

inline std::string point_entity(const std::string& classname, const std::string& origin,
                                const std::string& more = "") {
  return R"("classname" ")" + classname + R"(" "origin" ")" + origin + "\" " + more;
}

// A floor at z = 0 with these entities.
inline BspBuilder yard_with(const std::vector<std::string>& entities) {
  BspBuilder map({{-1024, -1024, -64}, {1024, 1024, 0}});
  for (const std::string& entity : entities) map.entity(entity);
  return map;
}

// The same with a timer whose buttons are 200 units apart.
inline BspBuilder course_with(const std::vector<std::string>& entities,
                              const std::string& start = "counter_start",
                              const std::string& stop = "counter_off") {
  const std::string button = R"("classname" "func_button" "spawnflags" "1" "target" ")";
  BspBuilder map = yard_with(entities);
  map.brush({{30, 40, 32}, {38, 56, 56}}, button + start + '"')
      .brush({{230, 40, 32}, {238, 56, 56}}, button + stop + '"');
  return map;
}

}  // namespace strafeopt::test
