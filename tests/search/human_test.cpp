// Runs within a person's limits, checked from the trace with none of the product's own checks.

#include <catch2/catch.hpp>

#include <utility>

#include "engine/goldsrc/inputs.hpp"
#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

using Overrides = std::vector<std::string>;

struct HandWork {
  double fastest_turn = 0;
  int shortest_side_ms = INT32_MAX;
  int side_changes = 0;
};

HandWork hand_work_of(const std::string& name, const Overrides& overrides) {
  const auto file = test::project_path("scenarios/" + name + ".toml");
  const auto problem = load_problem(file, overrides);
  const std::string script =
      problem->solve({.search = {.effort = search::Effort::quick, .effort_scale = 0.1}}).script;
  const Run run = problem->replay(script, "run.hltas");
  REQUIRE(run.reached);
  CHECK(run.warnings.empty());

  const Scenario scenario = load_scenario(file, overrides);
  const auto frames = play_inputs(scenario, script, "run.hltas").frames;
  HandWork work;
  int held_ms = 1000;
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const Command& before = frames[index - 1].command;
    const Command& now = frames[index].command;
    REQUIRE(now.msec > 0);
    for (const int move : {now.forward, now.side})
      REQUIRE((move == 0 || std::abs(move) >= scenario.settings.speed_limit()));
    const double turn = std::hypot(static_cast<std::int16_t>(now.yaw - before.yaw), now.pitch - before.pitch);
    work.fastest_turn = std::max(work.fastest_turn, turn * kDegreesPerStep * 10 / now.msec);
    held_ms += before.msec;
    if (now.side == before.side) continue;
    work.shortest_side_ms = std::min(work.shortest_side_ms, std::exchange(held_ms, 0));
    ++work.side_changes;
  }
  return work;
}

TEST_CASE("human: a course, a stretch and a ladder are run within the limits", "[slow]") {
  for (const char* name : {"courses/hops", "techniques/bunnyhop", "techniques/ladder"}) {
    CAPTURE(name);
    const HandWork work = hand_work_of(name, {"player.human=true"});
    CHECK(work.fastest_turn <= 8);
    CHECK(work.shortest_side_ms >= 60);
    CHECK(work.side_changes > 0);
  }
}

TEST_CASE("human: the table sets the limits", "[slow]") {
  const HandWork work = hand_work_of("techniques/bunnyhop", {"player.key_ms=150", "player.turn_degrees=4"});
  CHECK(work.fastest_turn <= 4);
  CHECK(work.shortest_side_ms >= 150);
}

TEST_CASE("human: a replay names the first frame beyond the limits") {
  const test::Scratch scratch;
  const auto file = scratch.write("edge.toml", R"(start.position = [0, 0, 36.03125]
world.box = [{ min = [-64, -64, -16], max = [64, 64, 0] }]
[player]
landing_margin = 8
)");
  const auto warning_of = [&](const std::string& lines, const Overrides& overrides = {}) {
    const Run run = load_problem(file, overrides)->replay("version 1\nframes\n" + lines, "run.hltas");
    return run.warnings.empty() ? "" : run.warnings[0];
  };
  const auto line = [](const char* keys, int yaw, int frames, const char* jump = "-") {
    return "----------|" + std::string(keys) + "|" + jump + "-----|0.010000001|" + std::to_string(yaw) +
           "|-|" + std::to_string(frames) + "\n";
  };
  CHECK(warning_of(line("-l----", 0, 6) + line("--r---", 7, 6)).empty());
  CHECK_THAT(warning_of(line("-l----", 0, 5) + line("--r---", 0, 6)),
             Catch::Contains("frame 6") && Catch::Contains("too soon"));
  CHECK_THAT(warning_of(line("------", 0, 2) + line("------", 9, 1)),
             Catch::Contains("frame 3") && Catch::Contains("too fast"));
  const std::string hop = line("------", 0, 2) + line("------", 0, 1, "j") + line("------", 0, 80);
  CHECK(warning_of(hop, {"start.position=[70,0,36.03125]"}).empty());
  CHECK_THAT(warning_of(hop, {"start.position=[75,0,38.5]"}), Catch::Contains("landing is too near"));
  CHECK(warning_of(line("------", 90, 1), {"player.human=false"}).empty());
}

TEST_CASE("human: options that cannot keep to the limits are refused") {
  const auto problem = load_problem(test::project_path("scenarios/surf-ramp.toml"), {"player.human=true"});
  SolveOptions options;
  options.solver = "balance";
  CHECK_THROWS_WITH(problem->solve(options), Catch::Contains("a person's limits"));
  CHECK_THROWS_WITH(load_problem(test::project_path("scenarios/surf-ramp.toml"), {"player.key_ms=-1"}),
                    Catch::Contains("player.key_ms"));
}

}  // namespace
}  // namespace strafeopt::goldsrc
