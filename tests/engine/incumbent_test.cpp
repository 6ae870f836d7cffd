#include "engine/goldsrc/incumbent.hpp"

#include <catch2/catch.hpp>

#include "engine/goldsrc/disturbances.hpp"
#include "engine/goldsrc/steadying.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "running/desk.hpp"

namespace strafeopt::goldsrc {
namespace {

std::vector<Command> walk_after(int waits, std::int16_t speed = 320) {
  std::vector<Command> commands(waits, {.msec = 10});
  commands.resize(waits + 400, {.msec = 10, .forward = speed, .buttons = kForward});
  return commands;
}

Checks checks_of(const Scenario& scenario, bool are_required) {
  const auto scenarios = [&scenario] {
    std::vector<Scenario> checks;
    for (Disturbed& disturbed : disturbances_of(scenario)) checks.push_back(std::move(disturbed.scenario));
    return checks;
  };
  return {scenarios, are_required};
}

TEST_CASE("incumbent: it takes only what arrives, and nothing worse") {
  const test::Desk desk;
  const Scenario scenario = load_scenario(desk.path("race.toml"));
  std::vector<std::size_t> told;
  Incumbent best(scenario, [&](const Route& run) { told.push_back(run.commands.size()); });
  CHECK_FALSE(best.offer(walk_after(0, 10)));
  CHECK(best.offer(walk_after(9)));
  CHECK(best.offer(walk_after(4)));
  CHECK(best.offer(walk_after(6)));
  REQUIRE(told.size() == 2);
  CHECK(told[0] == told[1] + 5);
  const Route route = best.finish({.commands = walk_after(0, 10), .notes = {"a miss"}});
  CHECK(route.commands.size() == told[1]);
  CHECK(route.notes.empty());
}

// A straight walk passes a keep-out box by a hundredth of a unit.
Scenario with_a_hair_to_spare(const test::Desk& desk) {
  return load_scenario(desk.path("race.toml"), {"goal.keep_out=[{min=[200,0.01,0],max=[220,50,99]}]"});
}

TEST_CASE("incumbent: a run that passes the checks wins at a small cost, or at any if they are required") {
  const test::Desk desk;
  const Scenario scenario = with_a_hair_to_spare(desk);
  const auto winner = [&](int waits, bool are_required) {
    std::vector<Command> wide = walk_after(waits);
    for (Command& command : wide) command.yaw = kAngleSteps - 100;
    Incumbent best(scenario, {}, checks_of(scenario, are_required));
    best.offer(wide);
    return best.finish({walk_after(0)}).commands.back().yaw == 0 ? "straight" : "wide";
  };
  CHECK(winner(3, false) == std::string("wide"));
  CHECK(winner(30, false) == std::string("straight"));
  CHECK(winner(30, true) == std::string("wide"));
}

TEST_CASE("incumbent: a run with no margin is given one") {
  const test::Desk desk;
  const Scenario scenario = with_a_hair_to_spare(desk);
  Incumbent best(scenario, {}, checks_of(scenario, false));
  best.offer(walk_after(0));
  REQUIRE_FALSE(best.passing_cost());
  Route search{.simulated_frames = 10'000'000};
  steady_fastest_run(scenario, {}, best, search);
  CHECK(best.passing_cost().value() < best.least_cost() + 0.5);
}

TEST_CASE("disturbances: a shifted clock leaves the world as a start at that time does") {
  const auto file = test::project_path("scenarios/courses/train.toml");
  const Scenario scenario = load_scenario(file, {"start.time=3"});
  int clocks = 0;
  for (const auto& [name, shifted] : disturbances_of(scenario)) {
    if (!name.starts_with("clock")) continue;
    ++clocks;
    CAPTURE(name);
    const double time = 3 + 0.01 * std::stoi(name.substr(6));
    const Scenario loaded = load_scenario(file, {"start.time=" + std::to_string(time)});
    CHECK(shifted.start_world.clock == Approx(time));
    for (int slot = 1; slot < std::ssize(loaded.world->level->blueprints); ++slot) {
      CHECK(pose_of(*shifted.world->level, shifted.start_world, slot).origin ==
            pose_of(*loaded.world->level, loaded.start_world, slot).origin);
    }
  }
  CHECK(clocks == 12);
}

TEST_CASE("solve reports the checks that fail, and --robust requires them under either game") {
  const test::Desk desk;
  const std::string solve = "solve race.toml --rules " + std::string(GENERATE("half-life", "cs")) +
                            " --set 'goal.keep_out=[{min=[-9,0.01,0],max=[9,9,99]}]' --solver greedy";
  CHECK(desk.json(solve)["margins"]["failed"] == nlohmann::json{"start +y"});
  CHECK_THAT(desk.run(solve).out, Catch::Contains("does not arrive with start +y"));
  CHECK(desk.json(solve + " --robust", 1)["reached"] == true);
}

TEST_CASE("solve --robust finds a run that catches a lift whatever the clock", "[slow]") {
  const test::Desk desk;
  const std::string lift = "'" + test::project_path("scenarios/courses/lift.toml").string() + "'";
  CHECK(desk.json("solve " + lift + " $Q --no-refine --robust -o lift.hltas")["margins"]["failed"].empty());
  for (const char* time : {"4.94", "4.99", "5.03", "5.06"})
    CHECK(desk.json("replay " + lift + " lift.hltas --set start.time=" + time)["reached"] == true);
}

}  // namespace
}  // namespace strafeopt::goldsrc
