#include "formats/topdown.hpp"

#include <catch2/catch.hpp>

#include "engine/problem.hpp"
#include "support/files.hpp"
#include "support/short_search.hpp"
#include "topdown/game.hpp"
#include "topdown/goal.hpp"
#include "topdown/model.hpp"

namespace strafeopt::topdown {
namespace {

Scenario topdown_example(const std::string& name) {
  return read_scenario(Value::load_scenario(test::project_path("scenarios/topdown/" + name + ".toml")));
}

TEST_CASE("topdown: the traces from LOVE match within a tenth of a pixel") {
  const auto folder = test::shared_path("reference/topdown");
  if (!folder) return;
  const test::Scratch scratch;
  const std::string file = scratch.write("a.toml", "model = 'topdown'");
  const std::vector<std::array<std::string, 3>> traces{{"free", "[48, 48]", "[]"},
                                                       {"one-crate", "[48, 176]", "[[5, 5]]"},
                                                       {"two-crates", "[48, 176]", "[[10, 5], [11, 5]]"},
                                                       {"glance", "[48, 152]", "[[5, 5]]"}};
  for (const auto& [name, start, crates] : traces) {
    std::vector keys{"start.position=" + start, "world.crates=" + crates};
    const Verification result = load_problem(file, keys)->verify(*folder / (name + ".csv"), false);
    CHECK(result.frames >= 180);
    CHECK(result.exact_frames == result.frames);
    CHECK(result.max_position_error < 0.1);
    keys.emplace_back("game.force=321");
    CHECK(load_problem(file, keys)->verify(*folder / (name + ".csv"), false).first_difference);
  }
}

TEST_CASE("topdown: a trace without frames does not pass for verified") {
  const test::Scratch scratch;
  const auto problem = load_problem(test::project_path("scenarios/topdown/corners.toml"));
  CHECK_THROWS_WITH(problem->verify(scratch.write("empty.csv", "frame,keys,x,y,vx,vy\n"), false),
                    Catch::Contains("no frames"));
}

TEST_CASE("topdown: a wall stops the player") {
  const Snapshot end = play(topdown_example("corners"), std::vector<Keys>(120, kRight)).back();
  CHECK(end.player.position.x == Approx(144).margin(0.5));
}

TEST_CASE("topdown: a hold can be split, and threads change nothing") {
  const Scenario scenario = topdown_example("two-crates");
  const TopDown model(scenario);
  Snapshot whole = model.start();
  Snapshot split = whole;
  model.advance(whole, kRight, 100);
  model.advance(split, kRight, 83);
  model.advance(split, kRight, 17);
  CHECK(whole == split);
  CHECK(whole.crates[1].position.x > 370);

  Scenario hurried = topdown_example("crate");
  hurried.max_frames = 56;
  CHECK(test::short_search(TopDown(hurried), 160, 2) == test::short_search(TopDown(hurried), 160, 1));
}

TEST_CASE("topdown: searched scripts arrive in a fresh world") {
  for (const char* name : {"corners", "crate"}) {
    const Scenario scenario = topdown_example(name);
    auto script = test::short_search(TopDown(scenario), 30);
    script.insert(script.end(), 3, Keys{script.back()});
    CAPTURE(name);
    CHECK(judge_run(scenario, parse_script(format_script(script), "run.csv")).score.value_or(999) < 300);
  }
}

TEST_CASE("topdown: a run at full speed moves one crate on, but not two in a row") {
  Scenario scenario = topdown_example("two-crates");
  const std::vector<Keys> charge(600, kRight);
  CHECK_FALSE(judge_run(scenario, charge).reached);
  scenario.crate_count = 1;
  scenario.deliveries.pop_back();
  CHECK(judge_run(scenario, charge).reached);
}

}  // namespace
}  // namespace strafeopt::topdown
