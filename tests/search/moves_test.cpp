// The moves that runners know, each found by exploration with no hint.

#include <catch2/catch.hpp>

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

using Frames = std::vector<Frame>;

Frames run_found_in(const std::filesystem::path& file, double effort_scale = 0.1, std::uint64_t seed = 0) {
  const Scenario scenario = load_scenario(file);
  const Route route =
      explore_route(scenario, {.effort = search::Effort::quick, .effort_scale = effort_scale, .seed = seed});
  REQUIRE(arrival_score(scenario, route.commands));
  return simulate(*scenario.world, scenario.settings, scenario.start_state(), route.commands);
}

Frames run_found(const std::string& name, double effort_scale = 0.1) {
  return run_found_in(test::project_path("scenarios/" + name + ".toml"), effort_scale);
}

// A letter for each: jump, stand-up jump, ducktap, ladder.
std::string take_offs_of(const Frames& frames) {
  std::string letters;
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const Events& events = frames[index].events;
    if (events.has(kJumped)) letters += frames[index - 1].player.ducked ? 's' : 'j';
    if (events.has(kDucktapped)) letters += 'd';
    if (frames[index - 1].player.climbing && !frames[index].player.climbing) letters += 'l';
  }
  return letters;
}

const Frame& before_last_jump(const Frames& frames) {
  const auto jump = std::find_if(frames.rbegin(), frames.rend(),
                                 [](const Frame& frame) { return frame.events.has(kJumped); });
  REQUIRE(frames.rend() - jump > 1);
  return jump[1];
}

bool has_event(const Frames& frames, std::uint32_t event) {
  return std::ranges::any_of(frames, [&](const Frame& frame) { return frame.events.has(event); });
}

TEST_CASE("moves: the jumps of kz", "[slow]") {
  CHECK(horizontal_length(before_last_jump(run_found("moves/prestrafe", 0.3)).player.velocity) > 255);
  CHECK_THAT(take_offs_of(run_found("moves/high-jump")), Catch::Matches("[js]+"));
  CHECK_THAT(take_offs_of(run_found("moves/count-jump", 1)), Catch::Matches(".*d[js]"));
  CHECK_THAT(take_offs_of(run_found("moves/double-count-jump", 1)), Catch::Matches(".*dd[js]"));
  // A plain bunnyhop can just cross this gap too, and about one seed in four finds that.
  const auto stands_up = [](std::uint64_t seed) {
    return take_offs_of(run_found_in(test::project_path("scenarios/moves/stand-up-bunnyhop.toml"), 0.5, seed))
        .ends_with('s');
  };
  CHECK((stands_up(0) || stands_up(1)));
}

TEST_CASE("moves: a circling run-up", "[slow]") {
  const Frames frames = run_found("moves/circling", 0.2);
  const auto heading = [&](std::size_t index) {
    return yaw_of(frames[index].player.velocity.x, frames[index].player.velocity.y);
  };
  int turned = 0;
  for (std::size_t index = 5; index < frames.size(); ++index)
    turned += turn_between(heading(index - 1), heading(index));
  CHECK(std::abs(turned) > kAngleSteps / 3);
}

TEST_CASE("moves: the three ways to take no harm from a fall", "[slow]") {
  CHECK(has_event(run_found("moves/jumpbug"), kJumpbugged));
  const Frames edgebug = run_found("moves/edgebug");
  CHECK(std::ranges::any_of(edgebug,
                            [](const Frame& frame) { return is_edgebug(frame.player, frame.events); }));
  const Frames duckbug = run_found("moves/duckbug", 0.3);
  const auto stands_and_walks_off = [](const Frame& before, const Frame& after) {
    return before.player.ducked && before.player.velocity.z < -600 && after.events.has(kWalked) &&
           !after.player.on_ground();
  };
  CHECK(std::ranges::adjacent_find(duckbug, stands_and_walks_off) != duckbug.end());
}

TEST_CASE("moves: off a ladder, and from one to the next", "[slow]") {
  CHECK(take_offs_of(run_found("moves/ladder-jump")).ends_with('l'));
  CHECK_THAT(take_offs_of(run_found("moves/ladder-to-ladder")), Catch::Contains("ll"));
}

TEST_CASE("moves: along a wall, along a ramp and through a push", "[slow]") {
  CHECK(horizontal_length(run_found("techniques/wallstrafe").back().player.velocity) > 530);
  CHECK(has_event(run_found("techniques/surf"), kHitRamp));
  CHECK(has_event(run_found("techniques/push"), kPushed));
}

TEST_CASE("moves: a fast door carries the player faster than any strafe", "[slow]") {
  const test::Scratch scratch;
  test::BspBuilder map({{-256, -256, -16}, {2048, 256, 0}});
  map.brush({{64, -64, 0}, {192, 64, 8}},
            R"("classname" "func_door" "angles" "0 0 0" "speed" "1500" "lip" "-1500" "wait" "1")");
  scratch.write("map.bsp", map.bytes());
  const Frames frames = run_found_in(scratch.write("map.toml", R"(world.map = "map.bsp"
start.position = [0, 0, 36.03125]
goal.reach = { min = [1600, -64, 0], max = [1700, 64, 100] }
)"));
  CHECK(has_event(frames, kCarried));
  CHECK(frames.size() < 200);
}

TEST_CASE("moves: health is spent on a fall, and fetched for one that would kill", "[slow]") {
  CHECK(std::ranges::any_of(run_found("moves/fall"),
                            [](const Frame& frame) { return frame.events.landing_speed > 800; }));
  const test::Scratch scratch;
  test::BspBuilder map({{-512, -256, -16}, {512, 256, 0}});
  map.brush({{-512, -256, 384}, {64, 256, 400}}, R"("classname" "func_wall")")
      .brush({{-400, -32, 400}, {-336, 32, 464}}, R"("classname" "trigger_hurt" "dmg" "-200")");
  scratch.write("map.bsp", map.bytes());
  const Frames frames = run_found_in(scratch.write("map.toml", R"(world.map = "map.bsp"
start = { position = [0, 0, 436.03125], health = 5 }
goal = { reach = { min = [300, -64, 0], max = [400, 64, 40] }, arrive = { on_ground = true }, avoid_hurt = false, forbid = ["jumpbug", "edgebug"] }
)"));
  CHECK(std::ranges::any_of(frames, [](const Frame& frame) { return frame.player.health > 50; }));
}

TEST_CASE("moves: a miss names the jump that failed, and the cap that bars it", "[slow]") {
  const test::Scratch scratch;
  const auto file = scratch.write("gap.toml", R"(game.rules = "cs"
start.position = [0, 0, 36.03125]
world.box = [{ min = [-256, -128, -16], max = [128, 128, 0] }, { min = [448, -128, -16], max = [512, 128, 0] }]
goal = { reach = { min = [432, -144, 18], max = [528, 144, 40] }, arrive = { on_ground = true } }
)");
  const search::Options options{.effort = search::Effort::quick, .effort_scale = 0.3};
  const Route capped = explore_route(load_scenario(file), options);
  REQUIRE(!capped.notes.empty());
  CHECK_THAT(capped.notes.back(),
             Catch::Matches(".* a gap of 32. units and a rise of 0; .*game.preset=no-cap"));
  const Scenario uncapped = load_scenario(file, {"game.preset=no-cap"});
  CHECK(arrival_score(uncapped, explore_route(uncapped, options).commands));
}

}  // namespace
}  // namespace strafeopt::goldsrc
