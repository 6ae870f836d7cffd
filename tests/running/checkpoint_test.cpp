#include <fmt/core.h>

#include "core/random.hpp"
#include "engine/problem.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

struct BlobsInMemory final : search::Checkpoint {
  explicit BlobsInMemory(std::map<std::string, std::string>& kept) : blobs(kept) {}

  std::optional<std::string> load(const std::string& key) override {
    return blobs.contains(key) ? std::optional(blobs[key]) : std::nullopt;
  }
  void save(const std::string& key, std::string_view bytes) override {
    blobs[key] = bytes;
    ++saves;
  }

  std::map<std::string, std::string>& blobs;
  int saves = 0;
};

TEST_CASE("checkpoint: a search that is stopped again and again ends as one that never was, in every model",
          "[slow]") {
  const std::string name = GENERATE("routes/blocks", "surf-ramp", "stance/hill", "topdown/corners");
  CAPTURE(name);
  const auto problem = load_problem(project_path("scenarios/" + name + ".toml"));
  SolveOptions options{.search = {.effort = search::Effort::quick, .effort_scale = 0.03, .threads = 1}};
  options.robust = name == "routes/blocks";
  const Solution whole = problem->solve(options);

  std::map<std::string, std::string> blobs;
  Random random(7);
  Solution resumed{.stopped_early = true};
  int stops = -1;
  int saves = 0;
  for (; resumed.stopped_early; ++stops) {
    BlobsInMemory checkpoint(blobs);
    options.search.checkpoint = &checkpoint;
    options.search.threads = 1 + random.below(3);
    // Some way into the pass after so many.
    const int passes = stops < 2 ? 1 : 1 + random.below(12);
    int polls = stops < 2 ? 0 : random.below(20);
    options.search.should_stop = [&] { return checkpoint.saves >= passes && polls-- <= 0; };
    resumed = problem->solve(options);
    saves += checkpoint.saves;
  }
  CHECK(stops >= 2);
  CHECK(resumed.script == whole.script);
  CHECK(resumed.simulated_frames == whole.simulated_frames);
  // No finished pass was run twice.
  CHECK(saves == std::ssize(blobs));

  BlobsInMemory checkpoint(blobs);
  options.search.checkpoint = &checkpoint;
  options.search.should_stop = [] { return true; };
  CHECK(problem->solve(options).script == whole.script);
}

// Starts the command, and kills it a random time after `file`, a pattern, has next changed. So every round
// gets further, however slow the machine. Returns how many rounds were killed.
int kill_at_random(const Desk& desk, const std::string& command, const std::string& file,
                   std::uint64_t seed) {
  Random random(seed);
  int kills = 0;
  for (int round = 0; round < 5; ++round) {
    const int threads = 1 + random.below(2);
    const char* signal = round == 2 ? "TERM" : "KILL";
    const auto result = desk.shell(fmt::format(
        R"sh(state() {{ cat {file} 2>/dev/null | cksum; }}; before=$(state)
        "$strafeopt" {command} --threads {threads} & job=$!
        while [[ $(state) == "$before" ]] && kill -0 $job; do sleep 0.01; done
        sleep {delay:.3f}; kill -{signal} $job; wait $job)sh",
        fmt::arg("file", file), fmt::arg("command", command), fmt::arg("threads", threads),
        fmt::arg("delay", random.uniform(0, 0.1)), fmt::arg("signal", signal)));
    CAPTURE(result.err);
    CHECK(result.status != 2);
    kills += result.status == 128 + 9 ? 1 : 0;
  }
  return kills;
}

TEST_CASE("checkpoint: a solve that is killed at random moments ends with the same bytes", "[slow]") {
  const Desk desk;
  desk.write("race.toml", Desk::race(1500));
  const auto whole = desk.json("solve race.toml $Q -o whole.hltas");
  const std::string solve = "solve race.toml --effort quick --checkpoint kept -o killed.hltas";
  CHECK(kill_at_random(desk, solve, "kept", 1) > 0);
  const auto resumed = desk.json(solve);
  CHECK(resumed["resumed"] == true);
  CHECK(resumed["simulated_frames"] == whole["simulated_frames"]);
  CHECK(desk.read("killed.hltas") == desk.read("whole.hltas"));
}

TEST_CASE("checkpoint: a batch that is killed at random moments ends with the same bytes", "[slow]") {
  const Desk desk;
  desk.write("race.toml", Desk::race(1500));
  const std::string batch = "batch race.toml --effort quick --seeds 1,2 --out ";
  desk.json(batch + "whole");
  CHECK(kill_at_random(desk, batch + "killed", "killed/jobs/*.checkpoint", 2) > 0);
  // One that is damaged only costs its job's work.
  for (const auto& file : files_in(desk.path("killed/jobs"), ".checkpoint")) {
    if (file.string().find("-s2-") != std::string::npos) write_atomically(file, "damaged");
  }
  desk.json(batch + "killed");
  CHECK(desk.read("killed/results.csv") == desk.read("whole/results.csv"));
  for (const auto& script : files_in(desk.path("whole/jobs"), ".hltas"))
    CHECK(read_bytes(script) == desk.read("killed/jobs/" + script.filename().string()));
  CHECK(files_in(desk.path("killed/jobs"), ".checkpoint").empty());
}

TEST_CASE("checkpoint: one that is stale or damaged is refused, and left as it is") {
  const Desk desk;
  const std::string solve = "solve race.toml --solver greedy --checkpoint kept";
  CHECK(desk.json(solve)["resumed"] == false);
  const std::string good = desk.read("kept");
  desk.json(solve + " --threads 2 --time-limit 1000 -o run.hltas");

  CHECK_THAT(desk.refusal(solve + " --seed 1"),
             Contains("kept: this checkpoint is stale") && Contains("--seed"));
  CHECK_THAT(desk.refusal(solve + " --effort quick"), Contains("another --effort"));
  CHECK_THAT(desk.refusal(solve + " --set game.frame_ms=4"), Contains("another --set"));
  CHECK_THAT(desk.refusal(solve + " -o kept"), Contains("would overwrite"));
  const std::string map = desk.read("flat.bsp");
  desk.write("flat.bsp", map + "more");
  CHECK_THAT(desk.refusal(solve), Contains("another scenario, map or log"));
  desk.write("flat.bsp", map);
  CHECK(desk.read("kept") == good);

  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  const std::pair<std::string, const char*> cases[] = {{flipped, "damaged"},
                                                       {good.substr(0, good.size() - 1), "cut short"},
                                                       {good.substr(0, 30), "cut short"},
                                                       {good + "\n", "damaged"},
                                                       {"", "not a checkpoint"},
                                                       {"my notes", "not a checkpoint"},
                                                       {"strafeopt checkpoint 2\n", "format"}};
  for (const auto& entry : cases) {
    desk.write("kept", entry.first);
    CHECK_THAT(desk.refusal(solve), Contains(entry.second));
    CHECK(desk.read("kept") == entry.first);
  }
}

}  // namespace
}  // namespace strafeopt::test
