// The rules that no recorded trace reaches, the closed forms, and shapes.

#include <catch2/catch.hpp>

#include "core/random.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/game/world/shapes.hpp"
#include "support/bsp.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr Box kRulesFloor{{-4096, -4096, -64}, {4096, 4096, 0}};
constexpr Box kRulesVolume{{-64, -64, 0}, {64, 64, 512}};
constexpr Vec3 kOnRulesFloor{0, 0, 36.03125};

Scene scene_of_map(const test::BspBuilder& map, bool blue_shift = false) {
  return parse_map(map.bytes(blue_shift), "test.bsp", Build::steam_windows).scene;
}

Scene scene_of_shapes(const std::string& keys) {
  return read_world(Value::parse_scenario("[world]\n" + keys, "test.toml")["world"], Build::steam_windows)
      .scene;
}

Player after_frames(const Scene& scene, Player player, int frames, const Command& command = {.msec = 10}) {
  for (int frame = 0; frame < frames; ++frame) step(scene, {}, player, command);
  return player;
}

TEST_CASE("rules: a player inside a solid is stuck and stays put") {
  const Player player =
      after_frames(scene_of_map(test::BspBuilder(kRulesFloor)), starting_player({0, 0, 30}, {100, 0, 0}), 3);
  CHECK(player.stuck);
  CHECK(player.position == Vec3f{0, 0, 30});
}

TEST_CASE("rules: a slide that starts in a solid stops dead, even on its way out") {
  const Scene scene = scene_of_map(test::BspBuilder(kRulesFloor));
  const Settings settings;
  for (const double up : {0, 1000}) {
    Player player = starting_player({0, 0, 35}, {100, 0, up});
    const Trace way =
        trace(scene, Hull::standing, player.position, r(player.position + player.velocity * 0.01));
    CHECK(way.started_solid);
    CHECK(way.all_solid == (up == 0));
    Events events;
    Move move{scene, settings, player, events, 10, 0, 0.01};
    slide(move);
    CHECK(player.velocity == Vec3f{});
    CHECK(player.position == Vec3f{0, 0, 35});
  }
}

TEST_CASE("rules: a trace backs off by 0.05 while its end is solid") {
  Scene scene;
  scene.nodes = {{{{0, 1, 0}, 0, 1}, {1, kEmpty}}, {{{1, 0, 0}, 10, 0}, {kSolid, kEmpty}}};
  scene.solids = {{{0, 0, 0}}};
  CHECK(trace(scene, Hull::point, {0, 1, 0}, {20, 1, 0}).fraction == r((10 - kTraceGap) / 20));

  // Far from the origin floats are 1/8 apart, so the gap of 1/32 rounds away and the end lies on the plane.
  constexpr float kFar = 1 << 20;
  scene.nodes[1].plane.distance = kFar + 10;
  const Trace hit = trace(scene, Hull::point, {kFar, 1, 0}, {kFar + 20, 1, 0});
  CHECK(hit.fraction == r(r((10 - kTraceGap) / 20) - 0.05));
  CHECK(hit.end.x == kFar + 9);
  CHECK(hit.normal.x == -1);
}

TEST_CASE("rules: a duck that ends in a solid is raised by whole units, or left") {
  for (const auto& [ducked_floor, height] : {std::pair{22.5F, 23.03125F}, std::pair{60.0F, 18.03125F}}) {
    Scene scene;
    scene.nodes = {{{{0, 0, 1}, 36, 2}, {kEmpty, kSolid}}, {{{0, 0, 1}, ducked_floor, 2}, {kEmpty, kSolid}}};
    scene.solids = {{{kEmpty, 0, 1}}};
    const Settings settings;
    Player player = categorised(scene, starting_player(kOnRulesFloor));
    player.ducking = true;
    player.buttons = kDuck;
    Events events;
    Move move{scene, settings, player, events, 10, kDuck};
    duck(move);
    CHECK(player.ducked);
    // Once free, the player is put back on the floor.
    CHECK(player.position.z == Approx(ducked_floor < 54 ? height - 0.5 : height).margin(1e-4));
  }
}

TEST_CASE("rules: a one-time push fires once, and one that starts off never") {
  for (const auto& [flags, speed] : {std::pair{"1", 300.0F}, std::pair{"3", 0.0F}}) {
    const Scene scene = scene_of_map(
        test::BspBuilder(kRulesFloor)
            .brush(kRulesVolume,
                   std::string(R"("classname" "trigger_push" "speed" "300" "spawnflags" ")") + flags + '"'));
    const Player player = after_frames(scene, starting_player({0, 0, 300}), 5);
    CHECK(player.velocity.x == speed);
    CHECK(player.base_velocity == Vec3f{});
  }
}

TEST_CASE("rules: a teleport needs a target, and is off with flag 2 or a master") {
  const auto lands = [](const std::string& keys) {
    test::BspBuilder map(kRulesFloor);
    map.brush(kRulesVolume, R"("classname" "trigger_teleport" )" + keys);
    map.entity(R"("classname" "info_target" "targetname" "far" "origin" "500 0 100")");
    return after_frames(scene_of_map(map), starting_player(kOnRulesFloor), 1).position;
  };
  CHECK(lands(R"("target" "far")") == Vec3f{500, 0, 137});
  CHECK(lands(R"("target" "far" "spawnflags" "2")").x == 0);
  CHECK(lands(R"("target" "far" "master" "lock")").x == 0);
  CHECK(lands(R"("target" "nowhere")").x == 0);
}

TEST_CASE("rules: Blue Shift's lump order gives the same world") {
  test::BspBuilder map(kRulesFloor);
  map.brush({{64, -64, 0}, {128, 64, 128}}, R"("classname" "func_wall")");
  REQUIRE(map.bytes(true) != map.bytes(false));
  const Command run{.msec = 10, .forward = 400};
  const Player player = after_frames(scene_of_map(map, true), starting_player(kOnRulesFloor), 50, run);
  CHECK(player.position.x == Approx(48 - kTraceGap));
  CHECK(player == after_frames(scene_of_map(map), starting_player(kOnRulesFloor), 50, run));
}

TEST_CASE("closed forms: a fall is the same parabola at any frame rate") {
  for (const int msec : {1, 4, 10, 25, 50, 100}) {
    const Player player =
        after_frames({}, starting_player({}, {0, 0, 300}), 1000 / msec, {static_cast<std::uint8_t>(msec)});
    CHECK(player.position.z == Approx(300 - 400).margin(0.02));
    CHECK(player.velocity.z == Approx(300 - 800).margin(0.02));
  }
}

TEST_CASE("closed forms: friction is geometric above the stop speed and arithmetic below") {
  const Scene scene = scene_of_map(test::BspBuilder(kRulesFloor));
  const auto speed = [&](double first, int frames) {
    return after_frames(scene, starting_player(kOnRulesFloor, {first, 0, 0}), frames).velocity.x;
  };
  CHECK(speed(1000, 40) == Approx(1000 * std::pow(0.96, 40)));
  CHECK(speed(90, 20) == Approx(90 - 4 * 20).margin(1e-3));
  CHECK(speed(90, 23) == 0);
}

TEST_CASE("closed forms: swimming tends to four fifths of the speed limit") {
  const Scene scene =
      scene_of_shapes(R"(plane = [{ normal = [0, 0, 1], point = [0, 0, 500], kind = "water" }])");
  for (const double first : {0, 1000}) {
    const Player player =
        after_frames(scene, starting_player({}, {first, 0, 0}), 200, {.msec = 10, .forward = 400});
    CHECK(player.water_level == 3);
    CHECK(player.velocity.x == Approx(0.8 * 320));
  }
}

TEST_CASE("shapes: planes and boxes grow by each hull") {
  const Scene ramp = scene_of_shapes("plane = [{ normal = [0, 3, 4], point = [0, 0, 0] }]");
  const Scene box = scene_of_shapes("box = [{ min = [-8, -8, -8], max = [8, 8, 8] }]");
  for (const Hull hull : {Hull::point, Hull::standing, Hull::ducked}) {
    const Vec3 half = half_size(hull);
    for (const double gap : {-0.01, 0.01}) {
      CHECK(ramp.inside_solid(hull, {0, 0, half.z + 0.75 * half.y + gap}) == (gap < 0));
      CHECK(box.inside_solid(hull, {0, 0, 8 + half.z + gap}) == (gap < 0));
      CHECK(box.inside_solid(hull, {-8 - half.x - gap, 0, 0}) == (gap < 0));
    }
  }
}

TEST_CASE("shapes: a bevelled hull is solid exactly where the player's box touches it") {
  const Scene scene = scene_of_shapes(
      "hull = [{ points = [[50,0,0], [-50,0,0], [0,50,0], [0,-50,0], [0,0,50], [0,0,-50]] }]");
  int wrong = 0;
  for (int i = 0; i < 30 * 30 * 30; ++i) {
    const std::array steps{i % 30, i / 30 % 30, i / 900};
    const Vec3 p{3.1 * steps[0], -3.1 * steps[1], 3.1 * steps[2]};
    double nearest = 0;
    for (int axis = 0; axis < 3; ++axis)
      nearest += std::max(0.0, std::abs(p[axis]) - half_size(Hull::standing)[axis]);
    if (std::abs(nearest - 50) > 0.01 && scene.inside_solid(Hull::standing, p) != (nearest < 50)) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("shapes: passing over the far ones changes no trace") {
  Random random(1);
  const auto point = [&](double reach) {
    return r(
        Vec3{random.uniform(-reach, reach), random.uniform(-reach, reach), random.uniform(-reach, reach)});
  };
  World world = parse_map(test::BspBuilder(kRulesVolume).bytes(), "test.bsp", Build::steam_windows);
  add_shape(world, plane_shape({0, 0, 1}, {0, 0, -280}));
  add_shape(world, plane_shape({1, 2, 0}, {-250, -250, 0}));
  for (int i = 0; i < 20; ++i) {
    const Vec3 corner = point(300);
    add_shape(world, box_shape({corner, corner + Vec3{30, 50, 10}}));
    const Vec3 centre = point(300);
    const std::array points{centre + point(60), centre + point(60), centre + point(60), centre + point(60)};
    if (const auto shape = hull_shape(points)) add_shape(world, *shape);
  }
  REQUIRE(world.scene.solid_extents.size() == world.scene.solids.size());
  Scene plain = world.scene;
  plain.solid_extents.clear();
  const auto findings = [](const Scene& scene, Hull hull, const Vec3f& from, const Vec3f& to) {
    const Trace way = trace(scene, hull, from, to);
    return std::tuple(way.fraction, way.end, way.normal, way.entity, way.started_solid, way.all_solid,
                      scene.inside_solid(hull, from));
  };
  int hits = 0;
  int wrong = 0;
  for (int i = 0; i < 30'000; ++i) {
    const auto hull = static_cast<Hull>(i % kHullCount);
    const Vec3f from = point(330);
    const Vec3f to = r(from + point(i % 2 == 0 ? 5 : 200));
    const auto expected = findings(plain, hull, from, to);
    if (std::get<0>(expected) > 0 && std::get<0>(expected) < 1) ++hits;
    if (findings(world.scene, hull, from, to) != expected) ++wrong;
  }
  CHECK(hits > 1000);
  CHECK(wrong == 0);
}

TEST_CASE("shapes: every kind has its effect") {
  const auto with = [](const std::string& keys) {
    return scene_of_shapes("box = [{ min = [-64, -64, -512], max = [64, 64, 0], " + keys + " }]");
  };
  const auto inside = [&](const std::string& keys, int frames) {
    return after_frames(with(keys), starting_player({0, 0, -200}), frames);
  };
  CHECK(inside(R"(kind = "solid")", 1).stuck);
  CHECK(inside(R"(kind = "water", liquid = "slime")", 1).water_kind == kSlime);
  CHECK(inside(R"(kind = "push", velocity = [100, 0, 0])", 11).position.x == Approx(10));
  CHECK(inside(R"(kind = "push", velocity = [100, 0, 0], once = true)", 11).velocity.x == 100);
  CHECK(inside(R"(kind = "friction", scale = 0.25)", 1).friction_scale == 0.25);
  CHECK(inside(R"(kind = "gravity", scale = 0.5)", 11).velocity.z == Approx(-8 - 40));
  CHECK(inside(R"(kind = "teleport", destination = [500, 0, 0])", 1).position == Vec3f{500, 0, 37});
  CHECK(after_frames(with(R"(kind = "conveyor", velocity = [0, 100, 0])"), starting_player(kOnRulesFloor), 11)
            .position.y == Approx(10));
  CHECK(after_frames(with(R"(kind = "ladder")"), starting_player({-75, 0, -256}), 1,
                     {.msec = 10, .buttons = kForward})
            .climbing);
  Player hurt = starting_player({0, 0, -200});
  CHECK(step(with(R"(kind = "hurt")"), {}, hurt, {.msec = 10}).has(kHurt));
}

}  // namespace
}  // namespace strafeopt::goldsrc
