#include "engine/problem.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

TEST_CASE(
    "solve --robust refuses a script that arrives only by one build's rounding, and the search finds "
    "another") {
  const Desk desk;
  // A coast stops at y = 35.6847191 under Linux's rounding of friction, and at 35.6847153 under Windows'.
  desk.write("edge.toml", R"(
    game.build = "steam-linux"
    world.plane = [{ normal = [0, 0, 1], point = [0, 0, 0] }]
    start = { position = [0, 0, 36.03125], velocity = [311, 173, 0] }
    goal.reach = { min = [0, 35.684718, 0], max = [100, 100, 100] })");
  CHECK(desk.json("solve edge.toml --solver coast")["other_builds"]["steam-windows"]["reached"] == false);
  CHECK(desk.json("solve edge.toml --solver coast --robust", 1)["reached"] == true);
  CHECK_THAT(desk.run("solve edge.toml --solver coast --robust").err, Catch::Contains("every build"));

  desk.json("solve edge.toml $Q --no-refine --robust -o robust.hltas");
  for (const std::string build : {"steam-windows", "steam-linux", "anniversary"})
    CHECK(desk.json("replay edge.toml robust.hltas --set game.build=" + build)["reached"] == true);
}

TEST_CASE("solve --memory narrows the beams, and the search still arrives") {
  const auto problem = load_problem(project_path("scenarios/routes/ramp100.toml"));
  SolveOptions options{.search = {.effort = search::Effort::quick, .effort_scale = 0.2, .refine = false}};
  const Solution roomy = problem->solve(options);
  options.search.memory_bytes = 600'000;
  const Solution tight = problem->solve(options);
  CHECK(tight.simulated_frames < roomy.simulated_frames / 2);
  CHECK(problem->replay(tight.script, "tight").reached);
}

TEST_CASE("solve --memory is the remedy when memory runs out", "[slow]") {
  const Desk desk;
  const ProgramResult result =
      desk.shell("ulimit -d 40000; \"$strafeopt\" solve '" +
                 project_path("scenarios/routes/ramp100.toml").string() + "' $Q --no-refine");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Catch::Contains("out of memory") && Catch::Contains("--memory"));
}

TEST_CASE("solve --memory takes only a size that a search can work in") {
  const Desk desk;
  for (const std::string size : {"63MB", "512", "lots", "-1GB"})
    CHECK_THAT(desk.refusal("solve race.toml --memory=" + size), Catch::Contains("64 MB or more"));
  desk.json("batch race.toml --solver greedy --memory 0.5gb --out out");
  CHECK(nlohmann::json::parse(desk.read("out/batch.json"))["memory_bytes"] == 512 << 20);
}

}  // namespace
}  // namespace strafeopt::test
