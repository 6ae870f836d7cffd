#include <catch2/catch.hpp>

#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/theory/surf/plane_optimum.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

Run trick_run(const std::string& name, const std::vector<std::string>& overrides = {},
              const std::string& solver = "beam") {
  const auto problem = load_problem(project_path("scenarios/" + name + ".toml"), overrides);
  const Solution solution = problem->solve({.solver = solver, .search = {.effort = search::Effort::quick}});
  return problem->replay(solution.script, name);
}

bool uses_trick(const Run& run, const std::string& name) {
  return std::find(run.techniques.begin(), run.techniques.end(), name) != run.techniques.end();
}

// Forward is held throughout, from 250 along x. Each pair is a frame and the buttons on it.
Run jump_by_hand(const std::string& kind, const std::vector<std::pair<int, int>>& presses) {
  const auto problem = load_problem(project_path("scenarios/tricks/long-jump.toml"),
                                    {"start.velocity=[250,0,0]", "goal.jump=" + kind, "goal.frames=300"});
  std::string trace = "frame,msec,pitch,yaw,forwardmove,sidemove,upmove,buttons\n";
  for (int frame = 1; frame <= 300; ++frame) {
    int buttons = 0;
    for (const auto& press : presses) buttons |= press.first == frame ? press.second : 0;
    trace += std::to_string(frame) + ",10,0,0,250,0,0," + std::to_string(buttons) + "\n";
  }
  return problem->replay(trace, "jump.csv");
}

TEST_CASE("tricks: a jump's distance is its flight and the player's width") {
  const Run run = jump_by_hand("long", {{5, goldsrc::kJump}});
  REQUIRE(run.reached);
  // The game lands the player on the first frame that ends within 2 units of the floor.
  CHECK(run.score.value_or(0) == Approx(32 + 2.5 * (run.frames() - 4)).margin(0.1));
  CHECK(run.frames() - 4 == Approx(2 * 268.3 / 8).margin(2));
}

TEST_CASE("tricks: only the kind of jump that is asked for counts") {
  using goldsrc::kDuck;
  using goldsrc::kJump;
  CHECK(jump_by_hand("count", {{5, kDuck}, {29, kJump}}).reached);
  CHECK_FALSE(jump_by_hand("count", {{5, kDuck}, {50, kJump}}).reached);
  CHECK_FALSE(jump_by_hand("count", {{5, kJump}, {74, kJump}}).reached);
  CHECK_FALSE(jump_by_hand("long", {{5, kDuck}, {29, kJump}}).reached);
  CHECK(jump_by_hand("bunnyhop", {{5, kJump}, {74, kJump}}).reached);
  CHECK_FALSE(jump_by_hand("bunnyhop", {{5, kJump}}).reached);
}

TEST_CASE("tricks: the search's count jump beats its long jump, and that its bunnyhop", "[slow]") {
  const double long_jump = trick_run("tricks/long-jump").score.value_or(0);
  const double bunnyhop = trick_run("tricks/bunnyhop").score.value_or(0);
  CHECK(trick_run("tricks/count-jump").score.value_or(0) > long_jump + 5);
  CHECK(long_jump > 260);
  CHECK(bunnyhop > 245);
  CHECK(bunnyhop < long_jump);
}

TEST_CASE("tricks: the search finds an edgebug when nothing else takes the fall", "[slow]") {
  const Run run = trick_run("tricks/edgebug");
  CHECK(run.reached);
  CHECK(uses_trick(run, "edgebug"));
  CHECK_FALSE(uses_trick(run, "jumpbug"));
}

TEST_CASE("tricks: a run keeps to what is forbidden and required", "[slow]") {
  const Run on_foot = trick_run("techniques/bunnyhop", {R"(goal.forbid=["jump", "ducktap"])"});
  CHECK(on_foot.reached);
  for (const char* name : {"jump", "bunnyhop", "ducktap"}) CHECK_FALSE(uses_trick(on_foot, name));
  const Run tapped = trick_run("techniques/ground-strafe", {R"(goal.require=["ducktap"])"});
  CHECK(tapped.reached);
  CHECK(uses_trick(tapped, "ducktap"));
}

TEST_CASE("tricks: bad techniques and units are refused") {
  const auto refusal = [](const std::vector<std::string>& overrides) {
    return refusal_of([&] { load_problem(project_path("scenarios/slope.toml"), overrides); });
  };
  CHECK_THAT(refusal({R"(goal.forbid=["edgbug"])"}), Contains("edgebug"));
  CHECK_THAT(refusal({R"(goal.forbid=["surf"])", R"(goal.require=["surf"])"}), Contains("both"));
  CHECK_THAT(refusal({"goal.jump=long"}), Contains("jump_distance"));
  CHECK_THAT(refusal({"goal.seconds=1", "goal.frames=3"}), Contains("keep one"));
  CHECK_THAT(refusal({"world.plane.0.slope=0", "start.position.1=100"}), Contains("nothing to settle on"));
}

TEST_CASE("plane optimum: the grid's value settles, and its run is under the bound", "[slow]") {
  const auto scenario = goldsrc::load_scenario(project_path("scenarios/slope.toml"));
  const auto value = [&](int cells) { return goldsrc::plane_optimum(scenario, cells, {}).value; };
  const double flown = trick_run("slope", {}, "dp").score.value_or(0);
  CHECK(flown == Approx(871.9).epsilon(0.005));
  CHECK(std::abs(value(32) - value(16)) < std::abs(value(16) - value(8)) / 2);
  const double bound = load_problem(project_path("scenarios/slope.toml"))->bound().value_or(0);
  CHECK(bound > flown);
  CHECK(bound < flown * 1.03);
}

TEST_CASE("plane optimum: no slope, speed or frame time takes it past the bound") {
  for (const char* slope : {"10", "40"}) {
    for (const char* change : {"game.frame_ms=4", "game.sv_airaccelerate=10", "start.velocity=[0,0,0]",
                               "start.velocity=[300,0,-400]"}) {
      const std::vector<std::string> overrides{std::string("world.plane.0.slope=") + slope, "goal.frames=12",
                                               change};
      CAPTURE(overrides);
      const double bound = load_problem(project_path("scenarios/slope.toml"), overrides)->bound().value_or(0);
      CHECK(trick_run("slope", overrides, "dp").score.value_or(bound + 1) <= bound);
    }
  }
  CHECK_THAT(refusal_of([] { trick_run("free-air", {}, "dp"); }), Contains("above a ramp"));
}

}  // namespace
}  // namespace strafeopt::test
