#include <catch2/catch.hpp>

#include "core/random.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/analysis/outcome.hpp"
#include "goldsrc/theory/policies/policy.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

Scenario policy_example(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return load_scenario(test::project_path("scenarios/" + name + ".toml"), overrides);
}

std::vector<Frame> flown_frames(const Scenario& scenario, const std::string& solver) {
  Incumbent best(scenario);
  return simulate(*scenario.world, scenario.settings, scenario.start_state(),
                  best.finish(baseline_route(scenario, {.solver = solver}, best)).commands);
}

double flown_score(const Scenario& scenario, const std::string& solver) {
  return judge_run(scenario, flown_frames(scenario, solver)).score.value();
}

void check_greedy_steps(const Scenario& scenario, int states) {
  const Objective& objective = scenario.goal.objective.value();
  const auto cost = [&](const Player& player) {
    return objective.cost(objective.value(player, scenario.settings));
  };
  const auto frames = flown_frames(scenario, "greedy");
  REQUIRE(std::ssize(frames) == objective.frames);
  Random random(7);
  for (int i = 0; i < states; ++i) {
    const int frame = random.below(objective.frames);
    PolicyView view(scenario, frame == 0 ? scenario.start : frames[frame - 1].player);
    double best = kUnlimited;
    for (int yaw = 0; yaw < kAngleSteps; ++yaw)
      best = std::min(best, cost(view.attempt(view.forward(yaw)).player));
    CAPTURE(frame);
    CHECK(cost(frames[frame].player) - best <= 0.01);
  }
}

TEST_CASE("policies: greedy is within 0.01 of the best of all yaws", "[slow]") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"surf-ramp", {}},
      {"surf-ramp", {"game.frame_ms=1", "game.sv_airaccelerate=10"}},
      {"surf-ramp", {"start.velocity=[1500, 100, -200]", "game.build=anniversary"}},
      {"surf-ramp", {"goal.maximize=velocity", "goal.direction=[1, 1, 0]"}},
      {"surf-ramp", {"goal.maximize=height"}},
      {"surf-ramp", {"goal.maximize=energy", "goal.frames=8"}},
      {"routes/ramp100", {}},
      {"wallstrafe", {}},
      {"wallstrafe", {"goal.maximize=position", "goal.direction=[1, 0.2, 0]"}},
      {"free-air", {"game.sv_airaccelerate=-10"}},
      {"free-air", {"start.velocity=[1990, 300, 0]"}},
      {"free-air", {"goal={minimize=\"speed\", frames=20}"}},
      {"routes/flat", {"goal={maximize=\"speed\", frames=60}"}},
      {"routes/bend", {"goal={maximize=\"speed\", frames=200}"}}};
  for (const auto& [name, overrides] : cases) {
    CAPTURE(name, overrides);
    check_greedy_steps(policy_example(name, overrides), 4);
  }
}

TEST_CASE("policies: greedy meets the bound in free air, and falls far short of the best known on a ramp") {
  const Scenario air = policy_example("free-air");
  CHECK(flown_score(air, "greedy") == Approx(score_bound(air).value()).epsilon(3e-4));
  CHECK(flown_score(policy_example("routes/ramp200"), "greedy") < 0.6 * 1506.71);
}

TEST_CASE("policies: balance holds its height within 1 unit for 1,000 frames") {
  const std::vector<std::vector<std::string>> cases{{},
                                                    {"game.sv_airaccelerate=10"},
                                                    {"game.sv_airaccelerate=10", "game.frame_ms=1"},
                                                    {"game.frame_ms=4", "game.build=steam-linux"},
                                                    {"game.frame_ms=15", "game.build=anniversary"},
                                                    {"start.velocity=[-1500, 0, 0]"},
                                                    {"start.velocity=[0, 0, 0]"}};
  for (const auto& overrides : cases) {
    CAPTURE(overrides);
    const Scenario scenario = policy_example("balance", overrides);
    const auto frames = flown_frames(scenario, "balance");
    REQUIRE(frames.size() == 1000);
    double drift = 0;
    for (const Frame& frame : frames)
      drift = std::max<double>(drift, std::abs(frame.player.position.z - scenario.start.position.z));
    CHECK(drift < 1);
    CHECK(horizontal_length(frames.back().player.velocity) > length(scenario.start.velocity) + 50);
  }
}

TEST_CASE("policies: wallstrafe gains what the closed form says, and what greedy finds") {
  const Scenario air = policy_example("wallstrafe", {"start.position=[0, -16.03125, 4000]"});
  double speed = 320;
  for (int frame = 0; frame < 200; ++frame) speed += 15 * 15 / speed;
  CHECK(flown_score(air, "wallstrafe") == Approx(speed).margin(0.05));
  const Scenario ground = policy_example("wallstrafe");
  CHECK(flown_score(ground, "wallstrafe") == Approx(flown_score(ground, "greedy")).margin(0.05));
}

TEST_CASE("policies: sliding and coasting give the known speeds on the surf example") {
  CHECK(flown_score(policy_example("surf-ramp"), "coast") == Approx(607.3).margin(0.05));
  CHECK(flown_score(policy_example("slide"), "slide") == Approx(853.0).margin(0.05));
}

TEST_CASE("policies: a technique without its surface is refused") {
  for (const char* solver : {"balance", "wallstrafe", "slide"}) {
    CHECK_THROWS_WITH(flown_frames(policy_example("free-air"), solver), Catch::Contains("there is no"));
  }
  CHECK_THROWS_WITH(flown_frames(policy_example("balance", {"game.sv_airaccelerate=1"}), "balance"),
                    Catch::Contains("cannot be held"));
}

}  // namespace
}  // namespace strafeopt::goldsrc
