// Weapons, items, cyclers and the servers' switches, where no trace of Valve's reaches them.

#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/analysis/outcome.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/game/entities/pickups.hpp"
#include "goldsrc/game/simulator.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"
#include "support/yard.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr Command kRunAhead{.forward = 400};

TEST_CASE("gear: a cycler stops the player whatever its angles, and one without a size does not") {
  const auto end_of_run = [](const std::string& keys) {
    Yard yard;
    yard.map.entity(keys + R"( "origin" "200 0 0" "angles" "0 45 0")");
    yard.load();
    yard.hold(kRunAhead, 100);
    return yard.state.player.position.x;
  };
  CHECK(end_of_run(R"("classname" "cycler" "model" "models/statue.mdl")") == 168 - 1.0F / 32);
  CHECK(end_of_run(R"("classname" "cycler")") > 290);
  CHECK(end_of_run(R"("classname" "cycler_sprite" "model" "models/statue.mdl")") > 290);
}

TEST_CASE("gear: the long jump module falls to the floor, and is taken only with the suit") {
  const auto long_jumps = [](const std::string& first, const std::vector<std::string>& overrides = {}) {
    Yard yard;
    yard.map.entity(first + R"( "origin" "50 0 8")")
        .entity(R"("classname" "item_longjump" "origin" "150 0 200")");
    yard.load(overrides);
    yard.hold(kRunAhead, 100);
    return yard.hold({.forward = 400, .buttons = kJump | kDuck}, 1, kLongJumped);
  };
  CHECK(long_jumps(R"("classname" "item_suit")") == 1);
  CHECK(long_jumps(R"("classname" "world_items" "type" "45")") == 1);
  CHECK(long_jumps(R"("classname" "info_target")") == 0);
  CHECK(long_jumps(R"("classname" "info_target")", {"start.items=['suit']"}) == 1);
  CHECK(long_jumps(R"("classname" "item_suit")", {"game.rules=cs"}) == 0);
}

TEST_CASE("gear: a health kit waits for a player who is hurt") {
  for (const auto& [before, after] : {std::pair{50, 65}, {100, 100}}) {
    Yard yard;
    yard.map.entity(R"("classname" "item_healthkit" "origin" "100 0 8")");
    yard.load({"start.health=" + std::to_string(before)});
    yard.hold(kRunAhead, 100);
    CHECK(yard.state.player.health == static_cast<float>(after));
    CHECK((yard.last_entity().solidity == Solidity::trigger) == (before == after));
  }
}

TEST_CASE("gear: only the training server strips a player who was not the activator") {
  for (const std::string server : {"training", "deathmatch"}) {
    Yard yard;
    yard.map.brush({{-32, -32, 0}, {32, 32, 64}}, R"("classname" "trigger_once" "target" "relay")")
        .entity(R"("classname" "trigger_relay" "targetname" "relay" "target" "strip")")
        .entity(R"("classname" "player_weaponstrip" "targetname" "strip")");
    yard.load({"game.rules=cs", "game.server=" + server});
    yard.hold({}, 5);
    CHECK((yard.state.player.gear.in_hand == Weapon::none) == (server == "training"));
  }
}

TEST_CASE("gear: the spawn's equipment leaves out the kits that must be used") {
  Yard yard;
  yard.load({"game.rules=cs"});
  CHECK_FALSE(equipment_at_spawn(*yard.scenario.world->level));
  yard.map.entity(R"("classname" "game_player_equip" "spawnflags" "1" "weapon_awp" "1")");
  yard.load({"game.rules=cs"});
  CHECK(equipment_at_spawn(*yard.scenario.world->level) == std::vector<Weapon>{});
  yard.map.entity(R"("classname" "game_player_equip" "weapon_usp#2" "1" "ammo_9mm" "1" "weapon_knife" "1")");
  yard.load({"game.rules=cs"});
  CHECK(equipment_at_spawn(*yard.scenario.world->level) == std::vector{Weapon::usp, Weapon::knife});
}

TEST_CASE("gear: a blow leaves a locked button at home, and releases one that toggles") {
  const auto phase_after = [](const std::string& keys, int blows) {
    Yard yard;
    yard.map.entity(R"("classname" "multisource" "targetname" "lock")")
        .entity(R"("classname" "trigger_relay" "target" "lock")")
        .brush({{30, -16, 32}, {40, 16, 72}},
               R"("classname" "func_button" "health" "1" "spawnflags" "33" )" + keys);
    yard.load({"game.rules=cs"});
    for (int blow = 0; blow < blows; ++blow) {
      yard.hold({.buttons = kSlash.button}, 1);
      yard.hold({}, 60);
    }
    return yard.last_entity().phase;
  };
  CHECK(phase_after("", 1) == Phase::away);
  CHECK(phase_after("", 2) == Phase::home);
  CHECK(phase_after(R"("master" "lock")", 1) == Phase::home);
}

TEST_CASE("gear: a near miss on a cycler is a hit") {
  for (const auto& [y, wait] : {std::pair{"25", 0.39}, {"40", 0.34}}) {
    Yard yard;
    yard.map.entity(R"("classname" "cycler" "model" "a.mdl" "origin" "60 )" + std::string(y) + R"( 0")");
    yard.load({"game.rules=cs"});
    yard.hold({.buttons = kSlash.button}, 1);
    CHECK(yard.state.player.gear.slash_wait == Approx(wait));
  }
}

TEST_CASE("servers: autojump hops on a key that stays held, and without stamina each hop is whole") {
  Yard yard;
  yard.load();
  CHECK(yard.hold({.buttons = kJump}, 200) == 1);
  yard.load({"game.autojump=true"});
  CHECK(yard.hold({.buttons = kJump}, 200) == 3);
  yard.load({"game.autojump=true", "game.rules=cs", "game.stamina=false"});
  CHECK(yard.hold({.buttons = kJump}, 200) == 3);
  yard.load({"game.autojump=true", "game.rules=cs"});
  CHECK(yard.hold({.buttons = kJump}, 200) == 4);
}

TEST_CASE("servers: a preset changes the defaults, and a key still counts") {
  Yard yard;
  yard.load({"game.preset=hl-kz"});
  CHECK(yard.scenario.settings.max_speed == 300);
  CHECK(yard.scenario.frame_ms == 4);
  CHECK_FALSE(yard.scenario.settings.bhop_cap);
  yard.load({"game.preset=hl-kz", "game.frame_ms=10"});
  CHECK(yard.scenario.frame_ms == 10);
  yard.load({"game.preset=no-cap", "game.rules=cs"});
  CHECK_FALSE(yard.scenario.settings.bhop_cap);
  CHECK(yard.scenario.frame_ms == 10);
  for (const std::string key : {"game.server=training", "game.stamina=true", "start.weapons=['knife']"})
    CHECK_THAT(test::refusal_of([&] { yard.load({key}); }), Catch::Contains("only Counter-Strike"));
  CHECK_THAT(test::refusal_of([&] {
               yard.load({"game.rules=cs", "start.weapons=['knive']"});
             }),
             Catch::Contains("knife"));
}

TEST_CASE("timer: a given run starts it in the air too, and a search does not") {
  Yard yard;
  yard.map.brush({{30, -16, 32}, {40, 16, 96}}, R"("classname" "func_button" "target" "go")")
      .brush({{-40, -16, 32}, {-30, 16, 96}}, R"("classname" "func_button" "target" "stop")");
  yard.load({"goal.timer={start='go',stop='stop'}"});
  std::vector<Command> commands(12, {.msec = 10});
  commands[0].buttons = kJump;
  commands[1].buttons = kUse;
  commands[11] = {.msec = 10, .yaw = kAngleSteps / 2, .buttons = kUse};
  const auto frames = simulate(*yard.scenario.world, yard.scenario.settings, yard.state, commands);
  CHECK(judge_run(yard.scenario, frames).timer == 0.1);
  Progress progress;
  for (const Frame& frame : frames)
    CHECK(judge(yard.scenario.goal, progress, frame.player, frame.events) == Verdict::running);
}

}  // namespace
}  // namespace strafeopt::goldsrc
