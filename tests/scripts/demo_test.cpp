#include "formats/scenario.hpp"
#include "running/desk.hpp"
#include "scripts/demo_bytes.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

// A second of standing, then a walk of 150 frames.
struct DemoDesk : Desk {
  DemoDesk() {
    const auto scenario = goldsrc::load_scenario(path("race.toml"), {});
    std::vector<goldsrc::Command> commands(100, {.msec = 10});
    commands.resize(250, {.msec = 10, .yaw = 100, .forward = 400, .buttons = goldsrc::kForward});
    write("run.dem",
          demo_bytes(simulate(*scenario.world, scenario.settings, scenario.start_state(), commands)));
  }
};

TEST_CASE("demos: the game's own replay to where they end, in the scenarios that init makes of them") {
  const Desk desk;
  const std::tuple<std::string, int, double, double> demos[] = {{"basic", 289, 513.44, 291.99},
                                                                {"weapon", 736, 132.13, -1062.42}};
  for (const auto& [name, frames, x, y] : demos) {
    const auto demo = shared_path("public/demos/" + name + ".dem");
    if (!demo) return;
    desk.write("game.dem", read_bytes(*demo));
    CHECK_THAT(desk.shell("rm -f game.toml; $strafeopt init game.dem").err, Contains("level floor"));
    CHECK(desk.json("verify game.toml game.dem")["exact_frames"] == frames);
    const std::string text = desk.read("game.toml");
    desk.write("free.toml", text.substr(0, text.find("[goal]")));
    const auto end = desk.json("replay free.toml game.dem")["final"]["position"];
    CHECK(end[0] == Approx(x).margin(0.02));
    CHECK(end[1] == Approx(y).margin(0.02));
  }
}

TEST_CASE_METHOD(DemoDesk, "demos: init finds the map, and verify names a setting that differs") {
  CHECK(run("init run.dem").err.empty());
  CHECK_THAT(read("run.toml"), Contains("flat.bsp"));
  CHECK(json("verify run.toml run.dem")["exact_frames"] == 250);
  CHECK(json("replay run.toml run.dem")["reached"] == true);
  const auto difference = json("verify run.toml run.dem --set game.sv_accelerate=5", 1)["first_difference"];
  CHECK(difference["frame"] == 101);
  CHECK(difference["cause"] == "the demo has sv_accelerate 10");
}

constexpr std::size_t kDemoRecord = 477;

// Overwrites a field of these frames, which count from 0.
template <class T>
void set_in_demo(std::string& bytes, std::size_t first, std::size_t end, std::size_t offset, T value) {
  for (std::size_t frame = first; frame < end; ++frame)
    std::memcpy(&bytes[544 + kDemoRecord * frame + 9 + offset], &value, sizeof value);
}

struct HopDesk : Desk {
  HopDesk() {
    write("free.toml", "world.map = 'flat.bsp'\nstart.position = [0, 0, 36.03125]\n");
    scenario = goldsrc::load_scenario(path("free.toml"), {});
    state = scenario.start_state();
  }

  void hold_jump(int count) {
    const goldsrc::Command command{.msec = 10, .forward = 400, .buttons = goldsrc::kForward | goldsrc::kJump};
    for (int frame = 0; frame < count; ++frame) {
      const auto events = step(*scenario.world, scenario.settings, state, command);
      frames.push_back({command, state.player, events});
    }
  }

  // The first frame stands, so that every later one is played.
  std::string bytes() const {
    std::vector<goldsrc::Frame> all{{{.msec = 10}, scenario.start}};
    all.insert(all.end(), frames.begin(), frames.end());
    return demo_bytes(all);
  }

  void check_replay(double seconds) const {
    const auto result = json("replay free.toml run.dem");
    CHECK(result["frames"] == std::lround(seconds * 100));
    CHECK(result["final"]["position"][0] == Approx(state.player.position.x).margin(0.01));
    CHECK(result["final"]["position"][2] == Approx(state.player.position.z).margin(0.01));
  }

  goldsrc::Scenario scenario;
  goldsrc::SimState state;
  std::vector<goldsrc::Frame> frames;
};

TEST_CASE_METHOD(HopDesk, "demos: a paused frame takes no time and moves nothing") {
  hold_jump(10);
  frames.resize(30, frames.back());
  hold_jump(5);
  std::string demo = bytes();
  set_in_demo(demo, 11, 31, 76, 1);
  write("run.dem", demo);
  check_replay(0.16);
  CHECK(json("verify free.toml run.dem")["exact_frames"] == 36);
  set_in_demo(demo, 0, 36, 76, 1);
  write("run.dem", demo);
  CHECK_THAT(refusal("replay free.toml run.dem"), Contains("paused"));
}

TEST_CASE_METHOD(HopDesk, "demos: autojump is replayed, named by verify and written by init") {
  scenario.settings.autojump = true;
  hold_jump(100);
  REQUIRE(state.player.position.z > 70);
  std::string demo = bytes();
  set_in_demo(demo, 0, 101, 144, 37);
  write("run.dem", demo);
  check_replay(1.01);
  CHECK_THAT(json("verify free.toml run.dem", 1)["first_difference"]["cause"], Contains("autojump"));
  json("init run.dem");
  CHECK_THAT(read("run.toml"), Contains("autojump = true") && Contains("health = 37"));
  CHECK(json("verify run.toml run.dem")["exact_frames"] == 101);
}

TEST_CASE_METHOD(HopDesk, "demos: a setting that changes is followed, and a second load ends the run") {
  hold_jump(10);
  scenario.settings.gravity = 200;
  scenario.settings.max_speed = 20;
  hold_jump(30);
  std::string demo = bytes();
  set_in_demo(demo, 11, 41, 288, 200.0F);
  set_in_demo(demo, 11, 41, 296, 20.0F);
  write("run.dem", demo);
  check_replay(0.41);
  CHECK(json("verify free.toml run.dem")["exact_frames"] == 41);
  demo[544 + kDemoRecord * 20] = 0;
  write("run.dem", demo);
  CHECK_THAT(run("replay free.toml run.dem").err, Contains("loads another map") && Contains("20 frames"));
}

TEST_CASE_METHOD(DemoDesk, "demos: compare shows where the time goes, and --improve wins it", "[slow]") {
  const auto splits = json("compare race.toml run.dem $Q")["losses"][0]["splits"];
  REQUIRE(splits.size() == 4);
  CHECK(splits[0]["lost"] == Approx(1).margin(0.15));
  CHECK(splits[3]["lost"] == Approx(0.15).margin(0.15));
  CHECK(json("solve race.toml --improve run.dem $Q")["frames_saved"] > 120);
}

TEST_CASE_METHOD(DemoDesk, "demos: one that is cut off is read as far as it goes, and others are refused") {
  const std::string whole = read("run.dem");
  write("cut.dem", whole.substr(0, 544 + 477 * 120 + 30));
  CHECK_THAT(run("verify race.toml cut.dem").err, Contains("breaks off") && Contains("120 frames"));
  CHECK(json("solve race.toml --after cut.dem --solver greedy")["frames"] > 120);
  write("bad.dem", std::string(whole).replace(544 + 477 * 7 + 9 + 104, 4, "\xFF\xFF\xFF\xFF"));
  CHECK_THAT(run("verify race.toml bad.dem").err, Contains("is damaged") && Contains("7 frames"));
  write("empty.dem", whole.substr(0, 600));
  CHECK_THAT(refusal("replay race.toml empty.dem"), Contains("before its first frame"));
  write("source.dem", "HL2DEMO" + std::string(2000, '\0'));
  for (const std::string command : {"replay race.toml", "verify race.toml", "init"})
    CHECK_THAT(refusal(command + " source.dem"), Contains("Source demo"));
}

}  // namespace
}  // namespace strafeopt::test
