// What no recorded trace shows of the moving world: bad maps, goals, the knife, and the search's shortcuts.

#include <catch2/catch.hpp>

#include "core/files.hpp"
#include "core/random.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"
#include "support/works_map.hpp"

namespace strafeopt::goldsrc {
namespace {

Scenario example_course(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return load_scenario(test::project_path("scenarios/courses/" + name + ".toml"), overrides);
}

// Stands in a trigger that fires `first`, for two seconds.
std::string outcome_of_firing(const std::function<void(test::BspBuilder&)>& furnish) {
  test::BspBuilder map({{-512, -512, -16}, {512, 512, 0}});
  map.brush({{-32, -32, 0}, {32, 32, 64}}, R"("classname" "trigger_multiple" "target" "first")");
  furnish(map);
  return test::refusal_of([&] {
    const World world = parse_moving_map(map.bytes(), "test.bsp", Build::steam_windows, 1);
    SimState state{starting_player({0, 0, 36.03125}, {}), world.level->start};
    for (int frame = 0; frame < 200; ++frame) step(world, {}, state, {.msec = 10});
    CHECK(state.player.position == Vec3f{0, 0, 36.03125});
  });
}

TEST_CASE("entities: a loop of targets is refused by name") {
  CHECK_THAT(outcome_of_firing([](test::BspBuilder& map) {
               map.entity(R"("classname" "trigger_relay" "targetname" "first" "target" "second")");
               map.entity(R"("classname" "trigger_relay" "targetname" "second" "target" "first")");
             }),
             Catch::Contains("test.bsp"));
}

TEST_CASE("entities: a loop with a delay, a train with no path and a door with no speed all run") {
  CHECK(outcome_of_firing([](test::BspBuilder& map) {
          map.entity(R"("classname" "trigger_relay" "targetname" "first" "target" "first" "delay" "0.5")");
          map.brush({{100, 0, 0}, {132, 32, 8}},
                    R"("classname" "func_train" "targetname" "first" "target" "nowhere")");
          map.brush({{200, 0, 0}, {232, 32, 64}},
                    R"("classname" "func_door" "targetname" "first" "speed" "0")");
        }) == "accepted");
}

TEST_CASE("entities: a goal that names nothing lists the nearest names") {
  CHECK_THAT(test::refusal_of([] { example_course("hops", {"goal={press='counter_of'}"}); }),
             Catch::Contains("counter_off"));
}

TEST_CASE("entities: the works map is what its source says") {
  CHECK(read_bytes(test::project_path("scenarios/maps/works.bsp")) == test::works_map().bytes());
}

// The frame on which the example's wall breaks, with these buttons held from this far away.
int frame_of_breaking(std::uint16_t buttons, float distance, const std::vector<std::string>& overrides = {}) {
  const Scenario scenario = example_course("knife", overrides);
  SimState state = scenario.start_state();
  state.player.position.x = 256 - distance;
  const Level& level = *scenario.world->level;
  const auto wall = std::find_if(level.blueprints.begin(), level.blueprints.end(),
                                 [](const Blueprint& keys) { return keys.kind == EntityKind::breakable; }) -
                    level.blueprints.begin();
  for (int frame = 0; frame < 300; ++frame) {
    step(*scenario.world, scenario.settings, state, {.msec = 10, .buttons = buttons});
    if (!health_left(level, state.world, static_cast<int>(wall))) return frame;
  }
  return -1;
}

TEST_CASE("entities: the knife breaks 80 health with six slashes or two stabs, within its reach") {
  CHECK(frame_of_breaking(kSlash.button, 40) == 201);
  CHECK(frame_of_breaking(kStab.button, 20) == 111);
  // A near miss reaches 16 units further.
  CHECK(frame_of_breaking(kStab.button, 47) == 111);
  CHECK(frame_of_breaking(kStab.button, 49) == -1);
  CHECK(frame_of_breaking(kSlash.button, 65) == -1);
  CHECK(frame_of_breaking(kSlash.button, 40, {"game.weapon_speed=221"}) == -1);
}

// Exploration skips bystanders and cuts the scene.
void check_random_maneuvers(const Scenario& scenario, int count) {
  const CourseModel model(scenario);
  Random random(3);
  CourseModel::State state = model.start();
  SimState exact = scenario.start_state();
  int frames = 0;
  for (int index = 0; index < count; ++index) {
    std::vector<search::Aim> aims;
    model.aims(state, random, aims);
    CourseModel::State next = state;
    SimState followed = exact;
    std::vector<Command> commands;
    const Outcome outcome = model.roll_out(
        next, model.propose(state, aims[random.below(static_cast<int>(aims.size()))], random), &commands);
    for (const Command& command : commands) step(*scenario.world, scenario.settings, followed, command);
    CAPTURE(index);
    REQUIRE(next.player == followed.player);
    frames += outcome.frames;
    const bool goes_on = outcome.status == Status::running;
    state = goes_on ? next : model.start();
    exact = goes_on ? followed : scenario.start_state();
  }
  CHECK(frames > 10 * count);
}

TEST_CASE("maneuvers equal the scalar simulator among things that move") {
  for (const char* name : {"hops", "lift", "train", "knife"}) {
    for (const std::string rules : {"cs", "half-life"}) {
      CAPTURE(name, rules);
      check_random_maneuvers(example_course(name, {"game.rules=" + rules}), 150);
    }
  }
}

TEST_CASE("maneuvers equal the scalar simulator on the reference maps", "[slow]") {
  for (const char* name : {"reference/valve", "reference/courses"}) {
    const auto folder = test::shared_path(name);
    if (!folder) return;
    for (const auto& file : test::files_in(*folder, ".toml")) {
      CAPTURE(file);
      Scenario scenario = load_scenario(file);
      scenario.goal = {.reach = Box{{0, 0, 9000}, {1, 1, 9001}}};
      check_random_maneuvers(scenario, 200);
    }
  }
}

}  // namespace
}  // namespace strafeopt::goldsrc
