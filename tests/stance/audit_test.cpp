#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "core/files.hpp"
#include "formats/stance.hpp"
#include "support/files.hpp"

namespace strafeopt::stance {
namespace {

using Catch::Contains;

// A jog at one speed, recorded every millisecond.
std::string recorded_jog(double speed, int milliseconds) {
  std::string text = "time,x,y,z,state,stance,rtt,collision\n";
  for (int ms = 0; ms <= milliseconds; ++ms) {
    text += fmt::format("{:.3f},{:.7f},0,0,out_of_combat,{},35,{:d}\n", ms / 1000.0, speed * ms / 1000,
                        ms == 0 ? "walk" : "jog", ms == 100);
  }
  return text;
}

std::size_t flags_raised(const std::string& recording, const std::string& keys = "") {
  const Scenario scenario =
      read_scenario(Value::parse_scenario("start.position = [0, 0]\n" + keys, "test.toml"));
  return audit(scenario, parse_recording(recording, "test.csv")).flags.size();
}

TEST_CASE("stance 8: the tolerance of 1.10 and the 500 ms hold at their edges") {
  CHECK(flags_raised(recorded_jog(4.4, 2000)) == 0);
  CHECK(flags_raised(recorded_jog(4.4001, 501)) == 1);
  CHECK(flags_raised(recorded_jog(40, 500)) == 0);
}

TEST_CASE("stance 8: a knockback passes inside its window only") {
  const std::string knockback =
      "event = [{ kind = 'knockback', time = 0, velocity = [9, 0, 0], window = 1 }]";
  CHECK(flags_raised(recorded_jog(9, 1500), knockback) == 0);
  CHECK(flags_raised(recorded_jog(9, 1501), knockback) == 1);
}

TEST_CASE("stance 8: each state has its own cap") {
  const auto flags = [](const char* state, double speed) {
    return flags_raised(fmt::format("time,x,y,z,state\n0,0,0,0,{0}\n1,{1},0,0,{0}\n", state, speed));
  };
  const std::vector<std::pair<const char*, double>> caps{
      {"out_of_combat", 6.5}, {"in_combat", 6.5}, {"mounted", 12}, {"swimming", 1.2}, {"falling", 55}};
  for (const auto& [state, cap] : caps) {
    CHECK(flags(state, cap * 1.1) == 0);
    CHECK(flags(state, cap * 1.101) == 1);
  }
}

TEST_CASE("stance 8: audit bans a speed hack at N flags and saves the snapshots") {
  const test::Scratch scratch;
  const std::string scenario = test::project_path("scenarios/stance/flags.toml");
  const std::string hack = scratch.write("hack.csv", recorded_jog(9, 1600));
  const auto result = test::run_program({"audit", scenario, hack, "--json", "-o", scratch.path("out.json")});
  CHECK(result.status == 1);
  CHECK(read_bytes(scratch.path("out.json")) == result.out);
  for (const char* part : {R"("verdict": "ban")", R"("flags": 3)", R"("rtt": 35.0)", R"("slope": 0.0)",
                           R"("velocity")", R"("stance": "walk")", R"("time": 0.1,)", R"("time": 0.501)"}) {
    CHECK_THAT(result.out, Contains(part));
  }
  CHECK_THAT(test::run_program({"audit", scenario, hack, "--set", "game.flag_limit=4"}).out,
             Contains("flagged"));
  CHECK(test::run_program({"audit", scenario, scratch.write("fair.csv", recorded_jog(4, 600))}).status == 0);

  const auto bad =
      test::run_program({"audit", scenario, scratch.write("bad.csv", "time,x,y,z,state\n0,0,0,0,swiming\n")});
  CHECK(bad.status == 2);
  CHECK_THAT(bad.err, Contains("bad.csv:2") && Contains("swimming"));

  const auto empty = test::run_program({"audit", scenario, scratch.write("empty.csv", "time,x,y,z,state\n")});
  CHECK(empty.status == 2);
  CHECK_THAT(empty.err, Contains("empty.csv:1: the recording has no rows"));
}

}  // namespace
}  // namespace strafeopt::stance
