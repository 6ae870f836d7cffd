#include "engine/batch/store.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

TEST_CASE("shared folder: while a batch runs, its shards and its merge may join it, and no other") {
  const Desk desk;
  const std::string batch = "batch race.toml --out out --solver greedy --seeds 1,2 ";
  desk.json(batch + "--set game.sv_maxspeed=400 --shard 1/2");
  {
    // This process stands for a shard that is still at work.
    const batch::Store store(desk.path("out"));
    const batch::FolderLock lock = store.claim(store.saved_plan());
    REQUIRE(lock.is_held());
    CHECK_THAT(desk.refusal(batch + "--set game.sv_maxspeed=200"), Contains("another batch"));
    desk.refusal(batch + "--set game.sv_maxspeed=200 --merge");
    CHECK(desk.json(batch + "--set game.sv_maxspeed=400 --shard 2/2")["ran"] == 1);
    const auto merged = desk.json("batch --merge --out out");
    CHECK(merged["results"][0]["score"].get<double>() == Approx(75.74).margin(0.005));
    desk.write("race.toml", Desk::race(200));
    desk.refusal(batch + "--set game.sv_maxspeed=400");
    desk.write("race.toml", Desk::race(400));
  }
  const auto later = desk.json(batch + "--set game.sv_maxspeed=200");
  CHECK(later["results"][0]["score"].get<double>() == Approx(131.12).margin(0.005));
}

TEST_CASE("shared folder: it can be moved alone, with its scenarios, or far from them") {
  const Desk desk;
  desk.shell("mkdir here; mv race.toml flat.bsp here");
  const std::string options = " --solver greedy --seeds 1,2 --out ";
  desk.json("batch here/race.toml" + options + "whole");
  desk.json("batch here/race.toml --shard 1/2" + options + "here/out");
  const auto merges = [&](const std::string& folder) {
    std::filesystem::remove(desk.path(folder + "/results.csv"));
    CHECK(desk.json("batch --merge --out " + folder)["reached"] == 2);
    CHECK(desk.read(folder + "/results.csv") == desk.read("whole/results.csv"));
  };

  desk.shell("mv here there");
  CHECK(desk.json("batch --merge --out there/out", 1)["reached"] == 1);
  const auto continued = desk.json("batch there/race.toml" + options + "there/out");
  CHECK(continued["skipped"] == 1);
  CHECK(continued["ran"] == 1);
  desk.shell("cp -r there/out alone");
  merges("alone");

  // What is at hand, by its path from the folder, is checked, and what is not is believed.
  desk.shell("echo >>there/flat.bsp");
  CHECK(desk.json("batch --merge --out there/out", 1)["missing"] == 2);
  CHECK(desk.read("alone/results.csv") == desk.read("whole/results.csv"));
  desk.shell("rm there/flat.bsp");
  merges("there/out");
  desk.shell("rm -r there");
  merges("alone");
}

TEST_CASE("shared folder: a scenario that names its map by the whole path can move without it") {
  const Desk desk;
  desk.shell(R"(mkdir a; sed "s|flat.bsp|$PWD/flat.bsp|" race.toml >a/race.toml)");
  desk.json("batch a --solver greedy --out a/out");
  desk.shell("mkdir b; mv a b");
  CHECK(desk.json("batch b/a --solver greedy --out b/a/out")["skipped"] == 1);
}

}  // namespace
}  // namespace strafeopt::test
