// The files beside this one were written by release 0.1, and never change.

#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

struct OldFiles : Desk {
  OldFiles() {
    std::filesystem::copy(project_path("tests/release_0_1/files"), path(""),
                          std::filesystem::copy_options::recursive);
  }
};

TEST_CASE("release 0.1: its scenario, script and trace give the same run") {
  const OldFiles desk;
  // That release rounded less than Valve's server does, which shows in the last bits.
  const auto score = Approx(15.042598235414538).margin(1e-5).epsilon(0);
  CHECK(desk.json("replay strafe.toml strafe.hltas")["score"].get<double>() == score);
  CHECK(desk.json("replay strafe.toml strafe.csv")["score"].get<double>() == score);
  const auto verified = desk.json("verify strafe.toml strafe.csv", 1);
  CHECK(verified["frames"] == 16);
  CHECK(verified["max_position_error"] < 1e-5);
}

TEST_CASE("release 0.1: its batch folder merges, serves as a baseline, and can be run again") {
  const OldFiles desk;
  for (const std::string plan : {"", "strafe.toml --solver greedy,beam --effort quick "}) {
    const auto merged = desk.json("batch " + plan + "--merge --out batch");
    CHECK(merged["reached"] == 2);
    CHECK(merged["results"][0]["score"] == 15.572159605114843);
    CHECK(merged["results"][1]["score"] == 15.042598235414538);
  }
  const std::string batch = "batch strafe.toml --solver greedy $Q ";
  CHECK(desk.json(batch + "--out same --baseline batch")["same"] == 1);
  CHECK(desk.json(
            batch +
            "--out slow --baseline batch --set game.frame_ms=40 --set game.sv_maxspeed=200")["slower"] == 1);
  // One table never mixes two versions' results.
  CHECK(desk.json(batch + "--out batch")["ran"] == 1);
}

}  // namespace
}  // namespace strafeopt::test
