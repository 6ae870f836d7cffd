// What exploration must find, or leave alone, on small maps made for one thing each.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/entities/bystanders.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr const char* kWallKeys = R"("classname" "func_wall")";

// A corridor along x, with the start button at 400 and the stop button at 1000.
test::BspBuilder timed_corridor() {
  test::BspBuilder map({{-128, -128, -16}, {1152, 128, 0}});
  map.brush({{-128, 64, 0}, {1152, 128, 400}}, kWallKeys)
      .brush({{-128, -128, 0}, {1152, -64, 400}}, kWallKeys)
      .brush({{392, 56, 32}, {408, 64, 64}}, R"("classname" "func_button" "target" "go" "spawnflags" "1")")
      .brush({{992, 56, 32}, {1008, 64, 64}},
             R"("classname" "func_button" "target" "stop" "spawnflags" "1")");
  return map;
}

Scenario timed_on(const test::BspBuilder& map) {
  const test::Scratch scratch;
  scratch.write("map.bsp", map.bytes());
  return load_scenario(scratch.write("map.toml",
                                     "game.rules = 'cs'\nworld.map = 'map.bsp'\nstart.position = [0, 0, "
                                     "36.03125]\ngoal.timer = { start = 'go', stop = 'stop' }\n"));
}

std::vector<Frame> explored_frames(const Scenario& scenario, double effort_scale = 0.1) {
  const Route route =
      explore_route(scenario, {.effort = search::Effort::quick, .effort_scale = effort_scale});
  REQUIRE(arrival_score(scenario, route.commands));
  return simulate(*scenario.world, scenario.settings, scenario.start_state(), route.commands);
}

TEST_CASE("discovery: before the start, only what bars the way to it is broken", "[slow]") {
  for (const bool is_start_barred : {false, true}) {
    test::BspBuilder map = timed_corridor();
    map.brush({{500, -64, 0}, {508, 64, 400}}, R"("classname" "func_breakable" "health" "10")");
    if (is_start_barred)
      map.brush({{200, -64, 0}, {208, 64, 400}}, R"("classname" "func_breakable" "health" "10")");
    const Scenario scenario = timed_on(map);
    Progress progress;
    int early_breaks = 0;
    int late_breaks = 0;
    for (const Frame& frame : explored_frames(scenario)) {
      if (frame.events.broken != kNoEntity) ++(progress.timer_start == 0 ? early_breaks : late_breaks);
      judge(scenario.goal, progress, frame.player, frame.events);
    }
    CHECK(early_breaks == (is_start_barred ? 1 : 0));
    CHECK(late_breaks == 1);
  }
}

// The start button opens a gate, and sets a loop going that blinks a digit.
test::BspBuilder corridor_with_stopwatch(const std::string& gate_name) {
  test::BspBuilder map = timed_corridor();
  map.brush({{0, 56, 300}, {16, 64, 332}}, R"("classname" "func_wall_toggle" "targetname" "digit")")
      .brush({{600, -64, 0}, {608, 64, 400}},
             R"("classname" "func_wall_toggle" "targetname" ")" + gate_name + '"')
      .entity(R"("classname" "multi_manager" "targetname" "go" "tick" "0" "gate" "0")")
      .entity(R"("classname" "multi_manager" "targetname" "tick" "digit" "0" "tock" "0.5")")
      .entity(R"("classname" "trigger_relay" "targetname" "tock" "target" "tick" "delay" "0.5")");
  return map;
}

TEST_CASE(
    "discovery: a stopwatch is what fires in a circle after the start, and not the gate that opens once") {
  const Scenario scenario = timed_on(corridor_with_stopwatch("gate"));
  const Level& level = *scenario.world->level;
  std::vector<std::string> names;
  for (const Slot part : stopwatch_of(level, scenario.goal.entity->start.slots))
    names.push_back(level.names[level.blueprints[part].name]);
  CHECK(names == std::vector<std::string>{"digit", "tick", "tock"});
}

TEST_CASE("discovery: a gate that blinks with the stopwatch is passed all the same", "[slow]") {
  CHECK(explored_frames(timed_on(corridor_with_stopwatch("digit"))).back().player.position.x > 900);
}

TEST_CASE("discovery: spots are on one surface if one can walk between them") {
  test::BspBuilder map = timed_corridor();
  map.brush({{136, -64, 0}, {248, 64, 16}}, kWallKeys).brush({{640, -64, 0}, {768, 64, 48}}, kWallKeys);
  const Footing footing(timed_on(map));
  const auto surface_at = [&](double x, double z) { return footing.surface_at({x, 0, z}, Medium::ground); };
  CHECK(surface_at(0, 0) != 0);
  CHECK(surface_at(190, 16) == surface_at(0, 0));
  CHECK(surface_at(500, 0) == surface_at(0, 0));
  CHECK(surface_at(700, 48) != surface_at(0, 0));
  CHECK(surface_at(900, 0) != surface_at(0, 0));
}

TEST_CASE("discovery: a small teleport off the way is found, and taken", "[slow]") {
  test::BspBuilder map = timed_corridor();
  map.brush({{350, -60, 100}, {358, -52, 108}}, R"("classname" "trigger_teleport" "target" "secret")")
      .entity(R"("classname" "info_teleport_destination" "targetname" "secret" "origin" "980 0 0")");
  const auto frames = explored_frames(timed_on(map), 1);
  CHECK(std::ranges::any_of(frames, [](const Frame& frame) { return frame.events.has(kTeleported); }));
}

// Blocks 200 units apart over a pit, at the places that `has_block` names.
template <class Test>
Scenario blocks_where(const Test& has_block, const std::string& goal) {
  std::string boxes;
  for (int x = -12; x <= 12; ++x) {
    for (int y = -12; y <= 12; ++y) {
      if (has_block(x, y))
        boxes += fmt::format("{{min=[{},{},-16],max=[{},{},0]}},", x * 200 - 40, y * 200 - 40, x * 200 + 40,
                             y * 200 + 40);
    }
  }
  return read_scenario(Value::parse_scenario(
      fmt::format("game.rules='cs'\nworld.box=[{}]\nstart.position=[0,0,36.03125]\ngoal.reach={}\n"
                  "goal.keep_out=[{{min=[-1e5,-1e5,-1e5],max=[1e5,1e5,-30]}}]",
                  boxes, goal),
      "blocks.toml"));
}

TEST_CASE("discovery: among many ways, it heads for the goal", "[slow]") {
  const Scenario scenario =
      blocks_where([](int /*x*/, int /*y*/) { return true; }, "{min=[2360,-40,0],max=[2440,40,200]}");
  const auto frames_to_a_way = [&](search::Heuristic left_out) {
    bool has_way = false;
    const search::Options options{
        .effort = search::Effort::quick, .should_stop = [&] { return has_way; }, .left_out = left_out};
    return explore_route(scenario, options, [&](const Route& /*run*/) { has_way = true; }).simulated_frames;
  };
  CHECK(2 * frames_to_a_way(search::Heuristic::none) < frames_to_a_way(search::Heuristic::nearest_surfaces));
}

TEST_CASE("discovery: the graph of jumps measures the way round, and prices a gap that is too wide") {
  const auto seconds_with = [](int missing) {
    const Scenario scenario = blocks_where(
        [&](int x, int y) { return x >= 0 && y >= 0 && y <= 4 && (x == 12 || y % 4 == 0) && x != missing; },
        "{min=[-40,760,0],max=[40,840,200]}");
    return JumpGraph(scenario, Footing(scenario), *scenario.goal.reach).seconds_from({0, 0, 0});
  };
  CHECK(seconds_with(-1) == Approx(28 * 200 / 300.0).epsilon(0.15));
  CHECK(seconds_with(5) > seconds_with(-1) + 20);
}

TEST_CASE("discovery: practice lands a hard jump sooner than chance does", "[slow]") {
  const auto frames_without = [](search::Heuristic left_out) {
    double frames = 0;
    for (const std::string name : {"prestrafe", "stand-up-bunnyhop"}) {
      const Scenario scenario = load_scenario(test::project_path("scenarios/moves/" + name + ".toml"));
      for (std::uint64_t seed = 0; seed < 3; ++seed) {
        const Route route = explore_route(scenario, {.effort = search::Effort::quick,
                                                     .effort_scale = 0.2,
                                                     .refine = false,
                                                     .seed = seed,
                                                     .left_out = left_out});
        REQUIRE(arrival_score(scenario, route.commands));
        frames += static_cast<double>(route.simulated_frames);
      }
    }
    return frames;
  };
  CHECK(1.3 * frames_without(search::Heuristic::none) < frames_without(search::Heuristic::near_misses));
}

}  // namespace
}  // namespace strafeopt::goldsrc
