#include <unistd.h>

#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

TEST_CASE("lost work: each signal, sent twice, leaves the best script so far", "[slow]") {
  const Desk desk;
  const std::string signal = GENERATE("TERM", "HUP", "INT");
  CAPTURE(signal);
  // The checkpoint appears once the search has found something.
  const auto result =
      desk.shell(R"("$strafeopt" solve race.toml --effort thorough --checkpoint kept -o run.hltas --json &
    until [[ -e kept ]] || ! kill -0 $!; do sleep 0.01; done
    kill -)" + signal +
                 " $!; kill -" + signal + " $!; wait $!");
  REQUIRE(result.status == 0);
  const auto solved = nlohmann::json::parse(result.out);
  CHECK(solved["stopped_early"] == true);
  CHECK(desk.json("replay race.toml run.hltas")["score"] == solved["score"]);
}

// Stops a quick solve of a scenario in ../shared once it has told of a script and then begun this phase.
void check_stop_in(const std::string& phase, const std::string& name,
                   const std::vector<std::string>& overrides) {
  const auto file = shared_path("faults/" + name);
  if (!file) return;
  const auto problem = load_problem(*file, overrides);
  SolveOptions options{.search = {.effort = search::Effort::quick, .threads = 1}};
  std::string told;
  std::optional<double> before_legs;
  bool stops = false;
  options.on_script = [&](const std::string& script) { told = script; };
  options.search.on_phase = [&](const std::string& text) {
    if (text.find("leg 1 ") != std::string::npos) before_legs = problem->replay(told, "told").score;
    stops = stops || (!told.empty() && text.find(phase) != std::string::npos);
  };
  options.search.should_stop = [&] { return stops; };
  const Solution solution = problem->solve(options);
  REQUIRE(solution.stopped_early);
  const Run run = problem->replay(solution.script, "script");
  REQUIRE(run.reached);
  CAPTURE(solution.warnings);
  if (before_legs) CHECK((run.score < before_legs || !solution.warnings.empty()));
}

TEST_CASE("lost work: a stop keeps the best run, and joins or tells of the legs' gains", "[slow]") {
  check_stop_in("pass 3 of", "verified-best-replaced-by-miss/gate.toml", {});
  check_stop_in("leg 3 of 3", "leg-gains-lost-on-stop/legs2.toml", {"game.rules=cs"});
}

TEST_CASE("lost work: an output that cannot be written is refused before the search") {
  const Desk desk;
  desk.shell("ln -s loop loop; ln -s nowhere/file astray; mkdir -m 555 locked");
  std::vector<std::string> names{std::string(300, 'n'), "loop", "astray", "race.toml/file"};
  // Root may write anywhere.
  if (geteuid() != 0) names.emplace_back("locked/file");
  for (const std::string& name : names) {
    // Had the search run, it would have left its checkpoint.
    for (const std::string option : {"-o ", "--trace ", "--plot ", "--report "})
      desk.refusal(
          std::string("solve race.toml --solver greedy --checkpoint kept ").append(option).append(name));
    desk.refusal("solve race.toml --solver greedy -o run.hltas --checkpoint " + name);
    desk.refusal("batch race.toml --solver greedy --out out --report " + name);
    CHECK_FALSE(desk.has("kept"));
    CHECK_FALSE(desk.has("run.hltas"));
    CHECK(files_in(desk.path("out/jobs"), ".json").empty());
  }
  const std::string longest(255, 'n');
  desk.json("solve race.toml --solver greedy -o " + longest);
  CHECK(desk.has(longest));
}

TEST_CASE("lost work: a link stays, and the file that it names is written") {
  const Desk desk;
  desk.shell("mkdir a b; ln -s ../b/next a/link; ln -s ../target.hltas b/next");
  CHECK_THAT(desk.refusal("solve race.toml -o a/link --trace target.hltas"), Contains("another output"));
  desk.json("solve race.toml --solver greedy -o a/link");
  CHECK(std::filesystem::is_symlink(desk.path("a/link")));
  CHECK(std::filesystem::is_symlink(desk.path("b/next")));
  CHECK(desk.read("target.hltas").starts_with("version 1"));
}

TEST_CASE("lost work: a batch replaces no file of its baseline, no record and no input") {
  const Desk desk;
  const std::string batch = "batch race.toml --solver greedy ";
  desk.json(batch + "--out old --report old/page.html");
  desk.shell("ln -s old/results.csv alias; cp flat.bsp other.bsp; cp -r old kept");
  const std::string record = files_in(desk.path("old/jobs"), ".json").at(0).string();
  for (const std::string& file :
       std::vector<std::string>{"old/results.csv", "old/batch.json", "old/page.html", "alias", record})
    CHECK_THAT(desk.refusal(std::string(batch).append("--out new --baseline old --report ").append(file)),
               Contains("baseline"));
  desk.refusal(batch + "--out old --report " + record);
  desk.refusal(batch + "--out new --sweep world.map=flat.bsp,other.bsp --report other.bsp");
  desk.shell("mkdir -p linked; ln -s ../old/results.csv linked/results.csv");
  desk.refusal(batch + "--out linked --baseline old");
  CHECK(desk.shell("diff -r old kept").status == 0);
  CHECK_FALSE(desk.has("new/batch.json"));
}

TEST_CASE("lost work: the time limit covers the report's other rows") {
  const Desk desk;
  desk.run("solve race.toml --time-limit 0 --report cut.html");
  CHECK_THAT(desk.read("cut.html"), !Contains(">greedy<"));
  desk.run("solve race.toml --solver coast --time-limit 1000 --report whole.html");
  CHECK_THAT(desk.read("whole.html"), Contains(">greedy<"));
}

TEST_CASE("lost work: a thousand threads are as many as there are cores", "[slow]") {
  const Desk desk;
  const auto result = desk.shell(R"(ulimit -v 2000000
    OMP_NUM_THREADS=1000 "$strafeopt" solve race.toml --effort quick --threads 1000 -o many.hltas)");
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  desk.json("solve race.toml $Q -o one.hltas");
  CHECK(desk.read("many.hltas") == desk.read("one.hltas"));
}

}  // namespace
}  // namespace strafeopt::test
