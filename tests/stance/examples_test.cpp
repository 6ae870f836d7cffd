#include <catch2/catch.hpp>

#include "formats/stance.hpp"
#include "search/greedy.hpp"
#include "stance/model.hpp"
#include "stance/simulator.hpp"
#include "support/files.hpp"
#include "support/short_search.hpp"

namespace strafeopt::stance {
namespace {

Scenario stance_example(const std::string& name) {
  return read_scenario(Value::load_scenario(test::project_path("scenarios/stance/" + name + ".toml")));
}

Run searched_run(const Scenario& scenario) {
  const auto script = test::short_search(OpenWorld(scenario), 60);
  return judge_run(scenario, parse_script(format_script(script), "run.csv"));
}

Run straight_sprint(const Scenario& scenario) {
  return judge_run(scenario, std::vector<Input>(2000, {0, Move::forward, Stance::sprint, Action::clamber}));
}

TEST_CASE("stance examples: round the hill beats greedy and the way over") {
  const Scenario scenario = stance_example("hill");
  const double score = searched_run(scenario).score.value();
  CHECK(score < judge_run(scenario, search::greedy(OpenWorld(scenario)).controls).score.value());
  CHECK(score < straight_sprint(scenario).score.value());
}

TEST_CASE("stance examples: stamina is better saved than spent at once") {
  const Scenario scenario = stance_example("stamina");
  CHECK(searched_run(scenario).score.value() < straight_sprint(scenario).score.value_or(2000));
}

TEST_CASE("stance examples: the listeners hear a sprint but not the search") {
  const Scenario scenario = stance_example("listeners");
  CHECK_THAT(straight_sprint(scenario).miss.value().reason, Catch::Contains("hears"));
  CHECK(searched_run(scenario).reached);
}

TEST_CASE("stance examples: the crossing has something faster than a straight swim") {
  const Scenario scenario = stance_example("crossing");
  CHECK(searched_run(scenario).score.value() < 0.95 * straight_sprint(scenario).score.value());
}

TEST_CASE("stance examples: honest inputs get flagged, on any number of threads alike") {
  Scenario scenario = stance_example("flags");
  scenario.goal.frames = 120;
  const auto script = test::short_search(OpenWorld(scenario), 150, 2);
  CHECK((script == test::short_search(OpenWorld(scenario), 150, 1)));
  const auto recording = parse_recording(format_trace(script, play(scenario, script)), "run.csv");
  const double flags = judge_run(scenario, script).score.value();
  CHECK(flags >= 1);
  CHECK(audit(scenario, recording).flags.size() == flags);
}

}  // namespace
}  // namespace strafeopt::stance
