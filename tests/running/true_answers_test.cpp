// What a solve says of a run or a miss, and what it keeps to itself.

#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/search/explore/floor_profile.hpp"
#include "goldsrc/task/technique.hpp"
#include "running/desk.hpp"
#include "support/bsp.hpp"

#include <fmt/core.h>

namespace strafeopt::test {
namespace {

using Catch::Contains;

const std::string kLevelGround = "world.plane = [{ normal = [0, 0, 1], point = [0, 0, 0] }]\n";

TEST_CASE("answers: a goal that a high step reaches is searched for") {
  const Desk desk;
  desk.write("step.toml", kLevelGround + R"(
    world.box = [{ min = [128, -128, 0], max = [512, 128, 160] }]
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [200, -64, 190], max = [400, 64, 260] })");
  desk.write("walk.hltas", Desk::walk("0.010000001", 100));
  const std::string high = " --set game.sv_stepsize=200";
  const auto solved = desk.json("solve step.toml $Q --no-refine" + high);
  CHECK(solved["score"] < desk.json("replay step.toml walk.hltas" + high)["score"]);
  CHECK(solved["notes"].empty());
  const auto notes = desk.json("solve step.toml $Q", 1)["notes"];
  CHECK_THAT(notes.at(0).get<std::string>(), Contains("gave up"));
  CHECK_THAT(notes.at(1).get<std::string>(), Contains("too high"));
}

TEST_CASE("answers: a fall that would kill is taken by a jumpbug", "[slow]") {
  const Desk desk;
  desk.write("fall.toml", kLevelGround + R"(
    world.box = [{ min = [-64, -64, 1484], max = [64, 64, 1500] }]
    start.position = [0, 0, 1536.03125]
    goal.reach = { min = [600, -64, 0], max = [700, 64, 40] }
    goal.arrive.on_ground = true)");
  CHECK_THAT(desk.json("solve fall.toml $Q --no-refine")["techniques"].dump(), Contains("jumpbug"));
}

TEST_CASE("answers: --improve compares by time where frames of 0 ms count in the score", "[slow]") {
  const Desk desk;
  desk.write("zero.toml", kLevelGround + R"(
    game.zero_ms = true
    start = { position = [0, 0, 36.03125], velocity = [650, 0, 0] }
    goal.reach = { min = [900, -64, 0], max = [1000, 64, 200] })");
  const auto slow = desk.json("solve zero.toml $Q --no-refine --set game.zero_ms=false -o slow.hltas");
  const auto better = desk.json("solve zero.toml $Q --improve slow.hltas");
  CHECK(better["improve"]["changed"] == true);
  CHECK(better["frames_saved"] > 0);
  CHECK(better["time"] < slow["time"]);
}

TEST_CASE("answers: a technique is listed exactly when forbidding it loses the run") {
  const Desk desk;
  // A push in the air on the first frame alone, as after a spawn; and a run of hops.
  desk.write("walk.hltas", Desk::walk("0.010000001", 200));
  desk.json("solve race.toml --solver greedy -o hops.hltas");
  for (const std::string run : {"walk.hltas --set 'start.position=[0,0,38.1]'", "hops.hltas"}) {
    const auto listed = desk.json("replay race.toml " + run)["techniques"];
    for (const std::string& name : goldsrc::technique_names()) {
      CAPTURE(run, name);
      const bool is_lost =
          desk.run(fmt::format("replay race.toml {} --set 'goal.forbid=[\"{}\"]'", run, name)).status == 1;
      CHECK(is_lost == (std::find(listed.begin(), listed.end(), name) != listed.end()));
    }
  }
}

TEST_CASE("answers: a break in the floor is named only where a trace finds it, from edge to edge") {
  using goldsrc::FloorBreak;
  const Desk desk;
  const auto break_to = [&](const std::string& far_side, double height) {
    desk.write(
        "floor.toml",
        "start.position = [0, 0, 36.03125]\nworld.box = [{ min = [-99, -99, -16], max = [100, 99, 0] }, " +
            far_side + "]");
    return goldsrc::first_break_in_floor(goldsrc::load_scenario(desk.path("floor.toml")), {},
                                         {500, 0, height});
  };
  CHECK_FALSE(break_to("{ min = [100, -99, -16], max = [600, 99, 0] }", 0));
  CHECK_FALSE(break_to("{ min = [100, -99, -16], max = [600, 99, 16] }", 16));
  CHECK_FALSE(break_to("{ min = [100, -99, -216], max = [600, 99, -200] }", -200));
  const FloorBreak gap = break_to("{ min = [400, -99, -16], max = [600, 99, 0] }", 0).value();
  CHECK(gap.kind == FloorBreak::Kind::gap);
  CHECK(gap.from.x == Approx(116).margin(4));
  CHECK(gap.to.x == Approx(384).margin(4));
  CHECK(break_to("{ min = [100, -99, -16], max = [600, 99, 90] }", 90).value().kind ==
        FloorBreak::Kind::ledge);
  CHECK(break_to("{ min = [100, -99, -1516], max = [600, 99, -1500] }", -1500).value().damage > 100);
}

TEST_CASE("answers: a stopped search says so first, and blames no obstacle") {
  const Desk desk;
  const auto notes = desk.json(
      "solve '" + project_path("scenarios/courses/hops.toml").string() + "' --time-limit 0", 1)["notes"];
  CHECK_THAT(notes.at(0).get<std::string>(), Contains("was stopped"));
  CHECK_THAT(notes.dump(), Contains("furthest place") && !Contains("gap") && !Contains("ledge"));
}

TEST_CASE("answers: a door that the map works by itself is not said to be one that nothing opens", "[slow]") {
  const Desk desk;
  desk.write("gate.bsp",
             BspBuilder({{-128, -64, -16}, {512, 64, 0}})
                 .brush({{128, -600, -600}, {144, 600, 600}},
                        R"("classname" "func_door" "targetname" "gate" "angles" "-90 0 0" "wait" "-1")")
                 .entity(R"("classname" "trigger_auto" "target" "gate" "delay" "100000" "triggerstate" "2")")
                 .bytes());
  desk.write("gate.toml", R"(
    world.map = "gate.bsp"
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [400, -64, 0], max = [500, 64, 99] })");
  const auto notes = desk.json("solve gate.toml $Q --no-refine", 1)["notes"];
  CHECK_THAT(notes.at(0).get<std::string>(), Contains("gave up"));
  CHECK_THAT(notes.dump(), Contains("func_door 'gate'") && Contains("the map itself"));
}

TEST_CASE("answers: the closest approach is measured round a wall") {
  const Desk desk;
  // The goal is just behind a wall, whose end the walk heads for.
  desk.write("wall.toml", kLevelGround + R"(
    world.box = [{ min = [-2000, 40, 0], max = [600, 56, 2000] }]
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [-16, 100, 0], max = [16, 132, 99] })");
  desk.write("walk.hltas", Desk::walk("0.010000001", 100));
  const auto run = desk.json("replay wall.toml walk.hltas", 1);
  CHECK(run["closest"]["frame"] == 100);
  CHECK(run["closest"]["measure"] == "by the way");
  const double left = 616 - run["final"]["position"][0].get<double>();
  CHECK(run["closest"]["distance"].get<double>() == Approx(left + 48 + 600).margin(64));
}

TEST_CASE("answers: the help names every solver") {
  const Desk desk;
  const std::string help = desk.run("solve --help").out;
  for (const std::string& solver : load_problem(desk.path("race.toml"))->solvers())
    CHECK_THAT(help.substr(help.find("--solver")), Contains(" " + solver));
}

TEST_CASE("privacy: no page, picture or record holds a whole path") {
  const Desk desk;
  desk.write("lost.toml", "world.map = 'missing.bsp'");
  const auto result = desk.shell(R"(set -e; mkdir out a b; run="$strafeopt"
    "$run" solve "$PWD/race.toml" --solver greedy -o "$PWD/a/run.hltas" --report "$PWD/out/solve.html"
    cp a/run.hltas b
    "$run" replay "$PWD/race.toml" "$PWD/a/run.hltas" --report out/replay.html --plot out/replay.svg
    "$run" view "$PWD/race.toml" "$PWD/a/run.hltas" "$PWD/b/run.hltas" -o out/view.html
    "$run" compare "$PWD/race.toml" "$PWD/a/run.hltas" --time-limit 0 --report out/rows.html --plot out/rows.svg
    "$run" batch "$PWD/race.toml" "$PWD/lost.toml" --solver greedy --plot --out "$PWD/out/batch" \
      --report out/batch.html || test $? = 1
    grep -rlF "${PWD##*/}" out > leaks || test $? = 1)");
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  CHECK(desk.read("leaks").empty());
  CHECK_THAT(desk.read("out/solve.html"), Contains("../flat.bsp"));
  CHECK(desk.json("batch --merge --out out/batch", 1)["results"][1]["status"] == "reached");
}

}  // namespace
}  // namespace strafeopt::test
