#include "goldsrc/theory/bounds/bound.hpp"

#include <catch2/catch.hpp>

#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/world/shapes.hpp"
#include "goldsrc/theory/bounds/detour.hpp"
#include "goldsrc/theory/policies/policy.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

Vec3 random_offset(Random& random, double size) {
  return {random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
}

// Each bit of `parts` adds one kind of terrain around the origin.
World random_terrain(Random& random, unsigned parts) {
  World world;
  const auto add_box = [&](Material::Kind kind) {
    const Vec3 centre = random_offset(random, 150);
    add_shape(world, box_shape(Box{centre, centre}.grown({60, 60, 50})), {kind});
  };
  if ((parts & 1U) != 0) add_shape(world, plane_shape({0, 0, 1}, {0, 0, -36.5}));
  if ((parts & 2U) != 0) add_shape(world, plane_shape({0.3, 1, random.uniform(0, 0.9)}, {0, -60, 0}));
  if ((parts & 4U) != 0) add_box(Material::Kind::solid);
  if ((parts & 8U) != 0) add_shape(world, plane_shape(random_offset(random, 1), random_offset(random, 200)));
  if ((parts & 48U) == 16) add_box(Material::Kind::water);
  if ((parts & 48U) == 32) add_box(Material::Kind::ladder);
  return world;
}

Scenario random_bound_scenario(Random& random) {
  Scenario scenario{.frame_ms = random.chance(0.5) ? 10 : 1 + random.below(70),
                    .zero_ms = random.chance(0.15)};
  Settings& settings = scenario.settings;
  settings.build = kBuilds[random.below(3)];
  settings.bhop_cap = random.chance(0.5);
  for (double* value : {&settings.gravity, &settings.accelerate, &settings.air_accelerate}) {
    if (random.chance(0.4)) *value = r(*value * random.uniform(-1, 4));
  }
  for (double* value :
       {&settings.max_speed, &settings.friction, &settings.edge_friction, &settings.stop_speed,
        &settings.step_size, &settings.bounce, &settings.max_velocity}) {
    if (random.chance(0.3)) *value = r(*value * random.uniform(0, 2));
  }
  scenario.start = starting_player({}, random.chance(0.3) ? Vec3{} : random_offset(random, 500));
  do {
    scenario.world =
        std::make_shared<World>(random_terrain(random, random.below(random.chance(0.5) ? 4 : 64)));
  } while (scenario.scene().inside_solid(Hull::standing, {}));
  return scenario;
}

// The best of some random commands for the objective: a rival that comes close to the bound.
Frame eager_frame(const Scenario& scenario, const Player& player, Random& random) {
  const Objective& objective = scenario.goal.objective.value();
  const auto cost = [&](const Frame& frame) {
    return objective.cost(objective.value(frame.player, scenario.settings));
  };
  PolicyView cockpit(scenario, player);
  const Vec3 ahead = cockpit.heading();
  const double cosine = frame::max_accel_cosine(cockpit.push(), length(cockpit.velocity_before_push()));
  Frame best = cockpit.attempt(cockpit.forward(yaw_between(ahead, to_the_left(ahead), cosine)));
  for (int i = 0; i < 8; ++i) {
    Command command = cockpit.forward(random.chance(0.5) ? best.command.yaw : random.below(kAngleSteps));
    command.buttons = static_cast<std::uint16_t>(random.bits() & (kJump | kDuck | kForward | kMoveLeft));
    command.pitch = random.below(30000) - 15000;
    if (random.chance(0.3)) command.side = static_cast<std::int16_t>(random.below(800) - 400);
    if (scenario.zero_ms && random.chance(0.3)) command.msec = 0;
    const Frame frame = cockpit.attempt(command);
    if (cost(frame) < cost(best) || random.chance(0.01)) best = frame;
  }
  return best;
}

TEST_CASE("bound: eager runs in random worlds never beat it") {
  Random random(8);
  int bounded = 0;
  int close = 0;
  for (int round = 0; round < 1500; ++round) {
    Scenario scenario = random_bound_scenario(random);
    const Objective objective{static_cast<Objective::Kind>(random.below(5)), unit(random_offset(random, 1)),
                              random.chance(0.25), 1 + random.below(random.chance(0.5) ? 5 : 80)};
    scenario.goal.objective = objective;
    Player player = scenario.start;
    for (int frame = 0; frame < objective.frames; ++frame)
      player = eager_frame(scenario, player, random).player;
    CAPTURE(round, objective.kind, objective.frames);
    const double value = objective.value(player, scenario.settings);
    if (const auto bound = proved_bound(scenario)) {
      CHECK(objective.cost(*bound) <= objective.cost(value));
      ++bounded;
      close += std::abs(*bound - value) < 1e-3 * std::abs(value) ? 1 : 0;
    }
    // The run has also reached the point at which it ended.
    scenario.goal = {.reach = Box{player.position, player.position}};
    CHECK(proved_bound(scenario).value() <= objective.frames);
  }
  CHECK(bounded > 1200);
  CHECK(close > 100);
}

TEST_CASE("bound: no best known route beats it") {
  const auto list = test::shared_path("reference/routes/best-known.txt");
  if (!list) return;
  const std::string text = read_text(*list);
  int bounded = 0;
  for (const std::string_view line : words(text)) {
    const auto cells = split(line, ',');
    const auto best = parse_number(cells.at(2));
    if (!best) continue;
    CAPTURE(line);
    const auto bound = proved_bound(load_scenario(list->parent_path() / (std::string(cells[0]) + ".toml")));
    if (!bound) continue;
    CHECK((cells[1] == "reach" ? *bound <= *best : *bound >= *best));
    ++bounded;
  }
  CHECK(bounded >= 8);
}

TEST_CASE("bound: it is tight on flat ground, and counts the way through waypoints") {
  const auto flat = test::project_path("scenarios/routes/flat.toml");
  const double bound = proved_bound(load_scenario(flat)).value();
  CHECK((bound <= 346.59 && bound > 346.59 * 0.997));
  CHECK(proved_bound(load_scenario(flat, {"game.zero_ms=true"})).value() > bound - 1);
  CHECK(
      proved_bound(load_scenario(flat, {"goal.waypoints=[{min=[-500, -9, 0], max=[-400, 9, 99]}]"})).value() >
      bound + 80);
}

TEST_CASE("bound: the way round a bend is just short of the true one") {
  const Scenario bend = load_scenario(test::project_path("scenarios/routes/bend.toml"));
  const Box goal = bend.goal.reach.value();
  // The corridor's inner corner, moved out by the player's half width.
  const Vec3 corner{1856 + 16, 192 - 16, bend.start.position.z};
  REQUIRE(bend.scene().inside_solid(Hull::standing, corner + Vec3{-1, 1, 0}));
  REQUIRE_FALSE(bend.scene().inside_solid(Hull::standing, corner + Vec3{1, 1, 0}));
  REQUIRE_FALSE(bend.scene().inside_solid(Hull::standing, corner + Vec3{-1, -1, 0}));
  const double truth = length(corner - bend.start.position) + goal.distance(corner);
  const double way = shortest_detour(*bend.world, bend.start.position, goal);
  CHECK(way <= truth);
  CHECK(way > 0.99 * truth);
}

TEST_CASE("bound: there is none where its assumptions fail") {
  using Kind = Material::Kind;
  Scenario scenario = load_scenario(test::project_path("scenarios/free-air.toml"));
  for (const Kind kind : {Kind::push, Kind::conveyor, Kind::teleport, Kind::gravity, Kind::friction}) {
    for (const double x : {300.0, 30000.0}) {
      World world;
      add_shape(world, box_shape({{x, -50, -500}, {x + 50, 50, 0}}), {kind, {900, 0, 0}, 0.5});
      scenario.world = std::make_shared<World>(world);
      CHECK(proved_bound(scenario).has_value() == (x > 2000));
    }
  }
  scenario.settings.long_jump = true;
  CHECK_FALSE(proved_bound(scenario));
}

}  // namespace
}  // namespace strafeopt::goldsrc
