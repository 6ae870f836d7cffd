#include "running/desk.hpp"
#include "support/bsp.hpp"

namespace strafeopt::test {
namespace {

// Two bridges, `a.bsp` and `b.bsp`, with a wall across the first between its start and its exit.
struct Bridges : Desk {
  static BspBuilder bridge(const std::string& next, double exit) {
    BspBuilder map({{-512, -128, -16}, {512, 128, 0}});
    map.entity(R"("classname" "info_player_start" "origin" "-100 0 37")")
        .entity(R"("classname" "info_landmark" "targetname" "mark" "origin" "0 0 40")")
        .brush({{exit, -128, 0}, {exit + 16, 128, 200}},
               R"("classname" "trigger_changelevel" "landmark" "mark" "map" ")" + next + '"');
    return map;
  }

  explicit Bridges(const std::string& wall) {
    first.brush({{100, -2000, -16}, {116, 2000, 1000}}, wall);
    write("b.bsp", bridge("a", -300).bytes());
  }

  void add_button(const std::string& target) {
    first.brush({{-400, 100, 40}, {-384, 116, 60}},
                R"("classname" "func_button" "wait" "-1" "target" ")" + target + '"');
  }

  nlohmann::json solve(const std::string& more, int status = 0) const {
    write("a.bsp", first.bytes());
    return json("solve a.bsp --to b $Q --no-refine -o run.hltas " + more, status);
  }

  BspBuilder first = bridge("b", 300);
};

constexpr const char* kCampaignGate =
    R"("classname" "func_door" "targetname" "gate" "angle" "-2" "speed" "2000" "wait" "-1")";

TEST_CASE("campaign: the search goes back for the button that opens the way", "[slow]") {
  Bridges maps(kCampaignGate);
  maps.add_button("gate");
  CHECK(maps.solve("")["splits"][0]["map"] == "a");
  CHECK(maps.json("replay a.bsp run.hltas --to b")["reached"] == true);
  CHECK(maps.solve("--set game.frame_ms=[1,10] --set game.zero_ms=true")["reached"] == true);
}

TEST_CASE("campaign: a door that only a monster opens is named, and a cue opens it", "[slow]") {
  Bridges maps(kCampaignGate);
  maps.add_button("work");
  maps.first.entity(
      R"("classname" "scripted_sequence" "targetname" "work" "target" "gate" "origin" "0 0 0")");
  CHECK_THAT(maps.solve("--time-limit 1", 1)["notes"].dump(),
             Catch::Contains("[[world.cue]] name = \\\"work"));
  const auto assumed = maps.solve("--assume-cues 2");
  CHECK(assumed["assumed_cues"].size() == 1);
  CHECK(assumed["time"] > 2);
}

TEST_CASE("campaign: the search fetches a crowbar for a wall that breaks", "[slow]") {
  Bridges maps(R"("classname" "func_breakable" "health" "30")");
  CHECK_THAT(maps.solve("--time-limit 1", 1)["notes"].dump(), Catch::Contains("no crowbar"));
  CHECK(maps.solve("--items suit,crowbar")["reached"] == true);
  maps.first.entity(R"("classname" "weapon_crowbar" "origin" "-400 0 8")");
  CHECK(maps.solve("--items suit")["reached"] == true);
}

TEST_CASE("campaign: a start is named by the map before, and a wrong name is refused") {
  const Desk desk;
  const std::string east = "'" + project_path("scenarios/maps/east.bsp").string() + "'";
  CHECK(desk.json("solve " + east + " --from west --to west $Q --no-refine")["reached"] == true);
  CHECK_THAT(desk.refusal("solve " + east + " --to north"), Catch::Contains("east leads to west"));

  CHECK(desk.json("map " + east)["exits"].size() == 2);
}

TEST_CASE("campaign: one script goes to a map and back, and the page holds both", "[slow]") {
  const Desk desk;
  const std::string trip = "'" + project_path("scenarios/maps/west.bsp").string() + "' --via east --to west";
  const auto run = desk.json("solve " + trip + " $Q --no-refine -o run.hltas --report run.html");
  CHECK(run["splits"].size() == 2);
  CHECK(desk.json("replay " + trip + " run.hltas")["frames"] == run["frames"]);
  CHECK_THAT(desk.read("run.html"), Catch::Contains(R"("map":"east")"));
  CHECK_THAT(desk.refusal("solve " + trip + " --demo run.dem"), Catch::Contains("one map"));
  CHECK_THAT(desk.refusal("solve " + trip + " --improve run.hltas"), Catch::Contains("one map"));
  CHECK_THAT(desk.run("solve " + trip + " $Q --no-refine --style editable -o styled.hltas").err,
             Catch::Contains("one map"));
}

}  // namespace
}  // namespace strafeopt::test
