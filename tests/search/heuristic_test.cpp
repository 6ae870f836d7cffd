#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "goldsrc/search/routing/expected_objective.hpp"
#include "goldsrc/search/routing/heights.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

TEST_CASE("over a deep pit, a wary field keeps a short jump beside a long one") {
  const Scenario scenario = load_scenario(test::project_path("scenarios/routes/flat.toml"));
  const Heights heights(scenario, Optimism::wary);
  const Span pit{.low = -2000, .high = 500};
  const Way long_jump{.flight = 400, .landing = 18};
  const Way short_jump{.flight = 16, .landing = 18};
  const auto bar = heights.bar_after(long_jump, pit);
  CHECK(bar > heights.requirement(short_jump));
  CHECK(bar < heights.requirement(long_jump));
  CHECK_FALSE(heights.bar_after({.is_sure = true}, pit));
}

Scenario route(const std::string& name) {
  return load_scenario(test::project_path("scenarios/routes/" + name + ".toml"));
}

TEST_CASE("a swimmer's estimate falls as fast as the clock runs") {
  const Scenario scenario = route("cistern");
  const Sprint sprint(scenario);
  const Heuristic heuristic(scenario, sprint, Optimism::bold);
  // From under the wall towards the far bank, at a slope that is none of the grid's.
  const Vec3 velocity = Vec3(unit(Vec3{2, 0, 1})) * kSwimSpeed;
  const auto arrival = [&](double seconds) {
    return seconds +
           heuristic.bearing(starting_player(Vec3{700, 100, -150} + velocity * seconds, velocity), 0, 0)
               .seconds;
  };
  for (int frame = 1; frame < 90; ++frame) CHECK(arrival(frame * 0.01) == Approx(arrival(0)).margin(0.03));
}

TEST_CASE("a player about to land on a block is not taken to be falling into the pit") {
  const Scenario scenario = route("blocks");
  const Sprint sprint(scenario);
  const Heuristic heuristic(scenario, sprint, Optimism::bold);
  const auto seconds_from = [&](double height) {
    return heuristic.bearing(starting_player({1264, 83, height}, {652, 0, -272}), 0, 0).seconds;
  };
  CHECK(seconds_from(40) < 1);
  CHECK(seconds_from(10) > 3);
}

TEST_CASE("an variant that times the fall prefers the player who is already falling") {
  const Scenario scenario = route("surf");
  const Sprint sprint(scenario);
  const Heuristic heuristic(scenario, sprint, Optimism::bold);
  const auto lead = [&](HeuristicVariant variant) {
    const auto seconds = [&](double rising) {
      return heuristic.bearing(starting_player({-3465, 13, 470}, {530, 0, rising}), 0, variant).seconds;
    };
    return seconds(200) - seconds(-200);
  };
  CHECK(lead({0.8F, false}) == Approx(0).margin(0.01));
  CHECK(lead({0.8F, true}) > 0.1);
}

TEST_CASE("under the bunnyhop cap, a lead in speed is worth a few seconds of it, however long the run") {
  const auto worth_of_speed = [](const std::string& cap, double seconds) {
    const Scenario scenario = load_scenario(test::project_path("scenarios/goals/distance.toml"), {cap});
    const Sprint sprint(scenario);
    const auto distance = [&](double speed) {
      return expected_objective(scenario, sprint, starting_player({0, 0, 50}, {0, speed, 0}), {}, seconds, 0);
    };
    return (distance(710) - distance(690)) / 20;
  };
  CHECK(worth_of_speed("game.bhop_cap=true", 0.1) == Approx(0.1).epsilon(0.05));
  CHECK(worth_of_speed("game.bhop_cap=true", 80) == Approx(2.5).epsilon(0.2));
  CHECK(worth_of_speed("game.bhop_cap=false", 80) > 20);
}

TEST_CASE("a mantle leaves a ladder at its top, where a climb flies on") {
  const HalfLife model(
      load_scenario(test::project_path("scenarios/techniques/ladder.toml"),
                    {"start.position=[183.5,0,300]", "goal.reach={min=[560,0,418],max=[600,64,600]}"}));
  const auto after = [&](const Control& control) {
    auto state = model.start();
    model.advance(state, control, 50);
    return state.player;
  };
  const Player mantler = after({.pitch = 80, .steer = Control::Steer::mantle});
  CHECK(mantler.on_ground());
  CHECK(mantler.position.z == Approx(436).margin(0.1));
  CHECK(after({.pitch = -89, .steer = Control::Steer::climb}).position.z > 470);
}

}  // namespace
}  // namespace strafeopt::goldsrc
