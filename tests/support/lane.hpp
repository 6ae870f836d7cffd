#pragma once

#include "running/desk.hpp"
#include "support/bsp.hpp"

namespace strafeopt::test {

// `a.bsp`: a walled lane along x with no floor but the 256 units round its start, and at its end a change to
// `b.bsp`.
struct Lane : Desk {
  explicit Lane(double exit) : end(exit + 64) {
    wall({{-256, -64, -16}, {256, 64, 0}});
    wall({{-272, -80, -400}, {end, -64, 1000}});
    wall({{-272, 64, -400}, {end, 80, 1000}});
    wall({{-272, -80, -400}, {-256, 80, 1000}});
    map.entity(R"("classname" "info_player_start" "origin" "-100 0 37")")
        .brush({{-272, -80, -200}, {end, 80, -180}}, R"("classname" "trigger_hurt" "dmg" "1000")");
    lead(map, "b", "mark", {{exit, -64, 0}, {exit + 16, 64, 1000}});
    BspBuilder next({{-4096, -128, -16}, {4096, 128, 0}});
    lead(next, "a", "mark", {{-300, -64, 0}, {-284, 64, 200}});
    write("b.bsp", next.bytes());
  }

  // The landmark is at the same place in both maps.
  static void lead(BspBuilder& from, const std::string& to, const std::string& landmark, const Box& change,
                   int x = 0) {
    from.entity(R"("classname" "info_landmark" "targetname" ")" + landmark + R"(" "origin" ")" +
                std::to_string(x) + " 0 40\"")
        .brush(change,
               R"("classname" "trigger_changelevel" "landmark" ")" + landmark + R"(" "map" ")" + to + '"');
  }

  void wall(const Box& box) { map.brush(box, R"("classname" "func_wall")"); }
  void floor_from(double x, double top = 0) { wall({{x, -64, -16}, {end, 64, top}}); }
  void gate(double x) {
    map.brush({{x, -64, 0}, {x + 16, 64, 1000}},
              R"("classname" "func_door" "targetname" "gate" "angle" "-2" "speed" "4000" "wait" "-1")");
  }

  nlohmann::json solve(const std::string& more = "--no-refine", int status = 0) const {
    write("a.bsp", map.bytes());
    return json("solve a.bsp --to b $Q -o run.hltas " + more, status);
  }

  double health_after_solving() const {
    solve("--no-refine --trace run.csv");
    return std::stod(
        shell(R"(awk -F, 'NR == 1 { while ($++n != "health"); } END { print $n }' run.csv)").out);
  }

  double end;
  // A plan keeps within the world's bounds, so that is the pit's bottom.
  BspBuilder map{{{-272, -80, -216}, {end, 80, -200}}};
};

}  // namespace strafeopt::test
