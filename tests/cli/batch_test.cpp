#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/sha256.hpp"
#include "engine/batch/shard.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

constexpr const char* kBriefFall =
    "[start]\nposition = [0, 0, 0]\nvelocity = [500, 0, 0]\n[goal]\nmaximize = 'speed'\nframes = 5\n";

// A folder of scenarios, and batches over it.
struct BatchFolder : Scratch {
  BatchFolder() { write("in put/a fall.toml", kBriefFall); }

  Words command(const std::string& out, const Words& more) const {
    Words words{"batch", path("in put"), "--out", path(out), "--solver", "greedy,coast"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  nlohmann::json run(const std::string& out, Words more = {}, int status = 0) const {
    more.emplace_back("--json");
    const ProgramResult result = run_program(command(out, more));
    CAPTURE(more, result.err);
    REQUIRE(result.status == status);
    return nlohmann::json::parse(result.out);
  }

  std::string csv(const std::string& out) const { return read_bytes(path(out + "/results.csv")); }
  int merge(const std::string& out) const {
    return run_program({"batch", "--merge", "--out", path(out)}).status;
  }
};

TEST_CASE("batch: SHA-256 gives the published digests") {
  CHECK(sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  CHECK(sha256(std::string(1000000, 'a')) ==
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_CASE("batch: sweeps multiply, and each job's script gives its score") {
  const BatchFolder folder;
  const auto json = folder.run("out", {"--sweep", "start.velocity=[100, 0, 0],[200,0,0]", "--sweep",
                                       "goal.frames=2,3,4", "--seeds", "1-2"});
  REQUIRE(json["results"].size() == 24);
  CHECK(files_in(folder.path("out/jobs"), ".json").size() == 24);
  const auto& row = json["results"][20];
  CHECK(row["sweep"] == nlohmann::json{{"start.velocity", "[200,0,0]"}, {"goal.frames", "4"}});
  const auto replayed = run_program({"replay", folder.path("in put/a fall.toml"),
                                     folder.path("out/") + row["script"].get<std::string>(), "--set",
                                     "start.velocity=[200,0,0]", "--set", "goal.frames=4", "--json"});
  CHECK(nlohmann::json::parse(replayed.out)["score"] == row["score"]);
  CHECK(row["score"] > 200);
  CHECK_THAT(folder.csv("out"), Contains("a fall,\"[200,0,0]\",4,coast,2,reached,200.0,4,"));
}

TEST_CASE("batch: a search gives what solve gives, however the cores are shared") {
  const BatchFolder folder;
  const std::string scenario = folder.path("in put/a fall.toml");
  REQUIRE(
      run_program({"solve", scenario, "--effort", "quick", "--threads", "1", "-o", folder.path("own.hltas")})
          .status == 0);
  REQUIRE(run_program({"batch", folder.path("in put/*.toml"), "--effort", "quick", "--threads", "2", "--out",
                       folder.path("out")})
              .status == 0);
  CHECK(read_bytes(files_in(folder.path("out/jobs"), ".hltas").at(0)) ==
        read_bytes(folder.path("own.hltas")));
}

TEST_CASE("batch: only what changed or was damaged is run again") {
  const BatchFolder folder;
  const std::string map = read_bytes(project_path("scenarios/maps/flat.bsp"));
  folder.write("in put/flat.bsp", map);
  folder.write("in put/flat.toml",
               "[world]\nmap = 'flat.bsp'\n[start]\nspawn = 1\n[goal]\nmaximize = 'speed'\nframes = 5\n");
  CHECK(folder.run("out")["ran"] == 4);
  CHECK(folder.run("out")["ran"] == 0);
  const auto record = nlohmann::json::parse(read_bytes(files_in(folder.path("out/jobs"), ".json").back()));
  CHECK(record["inputs"][0] == nlohmann::json{{"file", "flat.bsp"}, {"sha256", sha256(map)}});
  CHECK(record["version"] == STRAFEOPT_VERSION);
  CHECK(record["options"]["solver"] == "greedy");

  folder.write("in put/flat.bsp", map + "more");
  CHECK(folder.run("out")["ran"] == 2);
  folder.write("in put/a fall.toml", std::string(kBriefFall) + "# edited\n");
  CHECK(folder.run("out")["ran"] == 2);
  write_atomically(files_in(folder.path("out/jobs"), ".json").front(), "{\"version\": \"0.");
  write_atomically(files_in(folder.path("out/jobs"), ".hltas").back(), "version 1\n");
  CHECK(folder.run("out")["ran"] == 2);
  CHECK(folder.run("out", {"--set", "goal.frames=6"})["ran"] == 4);
}

TEST_CASE("batch: a bad job is reported and the rest go on") {
  const BatchFolder folder;
  folder.write("in put/bad.toml", "[gaol]\n");
  const auto result = run_program(folder.command("out", {"--sweep", "goal.frames=3,-1"}));
  CHECK(result.status == 1);
  CHECK_THAT(result.err, Contains("bad.toml:1") && Contains("goal.frames=-1"));
  CHECK_THAT(result.out, Contains("8 jobs: 2 reached, 6 failed."));
  CHECK(folder.run("out", {"--sweep", "goal.frames=3,-1"}, 1)["ran"] == 6);
}

TEST_CASE("batch: bad usage is refused") {
  const BatchFolder folder;
  const Words more = GENERATE(Words{"--sweep", "key"}, Words{"--sweep", "a=1,,2"}, Words{"--sweep", "a=[1"},
                              Words{"--seeds", "5-1"}, Words{"--shard", "0/2"}, Words{"--shard", "3/2"},
                              Words{"--baseline", "no such batch"}, Words{"--seeds", "0-999999"},
                              Words{"--merge", "--shard", "1/2"});
  CAPTURE(more);
  CHECK(run_program(folder.command("out", more)).status == 2);
  CHECK(run_program(folder.command("out", {"--report", folder.path("in put/a fall.toml")})).status == 2);
}

TEST_CASE("batch: kill -9 loses no finished job and leaves no false one") {
  const BatchFolder folder;
  const Words seeds{"--seeds", "1-60", "--threads", "2"};
  folder.run("whole", seeds);
  // Kills the batch once it has this many records, wherever in its writing it then is.
  const std::string kill = R"sh(jobs=$1 wanted=$2; shift 2
    "$strafeopt" "$@" & batch=$!
    shopt -s nullglob
    while records=("$jobs"/*.json); ((${#records[@]} < wanted)) && kill -0 $batch; do :; done
    kill -9 $batch; wait $batch)sh";
  int kills = 0;
  for (const int wanted : {1, 10, 20, 30, 40, 50}) {
    Words words = folder.command("killed", seeds);
    words.insert(words.begin(), {folder.path("killed/jobs"), std::to_string(wanted)});
    kills += run_shell(kill, words).status == 128 + 9 ? 1 : 0;
  }
  CHECK(kills > 0);
  const std::size_t finished = files_in(folder.path("killed/jobs"), ".json").size();
  CHECK(finished >= 50);
  CHECK(folder.run("killed", seeds)["skipped"] == finished);
  CHECK(folder.csv("killed") == folder.csv("whole"));
  for (const auto& script : files_in(folder.path("whole/jobs"), ".hltas"))
    CHECK(read_bytes(script) == read_bytes(folder.path("killed/jobs") / script.filename()));
}

TEST_CASE("batch: a baseline shows what got faster and slower") {
  const BatchFolder folder;
  folder.run("before");
  const auto longer =
      folder.run("after", {"--set", "goal.frames=9", "--seeds", "0,1", "--baseline", folder.path("before")});
  CHECK(longer["results"][0]["verdict"] == "faster");
  CHECK(longer["results"][0]["change"] > 0);
  CHECK(longer["same"] == 1);
  CHECK(longer["new"] == 2);
  CHECK(folder.run("before", {"--baseline", folder.path("after")})["slower"] == 1);
}

TEST_CASE("batch: shards are even, and hold each job once") {
  for (const std::size_t count : {1, 2, 3, 7}) {
    std::vector<int> holders(42);
    for (std::size_t index = 0; index < count; ++index) {
      std::size_t held = 0;
      for (std::size_t job = 0; job < holders.size(); ++job) {
        if (!batch::Shard{index, count}.holds(job)) continue;
        ++held;
        ++holders[job];
      }
      CHECK(held == holders.size() / count);
    }
    CHECK(holders == std::vector<int>(42, 1));
  }
}

TEST_CASE("batch: merged shards equal one machine's results") {
  const BatchFolder folder;
  const Words sweep{"--sweep", "goal.frames=1,2,3"};
  folder.run("whole", sweep);
  const auto run_task = [&](const std::string& id) {
    return run_shell(
        "SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=20 SLURM_ARRAY_TASK_STEP=5 SLURM_ARRAY_TASK_COUNT=3 "
        "SLURM_ARRAY_TASK_ID=" +
            id + R"( "$strafeopt" "$@")",
        folder.command("shards", sweep));
  };
  CHECK(folder.run("shards", {sweep[0], sweep[1], "--shard", "1/3"})["ran"] == 2);
  CHECK_THAT(run_task("15").out, Contains("Ran 2,") && Contains("shard 2/3"));
  CHECK(folder.merge("shards") == 1);
  CHECK_THAT(folder.csv("shards"), Contains(",missing,"));
  CHECK(run_task("20").status == 0);
  CHECK(folder.merge("shards") == 0);
  CHECK(folder.csv("shards") == folder.csv("whole"));

  // The other shards' records are now out of date, and a merge must not take them.
  folder.run("shards", {sweep[0], sweep[1], "--shard", "1/3", "--set", "game.sv_airaccelerate=1"});
  CHECK(folder.merge("shards") == 1);
}

TEST_CASE("batch: two ranks under mpirun share the jobs") {
  if (!has_program("mpirun")) return;
  const BatchFolder folder;
  const Words seeds{"--seeds", "1-4"};
  const auto result = run_shell(R"(export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_plm_rsh_agent=false OMPI_MCA_oob_tcp_if_include=lo
    mpirun -n 2 "$strafeopt" "$@")",
                                folder.command("ranks", seeds));
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, Contains("Ran 4, and found 0 done already. This was shard 1/2") &&
                             Contains("Ran 4, and found 0 done already. This was shard 2/2"));
  CHECK(folder.merge("ranks") == 0);
  folder.run("whole", seeds);
  CHECK(folder.csv("ranks") == folder.csv("whole"));
}

TEST_CASE("batch: names stay text, and inside the folder") {
  const BatchFolder folder;
  folder.write("in put/=SUM(1,2)<b>\xff.toml", kBriefFall);
  folder.write("in put/other/a fall.toml", kBriefFall);
  const auto json = folder.run(
      "out",
      {"--sweep", "game.build=steam-linux,../../../@escape,@cmd", "--report", folder.path("page.html")}, 1);
  CHECK(json["reached"] == 6);
  CHECK(files_in(folder.path("out/jobs"), ".json").size() == 18);
  CHECK_THAT(folder.csv("out"), Contains("\n\"'=SUM(1,2)<b>") && Contains(",'@cmd,") &&
                                    Contains("\nother/a fall,") && !Contains("\n="));
  CHECK_THAT(read_bytes(folder.path("page.html")), Contains("&#60;b&#62;") && !Contains("<b>"));
}

}  // namespace
}  // namespace strafeopt::test
