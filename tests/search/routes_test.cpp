#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "core/box.hpp"
#include "core/files.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "engine/problem.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

// A tenth of the quick effort.
SolveOptions brief_search() { return {.search = {.effort = search::Effort::quick, .effort_scale = 0.1}}; }

Run solve_example(const std::string& name, const std::vector<std::string>& overrides = {},
                  const SolveOptions& options = brief_search()) {
  const auto problem = load_problem(project_path("scenarios/" + name + ".toml"), overrides);
  return problem->replay(problem->solve(options).script, name);
}

TEST_CASE("the search finds each technique unaided", "[slow]") {
  const std::pair<const char*, std::string> examples[] = {{"ground-strafe", "ground strafe"},
                                                          {"bunnyhop", "bunnyhop"},
                                                          {"bunnyhop-capped", "bunnyhop"},
                                                          {"ducktap", "ducktap"},
                                                          {"zero-ms-ducktap", "0 ms ducktap"},
                                                          {"duck-ledge", "duck to clear"},
                                                          {"jumpbug", "jumpbug"},
                                                          {"long-jump", "long jump"},
                                                          {"edge-friction", "edge friction avoided"},
                                                          {"wallstrafe", "wallstrafe"},
                                                          {"surf", "surf"},
                                                          {"swim", "swim"},
                                                          {"sharking", "sharking"},
                                                          {"water-jump", "water jump"},
                                                          {"ladder", "fast ladder"},
                                                          {"push", "push"},
                                                          {"conveyor", "conveyor"},
                                                          {"teleport", "teleport"}};
  for (const auto& [name, technique] : examples) {
    CAPTURE(name);
    const Run run = solve_example(std::string("techniques/") + name);
    CHECK(run.reached);
    CHECK_THAT(run.techniques, Catch::VectorContains(technique));
  }
}

TEST_CASE("the reference routes come within 3% of the best known", "[slow]") {
  const auto folder = shared_path("reference/routes");
  if (!folder) return;
  const std::string table = read_text(*folder / "best-known.txt");
  for (const auto row : words(table)) {
    const auto cells = split(row, ',');
    const auto best = parse_number(cells[2]);
    if (!best) continue;
    CAPTURE(row);
    const auto problem = load_problem(*folder / (std::string(cells[0]) + ".toml"));
    const Run run = problem->replay(
        problem->solve({.search = {.effort = search::Effort::quick, .threads = 1}}).script, "");
    REQUIRE(run.score);
    CHECK((problem->higher_is_better() ? *best / *run.score : *run.score / *best) < 1.03);
  }
}

TEST_CASE("the beam sees the dive on a ramp, and refinement perfects it") {
  SolveOptions unrefined = brief_search();
  unrefined.search.refine = false;
  CHECK(solve_example("routes/ramp100", {}, unrefined).score.value() >= 775);
  CHECK(solve_example("surf-ramp").score.value() >= 860);
}

TEST_CASE("waypoints are passed in order, and keep-out boxes avoided") {
  const Run run = solve_example("goals/waypoints");
  REQUIRE(run.reached);
  const auto first_in = [&](const Box& box) {
    return std::find_if(run.samples.begin(), run.samples.end(),
                        [&](const Sample& s) { return box.contains(s.position); });
  };
  CHECK(first_in({{600, -50, 0}, {700, 50, 200}}) < first_in({{600, 600, 0}, {700, 700, 200}}));
  CHECK(first_in({{600, 600, 0}, {700, 700, 200}}) < run.samples.end());
  CHECK(first_in({{250, -60, 0}, {350, 60, 500}}) == run.samples.end());
}

TEST_CASE("the search keeps out of what hurts, unless told not to") {
  const std::string fence = "world.box=[{min=[300,-60,0],max=[320,60,500],kind='hurt'}]";
  const Run careful = solve_example("techniques/ground-strafe", {fence});
  const Run reckless = solve_example("techniques/ground-strafe", {fence, "goal.avoid_hurt=false"});
  CHECK(careful.warnings.empty());
  CHECK(reckless.score.value() < careful.score.value());
}

TEST_CASE("conditions on arrival hold") {
  const Run run = solve_example("goals/arrival");
  REQUIRE(run.reached);
  const Sample& last = run.samples.back();
  CHECK(horizontal_length(last.velocity) <= 200);
  CHECK(last.velocity.y / horizontal_length(last.velocity) > 0.9848);
  CHECK(last.state.starts_with("ground"));
  const Run fast = solve_example("techniques/bunnyhop", {"goal.arrive.min_speed=780"});
  CHECK(fast.reached);
  CHECK(horizontal_length(fast.samples.back().velocity) >= 780);
}

TEST_CASE("every objective is pursued") {
  const auto score = [](const std::string& goal) {
    return solve_example("goals/distance", {"goal={frames=50," + goal + "}"}).score.value();
  };
  // Strafing takes 500 to 543.1 in 50 frames, and a jump rises 45.
  CHECK(score("maximize='velocity',direction=[0,1,0]") > 540);
  CHECK(score("minimize='velocity',direction=[0,1,0]") < -540);
  CHECK(score("maximize='position',direction=[1,0,0]") > 259);
  CHECK(score("minimize='position',direction=[1,0,0]") < -50);
  CHECK(score("maximize='height'") > 80);
  CHECK(score("minimize='height'") < 19);
  CHECK(score("minimize='speed'") < 1);
  CHECK(score("maximize='energy'") > 540.0 * 540 / 2 + 800 * 80);
}

TEST_CASE("a route at 1000 fps is faster than at 100") {
  CHECK(solve_example("techniques/ground-strafe", {"game.frame_ms=1"}).samples.back().time <
        solve_example("techniques/ground-strafe").samples.back().time);
}

TEST_CASE("the script does not depend on the threads", "[slow]") {
  for (const char* name : {"scenarios/routes/blocks.toml", "scenarios/surf-ramp.toml"}) {
    const auto problem = load_problem(project_path(name));
    SolveOptions options = brief_search();
    options.search.effort_scale = 0.25;
    options.search.threads = 1;
    const Solution alone = problem->solve(options);
    options.search.threads = 5;
    const Solution together = problem->solve(options);
    CHECK(alone.script == together.script);
    CHECK(alone.simulated_frames == together.simulated_frames);
  }
}

// Pins the search's behaviour across compilers and machines, so that any change to it is deliberate.
TEST_CASE("the search has its signature", "[slow]") {
  const auto file = project_path("scenarios/routes/surf.toml");
  const Solution frozen = load_problem(file, {"world.moving=false"})->solve(brief_search());
  CHECK(frozen.simulated_frames == 4485486);
  CHECK(sha256(frozen.script).substr(0, 8) == "1033b9de");
  const Solution moving = load_problem(file)->solve(brief_search());
  CHECK(moving.simulated_frames == 4301898);
  CHECK(sha256(moving.script).substr(0, 8) == "57dea5e9");
}

TEST_CASE("a goal that is out of reach exits 1, says how near it came, and writes that run", "[slow]") {
  const Scratch scratch;
  const std::string scenario = scratch.write("walled.toml", R"(
    world.plane = [{ normal = [0, 0, 1], point = [0, 0, 0] }]
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [100, -20, 300], max = [140, 20, 340] })");
  const auto result =
      run_program({"solve", scenario, "--effort", "quick", "--json", "-o", scratch.path("near.hltas")});
  CHECK(result.status == 1);
  const auto json = nlohmann::json::parse(result.out);
  CHECK(json["reached"] == false);
  CHECK_THAT(json["notes"][1].get<std::string>(), Catch::Contains("about 81, and the goal begins at 300"));
  CHECK(json["closest"]["distance"].get<double>() == Approx(300 - 81).margin(20));
  CHECK(run_program({"replay", scenario, scratch.path("near.hltas")}).status == 1);
}

TEST_CASE("Ctrl-C and a time limit both leave a script that replays", "[slow]") {
  const Scratch scratch;
  const std::string scenario = project_path("scenarios/surf-ramp.toml").string();
  const std::string solve = "'" + program_path() + "' solve '" + scenario + "' --effort thorough --json -o ";
  for (const std::string& line : {"timeout --foreground -s INT 2 " + solve + scratch.path("run.hltas"),
                                  solve + scratch.path("run.hltas") + " --time-limit 1"}) {
    CAPTURE(line, std::system((line + " >" + scratch.path("out") + " 2>" + scratch.path("err")).c_str()));
    const auto json = nlohmann::json::parse(read_text(scratch.path("out")));
    CHECK(json["stopped_early"] == true);
    const auto replayed = nlohmann::json::parse(
        run_program({"replay", scenario, json["script"].get<std::string>(), "--json"}).out);
    CHECK(replayed["score"] == json["score"]);
  }
}

}  // namespace
}  // namespace strafeopt::test
