#include "formats/scenario.hpp"
#include "formats/scenario_template.hpp"
#include "formats/view/scenario_text.hpp"
#include "scripts/made_maps.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

struct MapDesk : Desk {
  goldsrc::Scenario scenario_of(const BspBuilder& map, const std::vector<std::string>& overrides = {}) const {
    return goldsrc::read_scenario(goldsrc::map_scenario(write("kz.bsp", map.bytes()), overrides));
  }
  bool is_cs(const BspBuilder& map, const std::vector<std::string>& overrides = {}) const {
    return scenario_of(map, overrides).settings.build == goldsrc::Build::counter_strike;
  }

  const std::string start = point_entity("info_player_start", "0 0 37");
  const std::string armoury = point_entity("armoury_entity", "0 900 8");
  const std::string crowbar = point_entity("weapon_crowbar", "0 900 8");
};

TEST_CASE_METHOD(MapDesk, "bare map: its entities and its timer tell its game") {
  const std::string rival = point_entity("info_player_deathmatch", "0 200 37");
  CHECK(is_cs(course_with({start})));
  CHECK(is_cs(course_with({start, rival, armoury})));
  CHECK_FALSE(is_cs(course_with({start, crowbar})));
  CHECK_FALSE(is_cs(course_with({start, rival, rival})));
  const auto hl_kz = scenario_of(course_with({start}, "hlkz_start", "hlkz_finish"));
  CHECK(hl_kz.settings.max_speed == 300);
  CHECK(hl_kz.frame_ms == 4);
  CHECK(json("map kz.bsp")["rules"] == "half-life");
  CHECK(scenario_of(course_with({start}), {"game.rules=half-life"}).settings == goldsrc::Settings{});
  CHECK_FALSE(is_cs(course_with({start}), {"game.preset=hl-kz"}));

  for (const auto& map :
       {course_with({start, armoury, crowbar}), course_with({start, armoury}, "hlkz_start", "hlkz_finish")}) {
    CHECK(is_cs(map, {"game.rules=cs"}));
    CHECK_THAT(refusal("solve kz.bsp"), Contains("--rules") && Contains("armoury_entity"));
    CHECK_THAT(refusal("init kz.bsp"), Contains("--rules"));
    CHECK(json("map kz.bsp")["rules"].is_null());
    json("view kz.bsp -o kz.html");
  }
  json("init kz.bsp --rules cs");
  CHECK_THAT(read("kz.toml"), Contains("\nrules = \"cs\"") && Contains("\nspawn = \"game\""));
}

TEST_CASE("bare map: the community's courses are Counter-Strike's, and start on a floor") {
  const auto folder = shared_path("reference/courses");
  if (!folder) return;
  for (const auto& file : files_in(*folder, ".toml")) {
    const Value stated = Value::load_scenario(file);
    if (!stated["goal"]["timer"]) continue;
    CAPTURE(file);
    const auto scenario = goldsrc::read_scenario(goldsrc::map_scenario(stated["world"]["map"].path()));
    CHECK(scenario.settings.build == goldsrc::Build::counter_strike);
    CHECK(scenario.start.on_ground());
    CHECK(scenario.start.gear.in_hand == goldsrc::Weapon::knife);
    CHECK_THAT(scenario.opening.text, !Contains("cheats"));
  }
}

TEST_CASE_METHOD(MapDesk, "bare map: solve writes a whole script, which replays to the same time", "[slow]") {
  write("kz.bsp", course_with({start}, "startcounter", "stopcounter").bytes());
  for (const std::string options : {"", " --rules half-life"}) {
    const auto solved = json("solve kz.bsp $Q -o run.hltas" + options);
    const std::string script = read("run.hltas");
    CHECK_THAT(script, Contains("load_command disconnect;maxplayers 1;") && Contains("map kz\n") &&
                           !Contains("cheats"));
    CHECK(run("replay kz.bsp run.hltas" + options).err.empty());
    // Without the comment, the lead-in is played and counted like any other line.
    const std::size_t comment = script.find("// strafeopt: the run");
    write("bare.hltas", std::string(script).erase(comment, script.find('\n', comment) - comment));
    const auto whole = json("replay kz.bsp bare.hltas" + options);
    CHECK(whole["timer"] == solved["timer"]);
    CHECK(whole["final"] == solved["final"]);
    CHECK(whole["frames"] == solved["frames"].get<int>() + (options.empty() ? 400 : 100));
  }
}

TEST_CASE_METHOD(MapDesk,
                 "bare map: one without the game's spawn starts at another, or says that it has none") {
  const std::string team = point_entity("info_player_teamspawn", "0 100 37");
  CHECK(scenario_of(course_with({team})).start.position == Vec3f{0, 100, 38});
  CHECK_THAT(run("solve kz.bsp --solver coast").err, Contains("no info_player_start") && Contains("spawn 1"));
  CHECK(scenario_of(course_with({team, start}), {"start.spawn=1"}).start.position.y == 0);
  CHECK(length(scenario_of(course_with({})).start.position - Vec3{34, 48, 44}) < 80);
  CHECK_THAT(run("solve kz.bsp --solver coast").err, Contains("near the start button"));
  CHECK_THAT(refusal("solve kz.bsp --set start.spawn=game"), Contains("no info_player_start"));
  for (const auto& map : {yard_with({team}), yard_with({})}) {
    write("yard.bsp", map.bytes());
    json("view yard.bsp -o yard.html");
    CHECK(shell("rm -f yard.toml; $strafeopt init yard.bsp && $strafeopt solve yard.toml --solver greedy")
              .status == 0);
  }
}

TEST_CASE_METHOD(MapDesk, "bare map: any file name opens, and init refuses one that a scenario cannot hold") {
  write("kz.bsp", course_with({start}).bytes());
  for (const std::string name : {R"($'caf\351.bsp')", R"('caf\.bsp')", R"('caf;.bsp')"}) {
    shell("cp kz.bsp " + name);
    json("view -o v.html " + name);
    CHECK_THAT(run("solve --solver coast -o run.hltas " + name).err, Contains("as caf_.bsp"));
    CHECK_THAT(read("run.hltas"), Contains("map caf_\n"));
    CHECK_THAT(run("replay " + name + " run.hltas").err, !Contains("not modelled"));
    if (name.find(';') != std::string::npos) continue;
    CHECK_THAT(refusal("init -o x.toml " + name), Contains("cannot name"));
    CHECK_FALSE(has("x.toml"));
  }
}

TEST_CASE_METHOD(MapDesk, "view: every shipped scenario opens, and the page keeps each of its keys") {
  int opened = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project_path("scenarios"))) {
    if (entry.path().extension() != ".toml") continue;
    const Value root = Value::load_scenario(entry.path());
    if (!root["start"] || (root["model"] && root["model"].text() != "goldsrc")) continue;
    CAPTURE(entry.path());
    CHECK(run_program({"view", entry.path().string(), "-o", path("v.html")}).status == 0);
    ++opened;
  }
  CHECK(opened > 10);
  const auto text = goldsrc::scenario_text(
      Value::parse_scenario(
          "game = { rules = 'cs', server = 'training' }\nstart = { spawn = 'game', weapons = ['awp'] }",
          "s.toml"),
      ".");
  CHECK(text.game + text.place + text.rest_of_start ==
        "server = \"training\"\nspawn = \"game\"\nweapons = [\"awp\"]\n");
}

}  // namespace
}  // namespace strafeopt::test
