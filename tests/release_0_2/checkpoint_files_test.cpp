// The files were written by release 0.2.0, with `solve NAME.toml --effort quick --checkpoint
// NAME.checkpoint`.

#include "core/sha256.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

TEST_CASE("release 0.2: its checkpoint gives back its best run, and the search goes on from that") {
  const Desk desk;
  for (const auto& entry : std::filesystem::directory_iterator(project_path("tests/release_0_2/files")))
    desk.write(entry.path().filename().string(), read_bytes(entry.path()));
  const auto [name, score] = GENERATE(std::pair<std::string, double>{"stretch", 71.64},
                                      std::pair<std::string, double>{"course", 35});
  const std::string solve = "solve " + name + ".toml $Q --checkpoint " + name + ".checkpoint";
  const std::string saved = desk.read(name + ".checkpoint");
  CHECK_THAT(desk.refusal(solve + " --set game.sv_gravity=700"), Catch::Contains("stale"));
  CHECK(desk.read(name + ".checkpoint") == saved);

  const auto at_once = desk.json(solve + " --time-limit 0");
  CHECK(at_once["resumed"] == true);
  CHECK(at_once["score"].get<double>() <= score);
  const auto finished = desk.json(solve);
  CHECK(finished["stopped_early"] == false);
  CHECK(finished["score"].get<double>() <= score);
}

TEST_CASE("checkpoint: one of another version, with runs of another layout, gives back its best script") {
  const Desk desk;
  const std::string solve = "solve race.toml $Q --no-refine --checkpoint kept";
  const double score = desk.json(solve)["score"];
  std::string bytes = desk.read("kept");
  bytes.resize(bytes.size() - sha256("").size());
  // Each value follows its name and eight bytes of length.
  for (const std::string name : {"version of strafeopt", "layout of runs"})
    bytes[bytes.find(name) + name.size() + 8] = '9';
  desk.write("kept", bytes + sha256(bytes));
  CHECK(desk.json(solve + " --seed 5 --time-limit 0")["score"] == score);
}

}  // namespace
}  // namespace strafeopt::test
