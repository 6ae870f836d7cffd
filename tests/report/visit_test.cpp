#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "formats/scenario.hpp"
#include "support/bsp.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

constexpr const char* kVisitedField = R"(
[[world.plane]]
normal = [0, 0, 1]
point = [0, 0, 0]
[[world.box]]
min = [-350, -50, 0]
max = [-250, 50, 8]
kind = "teleport"
destination = [0, 0, 0]
[start]
position = [0, 0, 36.03125]
velocity = [5, 0, 0]
[goal]
reach = { min = [700, -32, 0], max = [764, 32, 128] }
)";

// Two jumps, on frames 31 and 132, and a view that flips in between.
constexpr const char* kVisitedRun = R"(----------|f-----|------|0.010000001|0|-|30
----------|f-----|j-----|0.010000001|0|-|1
----------|---b--|------|0.010000001|180|-|10
----------|f-----|------|0.010000001|0|-|90
----------|f-----|j-----|0.010000001|0|-|1
----------|f-----|------|0.010000001|0|-|200
)";

void write_visited_pages(const Scratch& scratch) {
  const std::string head = "version 1\nframes\n";
  const std::string wait = "----------|------|------|0.010000001|0|-|40\n";
  const std::string map =
      BspBuilder({{-512, -512, -64}, {512, 512, 0}})
          .brush({{400, -8, 32}, {408, 8, 56}}, R"("classname" "func_button" "targetname" "bell")")
          .entity(R"("classname" "info_player_start" "origin" "0 0 36")")
          .bytes();
  run_program({"view", scratch.write("field.toml", kVisitedField),
               scratch.write("early.hltas", head + kVisitedRun),
               scratch.write("late.hltas", head + wait + kVisitedRun), "-o", scratch.path("page.html")});
  run_program({"view", scratch.write("yard.bsp", map), "-o", scratch.path("map.html")});
  run_program({"view", project_path("scenarios/surf-ramp.toml"), "-o", scratch.path("ramp.html")});
}

void check_visited_runs(const nlohmann::json& seen) {
  CHECK(seen["overprinted"] == 0);
  CHECK(seen["colours"] == nlohmann::json{true, true});
  CHECK_THAT(seen["tooltip"].get<std::string>(), Contains("2: long jump") && Contains("prestrafe 320.0"));
  CHECK(seen["by_label"] == 131);
  CHECK(seen["by_key"] == 30);
  CHECK(seen["by_row"] == 131);
  CHECK(seen["stepped"] == 133);
  CHECK(seen["plays"] == nlohmann::json{true, false});
  CHECK_THAT(seen["race"].get<std::string>(), Contains("late.hltas: +0.40 s here"));
  CHECK(seen["switched"][0] == 160);
  CHECK(seen["switched"][1] < 2);
  CHECK(seen["scrubbed"].get<double>() == Approx(0.5).margin(0.02));
  CHECK(seen["turns"][0] > 170);
  CHECK(seen["turns"][1] < 1);
  CHECK(seen["flown"] > 0);
  CHECK(seen["ramp_in_sight"] == 1);
}

void check_visited_builder(const Scratch& scratch, const nlohmann::json& seen) {
  const auto scenario = [&](const char* key) {
    return goldsrc::load_scenario(scratch.write("built.toml", seen[key]));
  };
  CHECK(seen["waypoints"] == 1);
  CHECK(seen["over_goal"] == "That box would cover the goal.");
  CHECK(seen["in_keep_out"] == "That is in a keep-out box.");
  CHECK(seen["in_teleport"] == "That is in a teleport.");
  const goldsrc::Scenario built = scenario("built");
  CHECK(length(built.start.position - Vec3{-100, 100, 36}) < 4);
  CHECK(built.start.velocity == Vec3f{5, 0, 0});
  CHECK(built.goal.waypoints.size() == 1);
  CHECK(built.goal.keep_out.size() == 1);
  CHECK(seen["reloaded"] == seen["built"]);
  CHECK(seen["returned"] == seen["built"]);
  CHECK(scenario("cleared").goal.waypoints.empty());
  CHECK(scenario("without_goal").goal.reach.value_or(Box{}).contains({100, 100, 36}));
  CHECK(seen["shown_button"][0].get<double>() == Approx(404).margin(1));
  CHECK_THAT(seen["with_button"].get<std::string>(), Contains(R"(press = "bell")"));
  CHECK(scenario("with_button").goal.waypoints.size() == 1);
}

// `launcher` runs the driver.
void visit_with(const std::string& browser, const std::string& launcher) {
  if (!has_program(browser) || !has_program("python3")) return;
  const Scratch scratch;
  write_visited_pages(scratch);
  const auto result = run_shell(launcher + R"( timeout 300 python3 "$@")",
                                {project_path("tests/report/drive.py"), browser, scratch.path("page.html"),
                                 project_path("tests/report/visit.steps"), scratch.path("profile")});
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  const auto seen = nlohmann::json::parse(result.out);
  check_visited_runs(seen);
  check_visited_builder(scratch, seen);
}

TEST_CASE("visit: a mouse and keys in Chromium", "[slow]") { visit_with("chromium", ""); }
TEST_CASE("visit: a mouse and keys in Firefox", "[slow]") {
  if (has_program("xvfb-run")) visit_with("firefox-esr", "xvfb-run -a");
}

}  // namespace
}  // namespace strafeopt::test
