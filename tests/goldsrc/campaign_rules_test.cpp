// The rules of Half-Life's campaign that no trace of Valve's reaches. The expected values are worked out from
// the rules alone.

#include <catch2/catch.hpp>

#include "goldsrc/analysis/run_notes.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "support/yard.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr Command kHeadEast{.forward = 400};
constexpr Command kHeadWest{.yaw = kAngleSteps / 2, .forward = 400};
constexpr Command kChargeGauss{.buttons = kAttack2};

// Fires the name so many seconds after the run's start, or a little later.
void fire_after(test::BspBuilder& map, const std::string& name, double seconds) {
  map.brush({{-8, -8, 0}, {8, 8, 64}}, R"("classname" "trigger_once" "target" ")" + name + R"(" "delay" ")" +
                                           std::to_string(seconds) + '"');
}

// The yard leads east to `next`, and that leads back to the west.
struct TwoYards : Yard {
  test::BspBuilder next{kFloor};

  TwoYards() {
    next.entity(R"("newunit" "1")");
    map.entity(R"("classname" "info_landmark" "targetname" "mark" "origin" "0 0 40")")
        .brush({{100, -64, 0}, {116, 64, 128}},
               R"("classname" "trigger_changelevel" "landmark" "mark" "map" "next")");
    next.brush({{-116, -64, 0}, {-100, 64, 128}},
               R"("classname" "trigger_changelevel" "landmark" "mark" "map" "yard")");
  }

  void load_both(bool has_landmark = true, bool is_new_unit = false) {
    if (has_landmark) next.entity(R"("classname" "info_landmark" "targetname" "mark" "origin" "0 0 40")");
    std::string bytes = next.bytes();
    // The second entity becomes a key of the world's.
    if (is_new_unit) bytes.replace(bytes.find("}\n{"), 3, "   ");
    folder.write("next.bsp", bytes);
    load({"world.follow=true"});
  }

  void leave(const Command& command) {
    int frames = 0;
    while (hold(command, 1, kArrived) == 0) REQUIRE(++frames < 300);
  }
};

TEST_CASE("campaign rules: a landmark that the next map lacks counts as the origin, with a warning") {
  TwoYards yards;
  yards.load_both(false);
  const auto frames = simulate(*yards.scenario.world, yards.scenario.settings, yards.state,
                               std::vector(60, Command{.msec = 10, .forward = 400}));
  const auto arrival = std::find_if(frames.begin(), frames.end(),
                                    [](const Frame& frame) { return frame.events.has(kArrived); });
  REQUIRE(arrival != frames.end());
  CHECK(arrival->player.position.z == Approx(36.03125 - 40));
  CHECK(landmark_warnings(frames).size() == 1);
}

TEST_CASE("campaign rules: a map's clock and delays stand still while the player is away") {
  TwoYards yards;
  fire_after(yards.map, "door", 2);
  yards.map.brush({{0, 500, 0}, {64, 564, 64}}, R"("classname" "func_door" "targetname" "door" "wait" "-1")");
  // The delay waits at the origin, and so stays behind.
  yards.map.brush({{50, -64, 0}, {200, 64, 128}}, R"("classname" "trigger_transition" "targetname" "mark")");
  yards.load_both();
  yards.leave(kHeadEast);
  yards.hold({}, 500);
  yards.leave(kHeadWest);
  yards.hold({}, 100);
  CHECK(yards.named("door").phase == Phase::home);
  yards.hold({}, 100);
  CHECK(yards.named("door").phase != Phase::home);
}

TEST_CASE("campaign rules: a new unit forgets the maps before it") {
  const bool is_new_unit = GENERATE(false, true);
  TwoYards yards;
  fire_after(yards.map, "pane", 0);
  yards.map.brush({{0, 500, 0}, {64, 564, 64}},
                  R"("classname" "func_breakable" "targetname" "pane" "health" "5")");
  yards.load_both(true, is_new_unit);
  yards.leave(kHeadEast);
  yards.leave(kHeadWest);
  CHECK((yards.named("pane").solidity == Solidity::solid) == is_new_unit);
}

TEST_CASE("campaign rules: poison ends at a level change") {
  TwoYards yards;
  yards.map.brush({{-8, -8, 0}, {8, 8, 64}}, R"("classname" "trigger_hurt" "dmg" "2" "damagetype" "131072")");
  yards.load_both();
  yards.hold(kHeadEast, 20);
  REQUIRE(yards.state.player.gear.has(kPoisoned));
  yards.leave(kHeadEast);
  const float health = yards.state.player.health;
  yards.hold({}, 500);
  CHECK(yards.state.player.health == health);
}

TEST_CASE("campaign rules: a duck that is under way begins again after a level change") {
  TwoYards yards;
  yards.load_both();
  yards.hold(kHeadEast, 25);
  yards.hold({.forward = 400, .buttons = kDuck}, 1);
  REQUIRE(yards.state.player.ducking);
  yards.leave({.forward = 400, .buttons = kDuck});
  CHECK_FALSE(yards.state.player.ducked);
  CHECK_FALSE(yards.state.player.ducking);
  CHECK(yards.state.player.duck_timer == 0);
}

TEST_CASE("campaign rules: a loose item travels, unless it would arrive in a wall") {
  const bool is_walled = GENERATE(false, true);
  TwoYards yards;
  yards.map.entity(R"("classname" "item_battery" "targetname" "cell" "origin" "0 500 8")");
  yards.next = test::BspBuilder(is_walled ? Box{{-64, 400, -64}, {64, 600, 64}} : Yard::kFloor);
  yards.next.brush({{-116, -64, 0}, {-100, 64, 128}},
                   R"("classname" "trigger_changelevel" "landmark" "mark" "map" "yard")");
  yards.load_both();
  yards.leave(kHeadEast);
  const Level& level = yards.level();
  CHECK(level.named[level.name_index.at("cell")].size() == (is_walled ? 0 : 1));
}

TEST_CASE("campaign rules: a global train goes on to its corner in the next map, or stops if there is none") {
  const bool has_corner = GENERATE(false, true);
  TwoYards yards;
  for (test::BspBuilder* map : {&yards.map, &yards.next}) {
    map->brush({{-32, 468, 0}, {32, 532, 16}},
               R"("classname" "func_train" "globalname" "lift" "target" "low" "speed" "100")")
        .entity(R"("classname" "path_corner" "targetname" "low" "target" "high" "origin" "0 500 8")");
    if (map == &yards.map || has_corner)
      map->entity(R"("classname" "path_corner" "targetname" "high" "origin" "0 500 408")");
  }
  yards.load_both();
  yards.leave(kHeadEast);
  yards.hold({}, 500);
  const Level& level = yards.level();
  const auto train = std::find_if(level.entities.begin(), level.entities.end(),
                                  [](const auto& one) { return one.kind == EntityKind::train; });
  const float height = entity_in(level, yards.state.world, train->slot).origin.z;
  CHECK(height > 10);
  CHECK((height == Approx(400)) == has_corner);
}

TEST_CASE("campaign rules: world_items is the suit or a battery, by its type") {
  Yard yard;
  yard.map.entity(R"("classname" "world_items" "type" "45" "origin" "60 0 8")")
      .entity(R"("classname" "world_items" "type" "44" "origin" "160 0 8")");
  yard.load();
  yard.hold(kHeadEast, 100);
  CHECK(yard.state.player.gear.has_suit);
  CHECK(yard.state.player.gear.armor == 15);
}

TEST_CASE(
    "campaign rules: a weapon takes half a second to draw, and a blow presses a button that has health") {
  Yard yard;
  yard.map.brush({{30, -16, 32}, {40, 16, 96}},
                 R"("classname" "func_button" "targetname" "plate" "health" "1" "wait" "-1")");
  yard.load({"start.items=['crowbar','gauss']"});
  yard.hold({.draws = Tool::crowbar}, 1);
  yard.hold({.buttons = kAttack}, 45);
  CHECK(yard.named("plate").phase == Phase::home);
  yard.hold({.buttons = kAttack}, 10);
  CHECK(yard.named("plate").phase != Phase::home);
}

TEST_CASE("campaign rules: a blow uses a button_target") {
  Yard yard;
  yard.map.brush({{30, -16, 32}, {40, 16, 96}}, R"("classname" "button_target" "target" "tally")")
      .entity(R"("classname" "game_counter" "targetname" "tally" "health" "9")");
  yard.load({"start.items=['crowbar']"});
  yard.hold({}, 60);
  CHECK(yard.named("tally").count == 0);
  yard.hold({.buttons = kAttack}, 5);
  CHECK(yard.named("tally").count != 0);
}

// Where a crate that begins in or on the brush is after a second.
EntityState crate_after(const Box& box, const std::string& keys) {
  Yard yard;
  yard.map.brush(box, keys).brush(
      {{0, 500, 8}, {32, 532, 40}},
      R"("classname" "func_pushable" "targetname" "crate" "spawnflags" "128" "health" "20")");
  yard.load();
  yard.hold({}, 100);
  return yard.named("crate");
}

TEST_CASE("campaign rules: a crate is harmed, blown along and conveyed, but not teleported") {
  constexpr Box kAround{{-1000, 400, 0}, {1000, 600, 100}};
  CHECK(crate_after(kAround, R"("classname" "trigger_hurt" "dmg" "100")").solidity != Solidity::solid);
  CHECK(crate_after(kAround, R"("classname" "trigger_push" "speed" "100" "angles" "0 360 0")").origin.x > 50);
  CHECK(crate_after({{-1000, 400, 0}, {1000, 600, 4}},
                    R"("classname" "func_conveyor" "speed" "100" "angles" "0 360 0")")
            .origin.x > 50);
  CHECK(crate_after(kAround, R"("classname" "trigger_teleport" "target" "crate")").origin.x == 0);
}

TEST_CASE("campaign rules: a track train that runs into the player against a wall does harm on every frame") {
  Yard yard;
  yard.map.brush({{-64, -200, 0}, {-17, 200, 200}}, R"("classname" "func_wall")")
      .brush(
          {{-32, -48, 0}, {32, 48, 128}},
          R"("classname" "func_tracktrain" "origin" "150 0 0" "target" "near" "speed" "100" "startspeed" "100" "dmg" "1" "wheels" "10")")
      .entity(R"("classname" "path_track" "targetname" "near" "target" "far" "origin" "150 0 0")")
      .entity(R"("classname" "path_track" "targetname" "far" "origin" "-500 0 0")");
  yard.load({"start.time=1"});
  for (int frames = 0; yard.state.player.health == 100; yard.hold({}, 1)) REQUIRE(++frames < 300);
  yard.hold({}, 20);
  CHECK(yard.state.player.health == 79);
}

TEST_CASE("campaign rules: a second use halts a pendulum where it is, or with flag 16 where it began") {
  const bool returns = GENERATE(false, true);
  Yard yard;
  fire_after(yard.map, "swing", 0.1);
  fire_after(yard.map, "swing", 1.1);
  yard.map.brush(
      {{-8, -8, -64}, {8, 8, 0}},
      R"("classname" "func_pendulum" "targetname" "swing" "origin" "0 500 200" "distance" "60" "spawnflags" ")" +
          std::string(returns ? "16" : "0") + '"');
  yard.load();
  yard.hold({}, 300);
  CHECK(yard.named("swing").spin == Vec3f{});
  CHECK((yard.named("swing").angles == Vec3f{}) == returns);
}

TEST_CASE("campaign rules: a track change with flag 16 turns and does not glide") {
  const bool only_swings = GENERATE(false, true);
  Yard yard;
  fire_after(yard.map, "table", 2);
  yard.map.brush(
      {{-64, -64, -8}, {64, 64, 0}},
      R"("classname" "func_trackchange" "targetname" "table" "origin" "0 500 200" "height" "100" "rotation" "90" "speed" "100" "spawnflags" ")" +
          std::string(only_swings ? "16" : "0") + '"');
  yard.load();
  yard.hold({}, 400);
  CHECK(yard.named("table").angles == Vec3f{});
  CHECK(yard.named("table").origin.z == (only_swings ? 200 : 100));
}

TEST_CASE("campaign rules: a blast does not cross the water's surface") {
  const bool is_in_water = GENERATE(false, true);
  Yard yard;
  fire_after(yard.map, "bang", 0.1);
  yard.map.entity(
      R"("classname" "env_explosion" "targetname" "bang" "iMagnitude" "100" "origin" "100 0 50")");
  if (is_in_water) yard.map.brush({{60, -64, 0}, {200, 64, 128}}, R"("classname" "func_water" "skin" "-3")");
  yard.load();
  CHECK(yard.hold({}, 50, kBlasted) == (is_in_water ? 0 : 1));
}

TEST_CASE("campaign rules: a charge of the gauss takes 13 cells, and harms by 50 if held for 10 seconds") {
  Yard yard;
  yard.load({"start.items=['gauss']"});
  const Player& player = yard.state.player;
  yard.hold(kChargeGauss, 45);
  CHECK(player.gear.cells == 19);
  yard.hold(kChargeGauss, 900);
  CHECK(player.gear.cells == 7);
  CHECK(player.health == 100);
  CHECK(yard.hold(kChargeGauss, 60, kRecoiled) == 0);
  CHECK(player.health == 50);
  // With the last cell it fires by itself.
  CHECK(yard.hold(kChargeGauss, 400, kRecoiled) == 1);
  CHECK(player.gear.cells == 0);
}

TEST_CASE("campaign rules: the gauss does not charge under water") {
  Yard yard;
  yard.map.brush({{-200, -200, 0}, {200, 200, 300}}, R"("classname" "func_water" "skin" "-3")");
  yard.load({"start.items=['gauss']"});
  yard.hold(kChargeGauss, 100);
  CHECK(yard.hold({}, 10, kRecoiled) == 0);
  CHECK(yard.state.player.gear.cells == 20);
}

TEST_CASE("campaign rules: a monster that stands still is a box of its class's size") {
  const auto [classname, half] = GENERATE(table<std::string, double>({{"monster_barney", 16},
                                                                      {"monster_sitting_scientist", 14},
                                                                      {"monster_tentacle", 32},
                                                                      {"xen_tree", 30}}));
  Yard yard;
  yard.map.entity(R"("origin" "200 0 0" "classname" ")" + classname + '"');
  yard.load();
  yard.hold(kHeadEast, 100);
  CHECK(yard.state.player.position.x == Approx(200 - half - 16).margin(0.1));
}

TEST_CASE("campaign rules: a sequence fires once, unless flag 4 repeats it") {
  const bool repeats = GENERATE(false, true);
  Yard yard;
  fire_after(yard.map, "work", 0.1);
  fire_after(yard.map, "work", 2);
  yard.map
      .entity(R"("classname" "scripted_sequence" "targetname" "work" "target" "tally" "spawnflags" ")" +
              std::string(repeats ? "4" : "0") + '"')
      .entity(R"("classname" "game_counter" "targetname" "tally" "health" "9")");
  yard.load({"world.cue=[{name='work',after=0.505}]"});
  yard.hold({}, 400);
  CHECK(yard.named("tally").count == (repeats ? 2 : 1));
}

}  // namespace
}  // namespace strafeopt::goldsrc
