#include "engine/goldsrc/builds.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "formats/scenario.hpp"
#include "scripts/made_maps.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

std::string header_wait(int frames, const std::string& commands = "") {
  return "----------|------|------|0.010000001|-|-|" + std::to_string(frames) +
         (commands.empty() ? "" : "|" + commands) + '\n';
}

struct Foyer : Desk {
  Foyer() {
    write("yard.toml", "world.map = 'yard.bsp'\nstart.position = [0, 500, 36.03125]\n");
    write_yard({start_at(0), start_at(100)});
  }

  static std::string start_at(int y, int z = 37) {
    return point_entity("info_player_start", "0 " + std::to_string(y) + ' ' + std::to_string(z));
  }
  void write_yard(const std::vector<std::string>& entities) const {
    write("yard.bsp", yard_with(entities).bytes());
  }

  void write_script(const std::string& load, const std::string& lines) const {
    write("mine.hltas", "version 1\nhlstrafe_version 5\nload_command " + load + "\nframes\n" + lines);
  }
  nlohmann::json cs_end(int status = 0) const {
    return json("replay yard.toml mine.hltas --rules cs", status)["final"];
  }
  double cs_speed() const { return cs_end()["velocity"][0]; }
  std::string cs_warnings() const { return run("replay yard.toml mine.hltas --rules cs").err; }

  goldsrc::Scenario from_game_spawn(const std::vector<std::string>& overrides = {}) const {
    return goldsrc::load_scenario(write("own.toml", "world.map = 'yard.bsp'\nstart.spawn = 'game'\n"),
                                  overrides);
  }

  const std::string deathmatch = "disconnect;maxplayers 1;deathmatch 1;mp_freezetime 0;map yard";
  const std::string joining =
      header_wait(5) + header_wait(1, "jointeam 2") + header_wait(1, "joinclass 1") + header_wait(200);
  const std::string stroll = "----------|f-----|------|0.010000001|0|-|100\n";
};

TEST_CASE_METHOD(Foyer, "header: loading a map resets gravity, and a value given after it holds") {
  const std::string hop = header_wait(30) + "----------|------|j-----|0.010000001|-|-|1\n" + header_wait(60);
  const auto height = [&](const std::string& load, const std::string& options = "") -> double {
    write_script(load, hop);
    return json("replay yard.toml mine.hltas " + options)["final"]["position"][2];
  };
  CHECK(height("sv_gravity 200;map yard") == Approx(50.87).margin(0.005));
  CHECK_THAT(run("replay yard.toml mine.hltas").err,
             Contains("resets sv_gravity") && Contains("not where the scenario does"));
  CHECK(height("map yard;sv_gravity 200") == Approx(162.50).margin(0.005));
  CHECK(height("map yard", "--set game.sv_gravity=200") == Approx(50.87).margin(0.005));
  write_script("sv_maxspeed 100;" + deathmatch, joining + stroll);
  CHECK(cs_speed() == Approx(250));
}

TEST_CASE_METHOD(Foyer, "header: a bare map command gives the training rules, under which jointeam kills") {
  for (const char* load : {"map yard", "deathmatch 1;maxplayers 1;map yard", "map yard;deathmatch 1"}) {
    write_script(load, header_wait(10, "weapon_knife") + stroll);
    CHECK(cs_speed() == Approx(240));
    CHECK(cs_end()["position"][1] == 0);
    CHECK_THAT(cs_warnings(), Contains("mine.hltas:3: the player is left unarmed"));
  }
  write_script("map yard", joining + stroll);
  CHECK_THAT(run("replay yard.toml mine.hltas --rules cs").out, Contains("dies on frame 6"));
  write_script("map yard", joining + "// strafeopt: the run starts here\n" + stroll);
  cs_end(1);
  CHECK_THAT(cs_warnings(), Contains("mine.hltas:6: jointeam kills"));
  write_script("map yard", header_wait(10) + header_wait(1, "sv_cheats 1;bxt_give weapon_knife") + stroll);
  CHECK(cs_speed() == Approx(250));
  CHECK_THAT(cs_warnings(), !Contains("unarmed"));
  write_script("sv_cheats 1;map yard", header_wait(10) + header_wait(1, "bxt_give weapon_knife") + stroll);
  CHECK(cs_speed() == Approx(240));
}

TEST_CASE_METHOD(Foyer, "header: on a deathmatch server the player joins, and waits out the freeze") {
  write_script(deathmatch, joining + stroll);
  CHECK(cs_speed() == Approx(250));
  CHECK(cs_end()["position"][1] == 100);
  CHECK_THAT(cs_warnings(), !Contains("unarmed") && !Contains("not modelled"));
  write_script(deathmatch,
               header_wait(1, "jointeam 2") + header_wait(1, "joinclass 1") + header_wait(200) + stroll);
  CHECK(cs_speed() == 0);
  CHECK_THAT(cs_warnings(), Contains("first two frames") && Contains("never spawns"));
  write_script("deathmatch 1;map yard", joining + stroll);
  CHECK(cs_speed() == 0);
  CHECK_THAT(cs_warnings(), Contains("freeze time"));
  CHECK_THAT(
      refusal(
          "solve yard.toml --rules cs --after mine.hltas --set goal.maximize=speed --set goal.frames=999"),
      Contains("free to move"));
  write_script("maxplayers 8;map yard", joining);
  CHECK_THAT(cs_warnings(), Contains("more than one player slot"));
}

TEST_CASE_METHOD(Foyer, "header: the spawn is the one that the game picks") {
  const std::string rival = point_entity("info_player_deathmatch", "0 -500 37");
  const std::string camera = point_entity("trigger_camera", "0 0 200", R"("target" "sight")");
  const std::string sight = point_entity("info_target", "0 0 0", R"("targetname" "sight")");
  const std::pair<std::vector<std::string>, int> cases[] = {
      {{start_at(0)}, 0},
      {{start_at(0), start_at(100), start_at(200)}, 100},
      {{start_at(0), rival, start_at(100), start_at(200)}, 200},
      {{start_at(0), start_at(100), rival}, 0},
      {{start_at(0), start_at(100), rival, camera, sight}, 100},
      {{camera, sight, start_at(0), start_at(100)}, 0},
      {{camera, start_at(0), start_at(100)}, 100}};
  for (const auto& [entities, y] : cases) {
    write_yard(entities);
    CHECK(from_game_spawn({"game.rules=cs"}).start.position == Vec3f{0, static_cast<float>(y), 36.03125F});
    CHECK(from_game_spawn({"game.rules=cs", "game.server=training"}).start.position.y == 0);
    CHECK(from_game_spawn().start.position.y == 0);
  }
}

TEST_CASE_METHOD(Foyer, "header: the run starts with the clock, the weapons and the world that it makes") {
  using goldsrc::Weapon;
  const auto plain = from_game_spawn({"game.rules=cs"});
  CHECK(plain.start_world.clock == Approx(5));
  CHECK(plain.settings.server == goldsrc::Server::deathmatch);
  CHECK(plain.start.gear.in_hand == Weapon::knife);
  CHECK(plain.start.health == 100);
  CHECK_THAT(plain.opening.text + plain.opening.first_commands, !Contains("cheats") && !Contains("bxt_ch_"));
  CHECK(from_game_spawn().start_world.clock == Approx(2));
  CHECK(from_game_spawn({"start.time=7.123"}).start_world.clock == Approx(7.123));
  CHECK(from_game_spawn({"start.health=500"}).start.health == 500);
  CHECK(from_game_spawn({"world.moving=false"}).start.position.z == 36.03125);
  CHECK_THAT(refusal("view own.toml -o v.html --rules cs --set game.server=multiplayer"),
             Contains("deathmatch"));
  CHECK_THAT(refusal("view own.toml -o v.html --rules cs --set start.time=2"), Contains("3.1"));

  write_yard({start_at(0), point_entity("game_player_equip", "0 0 0", R"("weapon_awp" "1")")});
  CHECK(from_game_spawn({"game.rules=cs"}).settings.weapon_speed == 210);
  write_yard(
      {start_at(0), point_entity("game_player_equip", "0 0 0", R"("spawnflags" "1" "weapon_knife" "1")")});
  CHECK(from_game_spawn({"game.rules=cs"}).settings.weapon_speed == 240);

  // The fall takes over a second, and does harm.
  write_yard({start_at(0, 500)});
  const auto high = from_game_spawn();
  CHECK(high.start.on_ground());
  CHECK(high.start_world.clock == Approx(3));
  CHECK(high.start.health < 100);

  // The waiting player opens a gate.
  write("yard.bsp",
        yard_with({start_at(0)})
            .brush({{-64, -64, 0}, {64, 64, 64}}, R"("classname" "trigger_once" "target" "gate")")
            .brush({{100, -64, 0}, {116, 64, 128}},
                   R"("classname" "func_door" "targetname" "gate" "angle" "-1" "speed" "400" "wait" "-1")")
            .bytes());
  const auto opened = from_game_spawn();
  for (const auto& build : goldsrc::under_each_build(opened))
    CHECK_FALSE(build.scene().inside_solid(goldsrc::Hull::standing, {108, 0, 37}));
  CHECK(goldsrc::play_inputs(opened, opened.opening.text + stroll, "s").frames.back().player.position.x >
        300);
}

TEST_CASE_METHOD(Foyer, "header: --standalone gives the weapon and the module that the scenario has") {
  const std::pair<std::string, std::string> cases[] = {
      {"--rules cs", "weapon_knife;"},
      {"--rules cs --set game.weapon_speed=260", "bxt_give weapon_scout;weapon_scout;"},
      {"--rules cs --set game.weapon_speed=150", "sv_maxspeed 150;"},
      {"--rules cs --set 'start.weapons=[]'", "sv_maxspeed 240;"},
      {"--rules cs --set game.server=training", "bxt_give weapon_knife;"},
      {"--set game.long_jump=true", "bxt_give item_suit;bxt_give item_longjump"},
      {"--set start.ducked=true --set start.health=7", "bxt_ch_set_health 7"}};
  for (const auto& [options, command] : cases) {
    CAPTURE(options);
    const double spliced = json("solve race.toml --solver greedy " + options)["score"];
    CHECK(json("solve race.toml --solver greedy --standalone -o out.hltas " + options)["score"] ==
          Approx(spliced).margin(0.5));
    CHECK_THAT(read("out.hltas"), Contains(command));
    // The script owes nothing to the scenario but its map, its rules and its goal.
    const std::string rules = options.starts_with("--rules") ? " --rules cs" : "";
    CHECK(json("replay race.toml out.hltas --set 'start.position=[-300, 0, 99]'" + rules)["score"] ==
          json("replay race.toml out.hltas " + options)["score"]);
  }
  CHECK_THAT(refusal("solve race.toml --standalone --rules cs --set game.weapon_speed=300"),
             Contains("no script can give"));
}

TEST_CASE_METHOD(Foyer, "header: keys give the speed of a weapon that is picked up on the way") {
  write_yard({start_at(0), point_entity("armoury_entity", "60 0 8", R"("item" "8")")});
  const auto scenario = from_game_spawn({"game.rules=cs", "game.auto_switch=true"});
  CHECK(goldsrc::play_inputs(scenario, scenario.opening.text + stroll, "s").frames.back().command.forward ==
        260);
  const std::string trace = "msec,pitch,yaw,forwardmove,sidemove,upmove,buttons\n";
  std::string rows;
  for (int frame = 0; frame < 100; ++frame) rows += "10,0,0,250,0,0,8\n";
  const auto frames =
      goldsrc::play_inputs(scenario, goldsrc::as_script(scenario, trace + rows, "t.csv"), "s").frames;
  CHECK(frames.back().player.gear.speed == 260);
  CHECK(frames.back().command.forward == 250);
}

}  // namespace
}  // namespace strafeopt::test
