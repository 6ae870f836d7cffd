#include "core/vec3.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

constexpr const char* kPlayedHead = "version 1\nhlstrafe_version 5\nframes\n";

std::string idle_line(int frames, const std::string& commands = "",
                      const std::string& seconds = "0.010000001") {
  return "----------|------|------|" + seconds + "|-|-|" + std::to_string(frames) +
         (commands.empty() ? "" : "|" + commands) + '\n';
}

struct Playground : Desk {
  // Checks where some lines end, in a scenario of these keys.
  void check_end(const std::string& keys, const std::string& lines, const Vec3& wanted) const {
    write("free.toml", keys);
    write("lines.hltas", kPlayedHead + lines);
    const auto end = json("replay free.toml lines.hltas")["final"]["position"];
    CAPTURE(keys, lines, end);
    CHECK(length(Vec3{end[0], end[1], end[2]} - wanted) < 0.01);
  }

  const std::string space = "start.position = [0, 0, 0]\n";
  const std::string flat = "world.map = 'flat.bsp'\n";
  const std::string ground = flat + "start.position = [0, 0, 36.03125]\n";
  const std::string walk_on = "----------|f-----|------|0.010000001|-|-|50\n";
};

TEST_CASE_METHOD(Playground, "playing: a setting acts from the next frame, and sv_maxspeed at once") {
  check_end(space, idle_line(5) + idle_line(1, "sv_gravity 100") + idle_line(44), {0, 0, -32.24});
  // One frame's push of 10 x 100 x 0.01, less nothing for friction from rest.
  check_end(ground, "----------|f-----|------|0.010000001|0|-|1|sv_maxspeed 100;sv_accelerate 1\n",
            {0.1, 0, 36.03125});
}

TEST_CASE_METHOD(Playground, "playing: what is cut off a frame time is paid out later") {
  const std::string coast = space + "start.velocity = [1000, 0, 0]\ngame.sv_gravity = 0\n";
  check_end(coast, idle_line(100, "", "0.013888889"), {1388, 0, 0});
  check_end(coast, idle_line(600, "", "0.001996008"), {1197, 0, 0});
  check_end(coast, idle_line(100, "", "0.01"), {999, 0, 0});
  check_end(coast, idle_line(100, "_bxt_reset_frametime_remainder", "0.013888889"), {1300, 0, 0});
}

TEST_CASE_METHOD(Playground, "playing: the anniversary build rolls the view, and frees a stuck player") {
  const std::string build = "game.build = 'anniversary'\n";
  const std::string sidestep = "----------|--r---|------|0.010000001|0|80.002|100\n";
  check_end(ground + build, sidestep, {-37.40, -300.46, 36.03125});
  check_end(ground + build + "game.sv_rollangle = 0\n", sidestep, {0, -302.82, 36.03125});
  check_end(flat + build + "start.position = [0, 0, 35.9]\n", walk_on, {142.82, 0, 36.025});
  check_end(ground + build, idle_line(1, "sv_cheats 1;bxt_ch_set_pos 0 0 35.9") + walk_on,
            {142.82, 0, 36.025});
}

TEST_CASE_METHOD(Playground, "playing: velocity is clamped before ground and air are compared") {
  check_end(
      flat + "game.bhop_cap = false\nstart.position = [-3000, 0, 36.03125]\nstart.velocity = [3000, 0, 0]\n",
      "s03lj-----|------|------|0.010000001|0|-|10\n", {-2799.98, 0.3, 58.86});
}

TEST_CASE_METHOD(Playground, "playing: commands that turn and move the player") {
  check_end(ground, idle_line(1, "bxt_set_angles 0 90") + walk_on, {0, 142.82, 36.03125});
  check_end(space + "game.sv_gravity = 0\nstart.yaw = 90\n",
            idle_line(2, "sv_cheats 1") + idle_line(1, "bxt_ch_set_vel_angles 500") + idle_line(9),
            {0, 50, 0});
  check_end(ground, idle_line(1, "sv_cheats 0;bxt_setpos 500 -300 36.03125"), {500, -300, 36.03125});
  CHECK_THAT(run("replay free.toml lines.hltas").err, Contains("bxt_ch_set_pos"));
}

TEST_CASE_METHOD(Playground, "playing: a teleport turns the view, unless it is to keep momentum") {
  const auto yard = shared_path("reference/maps/yard.bsp");
  if (!yard) return;
  write("yard.bsp", read_bytes(*yard));
  const std::string keys =
      "world.map = 'yard.bsp'\nstart = { position = [850, 50, 100], velocity = [500, 0, 0], yaw = 90 }\n";
  check_end(keys, idle_line(40) + walk_on, {-57.18, 0, 36.03125});
  check_end(keys, idle_line(1, "sv_cheats 1;bxt_ch_trigger_tp_keeps_momentum 1") + idle_line(14),
            {-160, 0, 36.03125});
}

TEST_CASE_METHOD(Playground, "playing: bxt_ch_set_health saves the player from a fall, or dooms them") {
  const std::string goal = "goal.reach = { min = [100, -50, 0], max = [200, 50, 100] }\n";
  const std::string rest = idle_line(200) + "----------|f-----|------|0.010000001|0|-|100\n";
  write("high.toml", flat + "start.position = [0, 0, 980]\n" + goal);
  write("low.toml", flat + "start.position = [0, 0, 400]\n" + goal);
  write("more.hltas", kPlayedHead + idle_line(1, "sv_cheats 1;bxt_ch_set_health 1000") + rest);
  write("less.hltas", kPlayedHead + idle_line(1, "sv_cheats 1;bxt_ch_set_health 20") + rest);
  write("honest.hltas", kPlayedHead + idle_line(1, "sv_cheats 0;bxt_ch_set_health 1000") + rest);
  CHECK(json("replay high.toml more.hltas")["score"] == Approx(237.62).margin(0.005));
  CHECK_THAT(run("replay low.toml less.hltas").out, Contains("dies"));
  CHECK_THAT(run("replay high.toml honest.hltas").out, Contains("dies on frame 154"));
}

TEST_CASE_METHOD(Playground, "playing: a custom trigger runs its command as the player enters it") {
  const std::string add = "bxt_triggers_add 110 64 128 100 -64 0;";
  const std::string walk = "----------|f-----|------|0.010000001|0|-|200\n";
  check_end(ground, idle_line(1, add + "bxt_triggers_setcommand \"sv_maxspeed 100\"") + walk,
            {277.54, 0, 36.03125});
  check_end(
      ground,
      idle_line(
          1, add + "bxt_triggers_add 0 0 900 1 1 901;bxt_triggers_setcommand 1 \"echo a;sv_maxspeed 100\"") +
          walk,
      {277.54, 0, 36.03125});
  for (const std::string removal : {"bxt_triggers_delete", "bxt_triggers_delete 1", "bxt_triggers_clear"})
    check_end(
        ground,
        idle_line(1, (add + "bxt_triggers_setcommand \"sv_maxspeed 100\";").append(removal)).append(walk),
        {622.82, 0, 36.03125});
  check_end(ground, idle_line(1, add + "bxt_triggers_setcommand bxt_timer_stop") + walk,
            {622.82, 0, 36.03125});
  CHECK(run("replay free.toml lines.hltas").err.empty());
  check_end(ground, idle_line(1, add + "bxt_triggers_setcommand \"kill\""), {0, 0, 36.03125});
  CHECK_THAT(run("replay free.toml lines.hltas").err, Contains("not modelled") && Contains("kill"));
}

TEST_CASE_METHOD(Playground,
                 "playing: the first strafe from rest goes to the side that it does in the game") {
  write("rest.toml", ground + "start.yaw = 180\ngame = { bhop_cap = false, sv_airaccelerate = 100 }\n");
  // From Bunnymod XT's recordings of the game.
  const std::tuple<std::string, int, double> recorded[] = {{"steam-windows", 1, 0.00287621398},
                                                           {"steam-windows", 2, -29.9971237},
                                                           {"steam-linux", 1, 0.00287270546},
                                                           {"steam-linux", 2, -29.9971275}};
  for (const auto& [build, frames, vy] : recorded) {
    write("rest.hltas", "version 1\nframes\n" + idle_line(3, "", "0.001") +
                            "s03-j-----|------|------|0.001|180|-|" + std::to_string(frames));
    CHECK(json("replay rest.toml rest.hltas --set game.build=" + build)["final"]["velocity"][1] ==
          Approx(vy).epsilon(1e-7));
  }
}

TEST_CASE_METHOD(Playground, "playing: bxt_autojump lets a held key jump again") {
  const std::string hold = "----------|------|j-----|0.010000001|-|-|100\n";
  check_end(ground, idle_line(1) + hold, {0, 0, 36.03125});
  write("auto.hltas", kPlayedHead + idle_line(1, "bxt_autojump 1") + hold);
  CHECK(json("replay free.toml auto.hltas")["final"]["position"][2] > 70);
}

TEST_CASE_METHOD(Playground, "playing: no script changes what Counter-Strike puts back") {
  const std::string cs = ground + "game.rules = 'cs'\n";
  write("cs.toml", cs);
  write("plain.hltas", kPlayedHead + idle_line(1) + walk_on);
  write("set.hltas", kPlayedHead + idle_line(1, "sv_accelerate 10;sv_friction 2;sv_stopspeed 9") + walk_on);
  CHECK(json("replay cs.toml set.hltas")["final"] == json("replay cs.toml plain.hltas")["final"]);
  CHECK_THAT(run("replay cs.toml set.hltas").err,
             Contains("puts sv_accelerate back") && Contains("puts sv_stopspeed back"));
  CHECK_THAT(
      run("solve race.toml --rules cs --solver greedy --set game.sv_accelerate=10 --set game.sv_friction=2")
          .err,
      Contains("sv_accelerate 10") && Contains("sv_friction 2") && !Contains("sv_stopspeed") &&
          Contains("unlocks"));
}

TEST_CASE_METHOD(Playground, "playing: a start from a log has the log's health") {
  const auto command = [](int health) {
    return R"({"cf":[{"ms":10,"hp":)" + std::to_string(health) +
           R"(,"prepm":{"pos":[0,0,400],"vel":[0,0,0]},"postpm":{"pos":[0,0,400],"vel":[0,0,0]}}]})";
  };
  write("game.log", R"({"pf":[)" + command(100) + ',' + command(100) + ',' + command(20) + "]}");
  write("log.toml", flat + "start.log = 'game.log'\n");
  write("fall.hltas", kPlayedHead + idle_line(150));
  // The fall costs about 41, and a command's health is what the one before it left.
  CHECK(run("replay log.toml fall.hltas --set start.frame=1").status == 0);
  CHECK_THAT(run("replay log.toml fall.hltas --set start.frame=2").out, Contains("dies"));
  CHECK_THAT(run("replay log.toml fall.hltas --set start.frame=3").out, Contains("dies"));
  CHECK(run("replay log.toml fall.hltas --set start.frame=3 --set start.health=100").status == 0);
}

TEST_CASE_METHOD(Playground, "playing: a standalone script loads the map, and any other says how to") {
  CHECK_THAT(run("solve race.toml --solver greedy -o out.hltas").out, Contains("--standalone"));
  json("solve race.toml --solver greedy --standalone --rules cs -o out.hltas");
  const std::string script = read("out.hltas");
  CHECK_THAT(script, Contains("map flat\n") && Contains("bxt_ch_set_pos 0 0 36.03125"));
  CHECK(script.find("jointeam") < script.find("sv_accelerate 5"));
  CHECK(run("replay race.toml --rules cs out.hltas").err.empty());
}

}  // namespace
}  // namespace strafeopt::test
