#include <catch2/catch.hpp>

#include "engine/goldsrc/builds.hpp"
#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

Scenario on_a_slanted_push(Build build) {
  const std::string map =
      test::BspBuilder({{-512, -512, -64}, {512, 512, 0}})
          .brush({{-64, -64, 0}, {64, 64, 512}},
                 R"("classname" "trigger_push" "angles" "0 173 0" "speed" "900")")
          .brush({{200, 200, 0}, {264, 264, 8}}, R"("classname" "func_conveyor" "angles" "0 173 0")")
          .bytes();
  Scenario scenario{.world = std::make_shared<World>(parse_map(map, "test.bsp", build)),
                    .start = starting_player({0, 0, 200})};
  scenario.settings.build = build;
  return scenario;
}

TEST_CASE("builds: each aims a map's pushes and conveyors as if it had loaded the map itself") {
  const auto builds = under_each_build(on_a_slanted_push(Build::steam_linux));
  REQUIRE(builds.size() == kBuilds.size());
  CHECK(builds[0].settings.build == Build::steam_linux);
  for (const Scenario& build : builds) {
    const Scenario loaded = on_a_slanted_push(build.settings.build);
    CHECK(build.scene().triggers.at(0).vector == loaded.scene().triggers.at(0).vector);
    CHECK(build.scene().conveyors.at(0).direction == loaded.scene().conveyors.at(0).direction);
  }
}

TEST_CASE("builds: a run that arrives by one build's rounding alone does not arrive under all") {
  Scenario scenario = on_a_slanted_push(Build::steam_windows);
  scenario.start = starting_player({-300, -300, 36.03125}, {200, 77, 0});
  std::vector<Command> commands(40, {.msec = 10, .forward = 400, .side = 123});
  for (std::size_t frame = 0; frame < commands.size(); ++frame)
    commands[frame].yaw = static_cast<std::uint16_t>(frame * 777);
  Player player = scenario.start;
  for (const Command& command : commands) step(scenario.scene(), scenario.settings, player, command);
  const Box end{player.position, player.position};

  scenario.goal.reach = end.grown({0, 0, 1});
  CHECK(standing_of(scenario, commands).reached);
  CHECK_FALSE(arrives_under_all(under_each_build(scenario), commands));
  scenario.goal.reach = end.grown({1, 1, 1});
  CHECK(arrives_under_all(under_each_build(scenario), commands));
}

TEST_CASE("builds: a run that is hurt arrives in a replay, but not for the search") {
  const Scenario scenario = load_scenario(test::project_path("scenarios/routes/flat.toml"),
                                          {"world={box=[{min=[-50,-50,-60],max=[50,50,0],kind='hurt'}]}",
                                           "goal.reach={min=[-9,-9,-99],max=[9,9,-90]}"});
  const std::vector<Command> fall(100, {.msec = 10});
  CHECK(arrives_under_all(under_each_build(scenario), fall));
  CHECK_FALSE(arrives_under_all(under_each_build(scenario), fall, Hurt::as_the_goal_says));
}

TEST_CASE("greedy stops on its way to a goal when asked") {
  const auto problem = load_problem(test::project_path("scenarios/routes/flat.toml"));
  SolveOptions options;
  options.solver = "greedy";
  int polls = 0;
  options.search.should_stop = [&] { return ++polls >= 5; };
  const Solution solution = problem->solve(options);
  CHECK(solution.stopped_early);
  CHECK(problem->replay(solution.script, "run.hltas").frames() == 5);
}

}  // namespace
}  // namespace strafeopt::goldsrc
