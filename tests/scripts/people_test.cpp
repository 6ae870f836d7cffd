#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "engine/input_file.hpp"
#include "engine/review/review.hpp"
#include "formats/scenario.hpp"
#include "report/route_gap.hpp"
#include "report/shortcuts.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

// A gap of 160 units that begins at x = 0.
constexpr const char* kTwoBlocks = R"(
[[world.box]]
min = [-900, -200, -64]
max = [0, 200, 0]
[[world.box]]
min = [160, -200, -64]
max = [2000, 200, 0]
[start]
position = [-200, 0, 36.03125]
velocity = [320, 0, 0]
[goal]
reach = { min = [900, -200, 0], max = [1000, 200, 200] }
)";

std::string held(const char* keys, const char* actions, int frames) {
  return fmt::format("----------|{}|{}|0.010000001|0|-|{}\n", keys, actions, frames);
}
std::string forward_for(int frames) { return held("f-----", "------", frames); }
std::string one_jump() { return held("------", "j-----", 1); }
std::string over_the_gap(const std::string& before, const std::string& after) {
  return "version 1\nframes\n" + before + forward_for(58) + one_jump() + after + forward_for(400);
}

nlohmann::json printed_by(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const auto result = run_program(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  return nlohmann::json::parse(result.out);
}

TEST_CASE("jumps: a jump's figures are those of the blocks that it crosses") {
  const Scratch scratch;
  const std::string strafes =
      held("-l----", "------", 5) + held("--r---", "------", 5) + held("-l----", "------", 1);
  const auto jumps = printed_by({"replay", scratch.write("blocks.toml", kTwoBlocks),
                                 scratch.write("run.hltas", over_the_gap("", strafes)), "--jumps",
                                 scratch.path("jumps.csv")})["jumps"];
  REQUIRE(jumps.size() == 1);
  const auto figure = [&](const char* key) { return jumps[0][key].get<double>(); };
  const double take_off = jumps[0]["from"][0];
  const double landing = jumps[0]["to"][0];
  CHECK(jumps[0]["kind"] == "long jump");
  CHECK(jumps[0]["frame"] == 59);
  CHECK(jumps[0]["strafes"] == 3);
  CHECK(figure("prestrafe") == Approx(320));
  CHECK(figure("gap") == Approx(160).margin(0.2));
  CHECK(figure("edge") == Approx(16 - take_off).margin(0.1));
  CHECK(figure("margin") == Approx(landing - 144).margin(0.1));
  CHECK(figure("distance") == Approx(32 + landing - take_off).margin(3.3));
  // A ducked jump is in the air for 0.732 s.
  CHECK(figure("difficulty") == Approx(128 / 0.732 / 320).margin(0.005));
  CHECK_THAT(read_bytes(scratch.path("jumps.csv")),
             Contains("number,kind,frame,") && Contains(",from_z,") && Contains("\n1,long jump,59,"));
}

TEST_CASE("jumps: each is named by what comes before it") {
  const Scratch scratch;
  const auto kinds = [&](const std::string& scenario, const std::string& bulks) {
    const Run run = load_problem(scenario)->replay("version 1\nframes\n" + bulks, "run");
    std::string names;
    for (const Jump& jump : run.jumps.value_or(std::vector<Jump>())) names += jump.kind + ";";
    return names;
  };
  const std::string floor = "[[world.plane]]\nnormal = [0, 0, 1]\npoint = [0, 0, 0]\n";
  const std::string flat = scratch.write("flat.toml", floor + "[start]\nposition = [0, 0, 36.03125]\n");
  const std::string hops = "----j-----|f-----|------|0.010000001|0|-|100\n";
  const std::string tap = held("f-----", "-d----", 1) + forward_for(2);
  CHECK(kinds(flat, forward_for(50)).empty());
  CHECK(kinds(flat, hops) == "long jump;bunnyhop;");
  CHECK(kinds(flat, forward_for(2) + tap + hops) == "ducktap;count jump;bunnyhop;");
  CHECK(kinds(flat, forward_for(2) + tap + forward_for(60) + one_jump()) == "ducktap;long jump;");
  const std::string box = "[[world.box]]\nmin = [-100, -50, 0]\nmax = [0, 50, 200]\n";
  CHECK(kinds(scratch.write("ledge.toml", floor + box + "[start]\nposition = [0, 0, 236.03125]\n"),
              forward_for(30) + hops) == "drop;weird jump;");
  CHECK(
      kinds(scratch.write("ladder.toml", floor + box + "kind = 'ladder'\n[start]\nposition = [15, 0, 100]\n"),
            held("------", "------", 3) + one_jump() + held("------", "------", 80)) == "ladder jump;");
}

TEST_CASE("compare: two saved runs go side by side, with no search") {
  const Scratch scratch;
  const std::string scenario = scratch.write("blocks.toml", kTwoBlocks);
  const std::string fast = scratch.write("fast.hltas", over_the_gap("", forward_for(150) + one_jump()));
  // It stops after the gap, and makes its second jump further on.
  const std::string slow = scratch.write(
      "slow.hltas",
      over_the_gap("", forward_for(80) + held("------", "------", 100) + forward_for(150) + one_jump()));
  const auto json = printed_by({"compare", scenario, fast, slow});
  REQUIRE(json["rows"].size() == 2);
  const auto& pairs = json["side_by_side"][0]["jumps"];
  REQUIRE(pairs.size() == 3);
  CHECK((pairs[0]["first"] == 1 && pairs[0]["second"] == 1 && pairs[1]["second"].is_null() &&
         pairs[2]["first"].is_null()));
  CHECK(pairs[0]["behind"].get<double>() == Approx(0).margin(0.02));
  const double loss = json["rows"][1]["seconds"].get<double>() - json["rows"][0]["seconds"].get<double>();
  CHECK(pairs[1]["lost"].get<double>() == Approx(loss).margin(0.02));
  CHECK_THAT(run_program({"compare", scenario, fast, slow}).out,
             Contains("Jump by jump") && !Contains("greedy"));
  CHECK(printed_by({"compare", scenario, fast, slow, "--time-limit", "0"})["rows"].size() > 2);

  const auto problem = load_problem(scenario);
  const auto gaps =
      seconds_behind(read_input_file(slow).replay(*problem), read_input_file(fast).replay(*problem));
  CHECK(std::ranges::adjacent_find(gaps, [](double a, double b) { return std::abs(b - a) > 0.0101; }) ==
        gaps.end());
}

TEST_CASE("projects: a .hltasproj stands for its current branch") {
  if (!has_program("sqlite3")) return;
  const Scratch scratch;
  const std::string scenario = scratch.write("blocks.toml", kTwoBlocks);
  const std::string script = over_the_gap("", "");
  const std::string project = scratch.path("my run.hltasproj");
  const auto change = [&](const std::string& sql) {
    REQUIRE(run_shell(R"(sqlite3 "$1" "$2")", {project, sql}).status == 0);
  };
  change(
      "CREATE TABLE branches (branch_id INTEGER PRIMARY KEY, name TEXT, is_hidden INTEGER, script TEXT, "
      "stop_frame INTEGER) STRICT;"
      "CREATE TABLE global_settings (current_branch_id INTEGER) STRICT; INSERT INTO global_settings VALUES "
      "(2);"
      "INSERT INTO branches VALUES (1, 'old', 0, 'version 1', 0), (2, 'new', 0, '" +
      script + "', 0);");
  const std::string before = read_bytes(project);
  CHECK(printed_by({"replay", scenario, project}) ==
        printed_by({"replay", scenario, scratch.write("run.hltas", script)}));
  CHECK(read_bytes(project) == before);
  CHECK_THAT(run_program({"replay", project, scenario}).err, Contains("this is a bxt-rs project"));
  CHECK_THAT(run_program({"replay", scenario, scratch.write("cut.hltasproj", before.substr(0, 200))}).err,
             Contains("cannot be read as a bxt-rs project"));
  change("DELETE FROM branches WHERE branch_id = 2");
  CHECK(run_program({"replay", scenario, project}).status == 2);
}

TEST_CASE("triggers: Bunnymod XT's boxes give a start and a goal") {
  const Scratch scratch;
  const std::string scenario = scratch.write("blocks.toml", kTwoBlocks);
  scratch.write(
      "splits.cfg",
      "bxt_triggers_add 500 50 0 400 -50 100\r\nbxt_triggers_setcommand \"bxt_timer_stop;echo done\"\r\n"
      "// bxt_triggers_clear\r\nbxt_triggers_add -300 0 0 -400 100 200;bxt_triggers_setcommand "
      "bxt_timer_start\r\n"
      "bxt_triggers_add 0 0 0 8 8 8");
  const std::vector<std::string> overrides{
      "start.position={ trigger = 'splits.cfg' }", "goal.reach={ trigger = 'splits.cfg' }",
      "goal.waypoints=[{ trigger = 'splits.cfg', number = 3 }, 'bxt_triggers_add 200 0 0 210 10 99']"};
  const goldsrc::Scenario read = goldsrc::load_scenario(scenario, overrides);
  CHECK(length(read.start.position - Vec3{-350, 50, 36.03125}) < 0.01);
  CHECK(read.goal.reach.value_or(Box{}).min == Vec3{384.03125, -65.96875, -17.96875});
  REQUIRE(read.goal.waypoints.size() == 2);
  CHECK(read.goal.waypoints[0].centre() == Vec3{4, 4, 4});
  CHECK(read.goal.waypoints[1].centre() == Vec3{205, 5, 49.5});
  CHECK(load_problem(scenario, overrides)->input_files().back().filename() == "splits.cfg");
  const auto error_for = [&](const std::string& goal) {
    return run_program({"solve", scenario, "--set", "goal.reach=" + goal}).err;
  };
  CHECK_THAT(error_for("bxt_triggers_add 1 2 3"), Contains("there is no trigger here"));
  CHECK_THAT(error_for("bxt_triggers_add 0 0 0 9 9 99;bxt_triggers_add 1 1 1 9 9 99"),
             Contains("there are 2 triggers"));
  CHECK_THAT(error_for("{ trigger = 'splits.cfg', number = 4 }"), Contains("from 1 to 3"));
}

TEST_CASE("review: to leave out a detour is a shortcut, but not to leave out a fall") {
  const auto run_through = [](const std::vector<Vec3>& corners) {
    Run run{.samples = {{}}, .reached = true};
    for (const Vec3& corner : corners) {
      for (Vec3 place = run.samples.back().position; length(corner - place) > 2;) {
        place = place + unit(corner - place) * 2.5;
        run.samples.push_back({static_cast<double>(run.samples.size()) / 100, place});
      }
    }
    return run;
  };
  const Run straight = run_through({{2000, 0, 0}});
  CHECK(shortcuts_of(straight,
                     run_through({{900, 0, 0}, {900, 600, 0}, {300, 600, 0}, {300, 0, 0}, {2000, 0, 0}}))
            .empty());
  const auto shortcuts = shortcuts_of(
      straight, run_through({{600, 0, 0}, {600, 600, 0}, {1200, 600, 0}, {1200, 0, 0}, {2000, 0, 0}}));
  REQUIRE(shortcuts.size() == 1);
  // 1,200 units at 250 a second, less the corners within which the two are still together.
  CHECK(shortcuts[0].seconds == Approx(4.4).margin(0.45));
}

// A horseshoe of small blocks, whose two ends are a long jump apart.
std::string horseshoe() {
  std::string text = "[game]\nrules = 'cs'\n";
  const auto block = [&](int x, int y, int size) {
    text += fmt::format("[[world.box]]\nmin = [{}, {}, -64]\nmax = [{}, {}, 0]\n", x, y, x + size, y + size);
  };
  block(-192, -192, 256);
  block(-192, 284, 256);
  for (const int x : {160, 320, 520}) {
    block(x, -192, 64);
    block(x, 476, 64);
  }
  for (const int y : {-25, 142, 309}) block(520, y, 64);
  return text +
         "[start]\nposition = [-64, -128, 36.03125]\n[goal]\nreach = { min = [-192, 476, 0], max = [-128, "
         "540, 80] }\n"
         "keep_out = [{ min = [-9999, -9999, -9999], max = [9999, 9999, -20] }]\n";
}

TEST_CASE("review: a course's hardest jump is ranked first, and the leap past it is a shortcut", "[slow]") {
  const Scratch scratch;
  const std::string scenario = scratch.write("horseshoe.toml", horseshoe());
  const MapReview review = review_map({scenario}, [](const std::string& /*step*/) {
    return search::Options{
        .effort = search::Effort::quick, .effort_scale = 0.2, .refine = false, .threads = 1};
  });
  const Json json = review_json(review);
  CAPTURE(review_text(review));
  CHECK(json["tools"]["reached"] == true);
  CHECK(json["human"]["reached"] == true);
  CHECK(json["hardest_jumps"].at(0)["gap"].get<double>() == Approx(136).margin(0.5));
  const auto& shortcut = json["shortcuts"].at(0);
  CHECK(shortcut["hardest_jump"]["gap"].get<double>() == Approx(220).margin(0.5));
  CHECK(shortcut["skips"]["jumps"].size() >= 6);
  CHECK(shortcut["saves"] > 3);
  const std::string meant = scratch.write("meant.hltas", review.runs().at(2).inputs);
  const auto hurried = run_program({"review", scenario, meant, "--time-limit", "0", "--scripts",
                                    scratch.path(""), "--report", scratch.path("page.html")});
  CHECK_THAT(hurried.out,
             Contains("by your own run") && Contains("the search was stopped") && Contains("human.hltas"));
  CHECK_THAT(read_bytes(scratch.path("page.html")),
             Contains("<h2>Shortcuts</h2>") && Contains("<tr data-run='2'"));
  CHECK(run_program({"review", scenario, scratch.write("idle.hltas", "version 1\nframes\n" + one_jump())})
            .status == 2);
  CHECK(run_program({"review", project_path("scenarios/surf-ramp.toml")}).status == 2);
}

}  // namespace
}  // namespace strafeopt::test
