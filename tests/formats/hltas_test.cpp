#include <catch2/catch.hpp>

#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "formats/scenario.hpp"
#include "formats/trace_csv.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/game.hpp"
#include "hltas/play/move_vector.hpp"
#include "hltas/splice/cut.hpp"
#include "hltas/text/bulk.hpp"
#include "hltas/text/read.hpp"
#include "hltas/text/write.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

using Catch::Matchers::Contains;

constexpr std::string_view kScriptHead = "version 1\nhlstrafe_version 5\nframes\n";

Scenario open_floor(const std::string& more = "") {
  return read_scenario(
      Value::parse_scenario("format = 1\n[[world.plane]]\nnormal = [0, 0, 1]\npoint = [0, 0, "
                            "0]\n[start]\nposition = [0, 0, 36.03125]\n" +
                                more,
                            "floor.toml"));
}

Playback play_body(const std::string& body, const Scenario& scenario = open_floor()) {
  return play_inputs(scenario, std::string(kScriptHead) + body, "s.hltas");
}

std::vector<Command> commands_in(const Playback& playback) {
  std::vector<Command> commands;
  commands.reserve(playback.frames.size());
  for (const Frame& frame : playback.frames) commands.push_back(frame.command);
  return commands;
}

int frames_with(const Playback& playback, std::uint32_t event) {
  return static_cast<int>(std::count_if(playback.frames.begin(), playback.frames.end(),
                                        [&](const Frame& frame) { return frame.events.has(event); }));
}

Command random_sendable_command(Random& random) {
  const auto move = [&] {
    const int sizes[] = {0, 320, -320, random.below(2 * kMaxMove + 1) - kMaxMove};
    return static_cast<std::int16_t>(sizes[random.below(4)]);
  };
  return sendable({static_cast<std::uint8_t>(random.below(256)), random.below(40001) - 20000,
                   static_cast<std::uint16_t>(random.bits()), move(), move(), move(),
                   static_cast<std::uint16_t>(random.bits())});
}

TEST_CASE("hltas: any commands read back as they were written") {
  Random random(1);
  for (int script = 0; script < 300; ++script) {
    Scenario scenario;
    scenario.settings.max_speed = script % 3 == 0 ? 250.5 : 320;
    std::vector<Command> commands;
    for (int i = 0; i < 20; ++i) {
      const Command command = random_sendable_command(random);
      commands.insert(commands.end(), 1 + random.below(3), command);
    }
    const std::string text = write_script(scenario, commands);
    const Playback playback = play_inputs(scenario, text, "s.hltas");
    CAPTURE(text);
    REQUIRE((commands_in(playback) == commands));
  }
}

TEST_CASE("hltas: every yaw and pitch survives its digits") {
  std::vector<Command> commands;
  commands.reserve(kAngleSteps);
  for (int yaw = 0; yaw < kAngleSteps; ++yaw) {
    commands.push_back({10, yaw % 32403 - 16201, static_cast<std::uint16_t>(yaw)});
  }
  const Playback playback = play_inputs({}, write_script({}, commands), "s.hltas");
  CHECK((commands_in(playback) == commands));
  CHECK(playback.warnings.empty());
}

TEST_CASE("hltas: equal frames merge, and the settings are stated once") {
  const std::string text = write_script({}, std::vector<Command>(50, {10, 0, 16384, 320, 0, 0, kForward}));
  CHECK(text.starts_with(kScriptHead));
  CHECK_THAT(text, Contains("|1|sv_gravity 800;") && Contains("bxt_bhopcap 1\n") && !Contains("cheats"));
  CHECK(text.ends_with("\n----------|f-----|------|0.010000001|90.00275|0|49\n"));
}

TEST_CASE("hltas: the traps of frame times, yaws and key shares") {
  const Playback playback = play_body(
      "----------|f-----|------|0.01|90|-|2|cl_forwardspeed 100\n"
      "----------|-l----|------|0.0000000001|-0.01|95|0|cl_sidespeed 101\n"
      "----------|fl-b--|------|0.004|-|-|-\n");
  const std::vector<Command> expected{{9, 0, 16384, 75, 0, 0, kForward},
                                      {10, 0, 16384, 100, 0, 0, kForward},
                                      {0, 16201, 65535, 0, -50, 0, kMoveLeft},
                                      {4, 16201, 65535, 0, -320, 0, kForward | kBack | kMoveLeft}};
  CHECK((commands_in(playback) == expected));
  REQUIRE(playback.warnings.size() == 1);
  CHECK_THAT(playback.warnings[0], Contains("s.hltas:4") && Contains("0.010000001"));
}

TEST_CASE("hltas: console commands take effect, and the rest is named once") {
  const Playback playback = play_body(
      "----------|------|------|0.1|-|-|1|sv_cheats 1;sv_gravity \"0\"; bxt_ch_set_pos 1 2 "
      "300;bxt_ch_set_vel 10 0 0\n"
      "save quick\n----------|------|---1--|0.1|-|-|1|echo \"a;b\";changelevel c1a0;sv_cheats "
      "0;bxt_ch_set_vel 0 0 9\n");
  // Gravity acts for the first frame still: a fall of 4, and then of 8 at the speed that this leaves.
  CHECK(length(playback.frames.back().player.position - Vec3{3, 2, 288}) < 1e-4);
  CHECK_THAT(playback.warnings.back(),
             Catch::EndsWith("save (line 5), changelevel (line 6), weapon keys (line 6)"));
}

TEST_CASE("hltas: errors give the line, the column and the cause") {
  const std::pair<std::string, std::string> cases[] = {
      {"", "s:1:1: expected 'version'"},
      {"version 1\n// why\nframes\n", "s:2:1: Bunnymod XT refuses a comment"},
      {"version 1\nhlstrafe_version 6\nframes\n", "s:2:18: expected a version from 1 to 5"},
      {"version 1\ndemo x\n", "no 'frames' line"},
      {"version 1\nframes\n\ns03-------|------|------|0.001|nan|-|1\n", "s:4:32: expected the yaw"},
      {"version 1\nframes\n----------|l-----|------|0.001|-|-|1\n", "s:3:12: expected the key 'f'"},
      {"version 1\nframes\ntarget_yew 3\n", "target_yaw"},
      {"version 1\nframes\n----------|------|------|0.001|-|-|4000001\n", "runs past 4000000 frames"}};
  for (const auto& entry : cases) CHECK_THROWS_WITH(read_script(entry.first, "s"), Contains(entry.second));
}

TEST_CASE("hltas: the format's own examples are accepted, written back and refused") {
  const auto folder = test::shared_path("public/hltas");
  if (!folder) return;
  for (const auto& path : test::files_in(*folder / "valid", ".hltas")) {
    CAPTURE(path);
    const std::string text = read_text(path);
    const Script script = read_script(text, "s");
    const int past_end = static_cast<int>(script.frames) + 1;
    CHECK(trim(cut_script(script, past_end, past_end, {}).head) == trim(text));
    std::string again = "version 1\nframes\n";
    std::vector<Bulk> bulks;
    for (const Line& line : script.lines) {
      if (line.bulk() == nullptr) continue;
      bulks.push_back(*line.bulk());
      again += format_bulk(bulks.back(), line.commands);
    }
    const Script reread = read_script(again, "s");
    CHECK(std::equal(bulks.begin(), bulks.end(), reread.lines.begin() + 2,
                     [](const Bulk& bulk, const Line& line) { return bulk == *line.bulk(); }));
  }
  for (const auto& path : test::files_in(*folder / "invalid", ".hltas")) {
    CAPTURE(path);
    CHECK_THROWS_WITH(read_script(read_text(path), "s"), Catch::Matches("s:\\d+:\\d+: [\\s\\S]*"));
  }
}

TEST_CASE("hltas: auto-actions end where hlstrafe's do") {
  const auto folder = test::shared_path("reference/autostrafe");
  if (!folder) return;
  std::size_t frames = 0;
  std::size_t alike = 0;
  for (auto path : test::files_in(*folder, ".hltas")) {
    CAPTURE(path);
    const std::string script = read_text(path);
    const Scenario scenario = load_scenario(path.replace_extension(".toml"));
    const auto played = play_inputs(scenario, script, "s").frames;
    // One trace has hlstrafe's progress messages among its rows.
    const std::string recorded = read_text(path.replace_extension(".csv"));
    std::string rows;
    for (const auto line : split(recorded, '\n')) {
      if (line.find(',') != std::string_view::npos) (rows += line) += '\n';
    }
    const auto trace = parse_trace(rows, "trace");
    REQUIRE(played.size() == trace.size());
    const TraceState& end = trace.back().state;
    CHECK(length(played.back().player.position - Vec3{end[0], end[1], end[2]}) < 8);
    // hlstrafe steered a simulator whose last bits are not Valve's, and a near tie turns on those. So each
    // choice is made from the state that hlstrafe saw.
    auto row = trace.begin();
    play_script(scenario, read_script(script, "s"), [&](const Frame& frame, const Game& game, std::size_t) {
      const auto& [theirs, state] = *row++;
      ++frames;
      if (frame.command.buttons == theirs.buttons &&
          std::abs(steps_between(frame.command.yaw, theirs.yaw)) <= 1)
        ++alike;
      auto& player = const_cast<Player&>(game.player);
      player.position = {state[0], state[1], state[2]};
      player.velocity = {state[3], state[4], state[5]};
      return true;
    });
  }
  CAPTURE(frames, alike);
  CHECK(alike > frames * 999 / 1000);
}

TEST_CASE("hltas: a count outlives its line and then runs out") {
  const std::string idle = "----------|------|------|0.010000001|-|-|400\n";
  CHECK(frames_with(play_body("----j3-----|------|------|0.010000001|-|-|1\n" + idle), kJumped) == 3);
  CHECK(frames_with(play_body("-----d2----|------|------|0.010000001|-|-|1\n" + idle), kDucktapped) == 2);
  CHECK(frames_with(play_body("s03l2j-----|------|------|0.010000001|0|-|400\n"), kJumped) == 2);
  CHECK(frames_with(play_body("----j-----|------|------|0.010000001|-|-|1\n" + idle), kJumped) == 1);
}

TEST_CASE("hltas: changes, overrides and target_yaw move the view") {
  const std::string idle = "----------|------|------|0.125|-|-|4\n";
  const auto changed =
      commands_in(play_body("change yaw to -90 over 0.5 s\nchange pitch to 45 over 0.25 s\n" + idle));
  CHECK(changed[1].yaw == kAngleSteps * 7 / 8);
  CHECK(changed[3].yaw == kAngleSteps * 3 / 4);
  CHECK(changed[0].pitch == kAngleSteps / 16);
  CHECK(changed[3].pitch == kAngleSteps / 8);

  const auto overridden = commands_in(play_body("target_yaw_override 90 180\npitch_override -45\n" + idle));
  CHECK(overridden[0].yaw == kAngleSteps / 4);
  CHECK(overridden[1].yaw == kAngleSteps / 2);
  CHECK(overridden[0].pitch == -kAngleSteps / 8);

  const auto last_yaw = [](const std::string& rule) {
    const Playback playback =
        play_body("strafing vectorial\n" + rule + "\ns03-------|------|------|0.010000001|0|-|60\n");
    CHECK(playback.frames.back().player.velocity.x > 450);
    return playback.frames.back().command.yaw * kDegreesPerStep;
  };
  CHECK(last_yaw("target_yaw from 35 to 36") == Approx(35.5).margin(0.51));
  CHECK(last_yaw("target_yaw look_at 0 100000 0") == Approx(90).margin(0.5));
  CHECK(last_yaw("target_yaw 10\nchange target_yaw to 50 over 0.2 s") == Approx(50).margin(0.01));
  CHECK(last_yaw("target_yaw velocity_lock\nchange target_yaw_offset to 70 over 0 s") ==
        Approx(70).margin(0.01));
}

TEST_CASE("hltas: a yaw offset grows to its target") {
  const Scenario flying = open_floor("velocity = [500, 0, 1000]\n");
  const auto plain = commands_in(play_body("s00-------|------|------|0.010000001|-|-|1\n", flying));
  const auto offset = play_body("s50-------|------|------|0.010000001|- 2 4 1|-|5\n", flying).frames;
  CHECK((offset[0].command.yaw - plain[0].yaw) * kDegreesPerStep == Approx(2).margin(0.02));
  const double heading = heading_of(offset[3].player.velocity) / kRadiansPerDegree;
  CHECK(offset[4].command.yaw * kDegreesPerStep - heading == Approx(4).margin(0.02));
}

TEST_CASE("hltas: versions differ at rest and in water") {
  const auto first_command = [](int version, const Scenario& scenario) {
    const std::string text = "version 1\nhlstrafe_version " + std::to_string(version) +
                             "\nframes\ns03-------|------|------|0.010000001|90|-|1\n";
    return play_inputs(scenario, text, "s").frames[0].command;
  };
  CHECK(first_command(1, open_floor()).buttons == kMoveLeft);
  CHECK(first_command(2, open_floor()).buttons == kForward);
  const Scenario pool =
      open_floor("[[world.box]]\nkind = \"water\"\nmin = [-99, -99, 0]\nmax = [99, 99, 99]\n");
  CHECK(first_command(4, pool).buttons == kForward);
  CHECK(first_command(5, pool).buttons == 0);
}

TEST_CASE("hltas: no move vector points nearer than the one chosen") {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const double slope = trial < 3 ? trial * 0.5 : random.uniform();
    const Vec3 direction = Vec3{1, slope} * (1 / length({1, slope}));
    const auto miss = [&](double forward, double side) {
      return std::abs(cross(direction, {forward, side}).z) / length({forward, side});
    };
    double least = 1;
    for (int forward = 1; forward <= kMaxMove; ++forward)
      least = std::min(least, miss(forward, std::round(forward * slope)));
    const MoveVector move = nearest_move_vector(direction.x, direction.y);
    REQUIRE(miss(move.forward, move.side) <= least + 1e-14);
    REQUIRE(move.forward > kMaxMove / 2);
  }
}

}  // namespace
}  // namespace strafeopt::goldsrc::hltas
