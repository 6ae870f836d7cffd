// Each map here can be crossed only by one tool, or one kind of plan.

#include "formats/scenario.hpp"
#include "goldsrc/search/wiring/pathfinder.hpp"
#include "support/lane.hpp"

namespace strafeopt::test {
namespace {

bool shows(const nlohmann::json& run, const std::string& technique) {
  const auto& found = run["techniques"];
  return std::find(found.begin(), found.end(), technique) != found.end();
}

TEST_CASE("campaign tools: the long jump module is fetched for a gap", "[slow]") {
  Lane lane(800);
  lane.floor_from(700);
  lane.map.entity(R"("classname" "item_longjump" "origin" "-220 0 8")");
  CHECK(shows(lane.solve("--no-refine --items suit"), "long jump"));
}

TEST_CASE("campaign tools: the gauss's recoil crosses a gap", "[slow]") {
  Lane lane(900);
  lane.floor_from(800);
  CHECK(shows(lane.solve("--no-refine --items suit,gauss"), "gauss boost"));
}

TEST_CASE("campaign tools: the object boost is found beside a crate", "[slow]") {
  const Desk desk;
  const std::string scenario = project_path("scenarios/campaign/object-boost.toml").string();
  const auto run = desk.json("solve '" + scenario + "' $Q -o run.hltas");
  CHECK(shows(run, "object boost"));
  // Without it, the way takes over two seconds.
  CHECK(run["time"] < 1.5);
}

TEST_CASE("campaign tools: harm is taken where there is no other way", "[slow]") {
  Lane lane(500);
  lane.floor_from(256);
  lane.map.brush({{200, -64, 0}, {232, 64, 1000}}, R"("classname" "trigger_hurt" "dmg" "60")");
  CHECK(lane.health_after_solving() <= 70);
}

TEST_CASE("campaign tools: a run at 1,000 frames a second ducktaps in 0 ms, and waits in long frames",
          "[slow]") {
  Lane lane(500);
  lane.floor_from(256, 26);
  lane.gate(100);
  lane.map.entity(R"("classname" "trigger_auto" "target" "gate" "delay" "9")");
  const auto run = lane.solve(
      R"(--no-refine --set game.frame_ms=[1,10] --set game.zero_ms=true --set 'goal.forbid=["jump"]')");
  CHECK(shows(run, "0 ms ducktap"));
  CHECK(run["frames"] < 700 * run["time"].get<double>());
  CHECK_THAT(lane.read("run.hltas"), Catch::Contains("|0.001") && Catch::Contains("|0.010"));
}

TEST_CASE("campaign plans: speed is gathered while a gate is shut", "[slow]") {
  using namespace goldsrc;
  Lane lane(2000);
  lane.floor_from(256);
  lane.gate(300);
  lane.map.entity(R"("classname" "trigger_auto" "target" "gate" "delay" "5")");
  lane.write("a.bsp", lane.map.bytes());
  Scenario scenario =
      load_scenario(lane.write("a.toml", "format = 1\n[world]\nmap = 'a.bsp'\n[start]\nspawn = 1\n"),
                    {"goal.level='b'", "game.frame_ms=4", "game.zero_ms=true", "game.sv_airaccelerate=100"});
  scenario.start_world.tour.reset();
  const CourseModel model(scenario);
  const Path path = find_path(scenario, model, {.effort = search::Effort::quick, .effort_scale = 0.5},
                              {[](const auto& /*moves*/) { return true; }, [] { return false; }, true});
  const auto frames =
      simulate(*scenario.world, scenario.settings, scenario.start_state(), model.commands(path.moves));
  const auto through = std::find_if(frames.begin(), frames.end(),
                                    [](const Frame& frame) { return frame.player.position.x > 316; });
  REQUIRE(through != frames.end());
  // A straight run from the lane's back wall would give about 600, and a start at the gate 320.
  CHECK(horizontal_length(through->player.velocity) > 620);
}

TEST_CASE("campaign plans: a crate is pushed under a ledge, as a step", "[slow]") {
  Lane lane(400);
  lane.floor_from(256, 100);
  lane.map.brush({{-20, -24, 0}, {28, 24, 48}}, R"("classname" "func_pushable" "friction" "200")");
  // It stops a jump from where the crate begins.
  lane.wall({{100, -64, 80}, {116, 64, 1000}});
  CHECK(lane.solve()["reached"] == true);
}

TEST_CASE("campaign plans: a crate is pushed into a trigger, and out of a doorway", "[slow]") {
  constexpr const char* kCrate = R"("classname" "func_pushable" "friction" "200")";
  Lane lane(700);
  lane.floor_from(256);
  SECTION("a trigger") {
    lane.gate(600);
    lane.map.brush({{-20, -24, 0}, {28, 24, 48}}, kCrate)
        .brush({{400, -64, 0}, {464, 64, 64}},
               R"("classname" "trigger_once" "target" "gate" "spawnflags" "6")");
  }
  SECTION("a doorway") {
    lane.wall({{100, -64, 0}, {164, -36, 1000}});
    lane.wall({{100, 36, 0}, {164, 64, 1000}});
    lane.wall({{100, -64, 80}, {164, 64, 1000}});
    lane.map.brush({{100, -31, 0}, {162, 31, 62}}, kCrate);
  }
  CHECK(lane.solve()["reached"] == true);
}

TEST_CASE("campaign plans: a train is driven over a gap", "[slow]") {
  Lane lane(1700);
  lane.floor_from(1600);
  lane.map
      .brush(
          {{-64, -48, -8}, {64, 48, 0}},
          R"("classname" "func_tracktrain" "origin" "330 0 0" "target" "near" "speed" "300" "wheels" "50")")
      .entity(R"("classname" "path_track" "targetname" "near" "target" "far" "origin" "330 0 0")")
      .entity(R"("classname" "path_track" "targetname" "far" "origin" "1530 0 0")");
  CHECK(lane.solve()["reached"] == true);
}

TEST_CASE("campaign plans: a hazard that its own trigger arms is first switched off", "[slow]") {
  Lane lane(600);
  lane.floor_from(256);
  lane.map
      .brush({{100, -64, 0}, {400, 64, 1000}},
             R"("classname" "trigger_hurt" "targetname" "zap" "dmg" "900" "spawnflags" "2")")
      .brush({{200, -64, 0}, {216, 64, 1000}}, R"("classname" "trigger_once" "target" "zap")")
      .brush({{-256, -16, 40}, {-248, 16, 60}},
             R"("classname" "func_button" "killtarget" "zap" "wait" "-1")");
  CHECK(lane.health_after_solving() == 100);
}

TEST_CASE("campaign plans: a barred way is taken round by a neighbouring map", "[slow]") {
  Lane lane(600);
  lane.floor_from(256);
  lane.gate(100);
  BspBuilder side({{-600, -128, -16}, {600, 128, 0}});
  Lane::lead(lane.map, "side", "west", {{-220, -64, 0}, {-204, 64, 200}}, -150);
  SECTION("to come in beyond the gate") {
    Lane::lead(side, "a", "west", {{-100, 100, 0}, {-84, 128, 200}}, -150);
    Lane::lead(side, "a", "east", {{400, -40, 0}, {416, 40, 200}}, 350);
    Lane::lead(lane.map, "side", "east", {{280, -64, 0}, {296, 64, 200}}, 350);
  }
  SECTION("to set the global state that opens it") {
    Lane::lead(side, "a", "west", {{-100, -40, 0}, {-84, 40, 200}}, -150);
    side.brush({{-560, -16, 40}, {-550, 16, 60}},
               R"("classname" "func_button" "target" "switch" "wait" "-1")")
        .entity(R"("classname" "env_global" "targetname" "switch" "globalstate" "power" "triggermode" "1")");
    lane.map.entity(R"("classname" "trigger_auto" "target" "gate" "globalstate" "power" "spawnflags" "1")");
  }
  lane.write("side.bsp", side.bytes());
  const auto run = lane.solve("--no-refine --style editable");
  CHECK(run["splits"].size() == 3);
  CHECK_THAT(run["margins"].dump(), Catch::Contains("lost frames"));
  CHECK(lane.json("replay a.bsp run.hltas --to b")["frames"] == run["frames"]);
  CHECK_THAT(lane.refusal("replay a.bsp run.hltas --to b --demo run.dem"), Catch::Contains("one map"));
  lane.shell("ln -s side.bsp link.hltas");
  CHECK_THAT(lane.refusal("solve a.bsp --to b -o link.hltas"), Catch::Contains("overwrite an input"));
}

}  // namespace
}  // namespace strafeopt::test
