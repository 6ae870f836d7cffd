#include "engine/batch/record_times.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

constexpr const char* kSeededBatch = "batch race.toml --solver coast,greedy --seeds 1-3 --out out";

// As a task of an array with these IDs.
ProgramResult run_array_task(const Desk& desk, int id, int lowest, int highest, int count,
                             const std::string& more = "") {
  return desk.shell(
      "SLURM_ARRAY_TASK_ID=" + std::to_string(id) + " SLURM_ARRAY_TASK_MIN=" + std::to_string(lowest) +
      " SLURM_ARRAY_TASK_MAX=" + std::to_string(highest) +
      " SLURM_ARRAY_TASK_COUNT=" + std::to_string(count) + " \"$strafeopt\" " + kSeededBatch + more);
}

TEST_CASE("whole batch: tasks that are submitted again keep their shards, and the last gathers all") {
  const Desk desk;
  CHECK_THAT(run_array_task(desk, 1, 1, 6, 6).out, Contains("Ran 1,") && Contains("shard 1/6"));
  CHECK_THAT(run_array_task(desk, 4, 4, 4, 1).out, Contains("Ran 1,") && Contains("shard 4/6"));
  for (const int id : {2, 3, 5})
    CHECK_THAT(run_array_task(desk, id, 2, 6, 4).out, Contains("Ran 1,") && Contains("/6 of 6 jobs"));
  CHECK_FALSE(desk.has("out/best.hltas"));
  CHECK_THAT(run_array_task(desk, 6, 2, 6, 4).out, Contains("Ran 1,") && Contains("out/best.hltas"));
  const std::string table = desk.read("out/results.csv");
  const auto merged = desk.json("batch --merge --out out", 1);
  CHECK(desk.read("out/results.csv") == table);
  CHECK(merged["best"][0]["solver"] == "greedy");
  CHECK(desk.json("replay race.toml out/best.hltas")["score"] == merged["best"][0]["score"]);

  // Another plan has had no array yet.
  CHECK_THAT(run_array_task(desk, 4, 4, 4, 1, " --set game.frame_ms=8").out, Contains("Ran 6,"));
  CHECK(run_array_task(desk, 2, 2, 6, 4, " --set game.frame_ms=8").status == 2);
}

TEST_CASE("whole batch: under Open MPI only the last rank to end reports a miss") {
  const Desk desk;
  const std::string command = std::string(" OMPI_COMM_WORLD_SIZE=2 \"$strafeopt\" ") + kSeededBatch;
  const ProgramResult first = desk.shell("OMPI_COMM_WORLD_RANK=0" + command);
  CHECK_THAT(first.out, Contains("not reached"));
  CHECK(first.status == 0);
  CHECK(desk.shell("OMPI_COMM_WORLD_RANK=1" + command).status == 1);
  CHECK(desk.has("out/best.hltas"));
}

TEST_CASE("whole batch: each problem gets its best script, and an edited one is kept") {
  const Desk desk;
  desk.write("air.toml", "[start]\nposition = [0, 0, 0]\nvelocity = [500, 0, 0]\n[goal]\nframes = 5\n");
  const std::string batch = "batch air.toml --solver coast,greedy --out out ";
  const auto fastest = desk.json(batch + "--set goal.maximize=speed --sweep goal.frames=3,4")["best"];
  REQUIRE(fastest.size() == 2);
  CHECK(fastest[1]["score"] > fastest[0]["score"]);
  CHECK(fastest[0]["score"] > 500);
  CHECK(desk.has("out/" + fastest[1]["script"].get<std::string>()));

  desk.write("out/best.hltas", "mine");
  CHECK(desk.json(batch + "--set goal.minimize=speed")["best"][0]["score"] < 500);
  CHECK(desk.read("out/best.old.hltas") == "mine");
}

TEST_CASE("whole batch: a folder of maps gives ratios to the records, and the cause of a miss", "[slow]") {
  const Desk desk;
  desk.write("maps/HOPS.bsp", read_bytes(project_path("scenarios/maps/hops.bsp")));
  desk.write("maps/flat.bsp", desk.read("flat.bsp"));
  desk.write("records.csv", "map,record\nhops,0:20.00\nother,5\n");
  const auto batch = desk.json("batch maps --records records.csv --rules cs $Q --out out", 1);
  const auto& hops = batch["results"][0];
  CHECK(hops["ratio"] == hops["seconds"].get<double>() / 20);
  CHECK(batch["under_record"] == 1);
  CHECK_THAT(batch["results"][1]["problem"].get<std::string>(), Contains("no kz timer"));
  for (const auto& record : files_in(desk.path("out/jobs"), ".json"))
    CHECK(read_bytes(record).size() < 10'000);

  CHECK_THAT(desk.run("batch race.toml --set 'goal.reach={min=[0,0,900],max=[9,9,999]}' $Q --out high").out,
             Contains("the goal is too high"));
  desk.write("out/results.csv", "map,record\n");
  CHECK_THAT(desk.refusal("batch maps --records out/results.csv --out out"), Contains("results.csv"));
}

TEST_CASE("whole batch: records are read as lists and spreadsheets have them") {
  const Scratch folder;
  const auto read = [&](const std::string& text) { return batch::RecordTimes(folder.write("a.csv", text)); };
  const auto times = read(
      "Records\r\nMap;Player;Record\r\nA.bsp;x;84,67\r\nb;y;01:24,67\r\nc;;0:01:24.67\r\nd;;\r\nhard/"
      "e;;5\r\n");
  for (const char* name : {"a.bsp", "B.BSP", "kz/c"}) CHECK(times.of(name) == 84.67);
  CHECK_FALSE(times.of("d"));
  CHECK(times.of("hard/e") == 5);
  CHECK(read("course,record\na,2\n").of("a") == 2);
  for (const std::string rows : {"a,1:24:37", "a,1:60", "a,0", "a,-3", "a,fast", "a,1\nA,2"})
    CHECK_THROWS_WITH(read("map,record\nb,9\n" + rows), Contains("a.csv:"));
}

}  // namespace
}  // namespace strafeopt::test
