// What a solve does to the files that were there before it.

#include <catch2/catch.hpp>

#include "engine/script_output.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

TEST_CASE("outputs: a miss goes beside every file that it would replace") {
  const Desk desk;
  const std::string outputs = " -o run.hltas --trace run.csv --plot run.svg";
  desk.json("solve race.toml --solver greedy" + outputs);
  const std::string before = desk.read("run.hltas") + desk.read("run.csv") + desk.read("run.svg");

  CHECK(desk.json("solve race.toml --time-limit 0 --solver greedy" + outputs, 1)["script"] ==
        "run.miss.hltas");
  CHECK_THAT(desk.run("solve race.toml --solver coast" + outputs).out,
             Contains("run.miss-2.hltas (not run.hltas") && Contains("run.miss-2.svg"));
  CHECK(desk.read("run.hltas") + desk.read("run.csv") + desk.read("run.svg") == before);
  CHECK(desk.json("replay race.toml run.miss.hltas", 1)["reached"] == false);
  CHECK(desk.json("solve race.toml --solver coast -o fresh.hltas", 1)["script"] == "fresh.hltas");
}

TEST_CASE("outputs: only a finished solve replaces a better script, and then keeps it") {
  const Desk desk;
  const auto problem = load_problem(desk.path("race.toml"));
  const std::string good = problem->solve({.solver = "greedy"}).script;
  const std::string slow = Desk::walk("0.010000001", 300);
  const Run slow_run = problem->replay(slow, "slow");
  REQUIRE(slow_run.reached);
  desk.write("run.hltas", good);

  ScriptOutput stopped(*problem, desk.path("run.hltas"));
  stopped.keep(slow);
  CHECK(desk.read("run.new.hltas") == slow);
  CHECK(stopped.finish(slow, slow_run, true).file == desk.path("run.new.hltas"));
  CHECK(desk.read("run.hltas") == good);

  ScriptOutput finished(*problem, desk.path("run.hltas"));
  finished.keep(slow);
  CHECK(finished.finish(slow, slow_run, false).earlier == desk.path("run.old.hltas"));
  CHECK(desk.read("run.hltas") == slow);
  CHECK(desk.read("run.old.hltas") == good);
  CHECK_FALSE(desk.has("run.new-2.hltas"));

  ScriptOutput better(*problem, desk.path("run.hltas"));
  better.keep(good);
  CHECK(desk.read("run.hltas") == good);
}

TEST_CASE("outputs: a read-only file is refused before any work, and another keeps its mode") {
  const Desk desk;
  desk.shell("echo mine > locked; chmod 444 locked; echo mine > private.hltas; chmod 600 private.hltas");
  for (const std::string option : {"-o", "--trace", "--plot", "--report"}) {
    CHECK_THAT(desk.refusal("solve race.toml --checkpoint kept " + option + " locked"),
               Contains("read-only"));
  }
  CHECK(desk.read("locked") == "mine\n");
  CHECK_FALSE(desk.has("kept"));
  desk.json("solve race.toml --solver greedy -o private.hltas");
  CHECK(desk.shell("stat -c %a private.hltas").out == "600\n");
}

TEST_CASE("outputs: with no -o, each solve makes a new file named after the scenario") {
  const Desk desk;
  CHECK(desk.json("solve race.toml --solver greedy")["script"] == "race.hltas");
  const std::string first = desk.read("race.hltas");
  CHECK(desk.json("solve race.toml --solver coast", 1)["script"] == "race-2.hltas");
  CHECK(desk.read("race.hltas") == first);
  CHECK(desk.json("replay race.toml race.hltas")["reached"] == true);

  const std::string hill =
      "solve '" + project_path("scenarios/stance/hill.toml").string() + "' --solver greedy";
  CHECK(desk.json(hill + " --trace hill.csv")["script"] == "hill.script.csv");
}

TEST_CASE("outputs: the name of another format is refused") {
  const Desk desk;
  for (const char* command :
       {"solve race.toml -o run.dem", "solve race.toml -o run.CSV", "solve race.toml --plot run.png",
        "solve race.toml --report run.pdf", "solve race.toml --trace run.hltas",
        "map flat.bsp --plot map.jpg", "view flat.bsp -o view.svg", "init flat.bsp -o flat.json",
        "compare race.toml --plot rows.html", "batch race.toml --out out --report table.csv"})
    CHECK_THAT(desk.refusal(command), Contains("cannot be written as"));
  CHECK_FALSE(desk.has("race.hltas"));
}

TEST_CASE("outputs: every kind of search tells of runs that arrive before it ends") {
  const std::string name = GENERATE("routes/blocks", "courses/hops", "stance/hill", "topdown/corners");
  CAPTURE(name);
  const auto problem = load_problem(project_path("scenarios/" + name + ".toml"));
  SolveOptions options{.search = {.effort = search::Effort::quick, .effort_scale = 0.1, .threads = 1}};
  options.robust = problem->takes_script_options();
  std::string told;
  options.on_script = [&](const std::string& script) { told = script; };
  options.search.should_stop = [&] { return !told.empty(); };
  const Solution solution = problem->solve(options);
  CHECK(solution.stopped_early);
  CHECK(problem->replay(told, "told").reached);
  CHECK(problem->replay(solution.script, "script").reached);
}

}  // namespace
}  // namespace strafeopt::test
