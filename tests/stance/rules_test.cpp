// The numbers in the names are the sections of docs/stance.md.

#include <catch2/catch.hpp>
#include <numbers>

#include "formats/stance.hpp"
#include "stance/simulator.hpp"

namespace strafeopt::stance {
namespace {

constexpr Input kJogOn{0, Move::forward};
constexpr Input kSprintOn{0, Move::forward, Stance::sprint};

// A player in the middle of a wide plain, with ticks of 50 ms.
struct Trial {
  explicit Trial(const std::string& keys = "")
      : scenario(read_scenario(Value::parse_scenario(
            "world.size = [1000, 1000]\nstart.position = [500, 500]\n" + keys, "test.toml"))),
        player(scenario.start) {}

  const Player& hold(const Input& input, int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) step(scenario, player, input);
    return player;
  }
  const Player& press(Action action) { return hold({.action = action}); }
  // Measured by the distance that the last tick covers.
  double speed(const Input& input, int ticks = 80) {
    const Vec3 before = hold(input, ticks - 1).position;
    return horizontal_length(hold(input).position - before) / scenario.rules.tick();
  }

  Scenario scenario;
  Player player;
};

std::string incline(double degrees) {
  const std::string row = "[0, " + std::to_string(1000 * std::tan(degrees * std::numbers::pi / 180)) + "]";
  return "world.heights = [" + row + ", " + row + "]\n";
}

std::string flood(const std::string& level) {
  return "world.water = [{ min = [0, 0], max = [1000, 1000], level = " + level + " }]\n";
}

TEST_CASE("stance 1: combat halves speed, doubles regeneration and leaves the sprint alone") {
  Trial calm("start.stamina = 0");
  Trial armed("start.stamina = 0\nstart.state = 'in_combat'");
  CHECK(calm.speed(kJogOn, 20) == Approx(2 * armed.speed(kJogOn, 20)));
  CHECK(calm.player.stamina == Approx(10));
  CHECK(armed.player.stamina == Approx(20));
  CHECK(armed.speed({0, Move::forward, Stance::walk}) == Approx(1.2));
  CHECK(calm.speed(kSprintOn) == Approx(armed.speed(kSprintOn)));
}

TEST_CASE("stance 1: a mount has its own handling, waits where it is left and keeps out of water") {
  CHECK_FALSE(Trial("world.mount = [510, 500]").press(Action::mount).mounted);
  Trial rider("world.mount = [501, 500]\nworld.water = [{ min = [530, 0], max = [600, 1000], level = 1 }]");
  CHECK(rider.press(Action::mount).mode() == Mode::mounted);
  CHECK(rider.speed(kJogOn, 19) == 0);
  CHECK(rider.speed(kJogOn, 20) == Approx(4));
  CHECK(rider.hold(kJogOn, 200).position.x < 530);
  CHECK(rider.press(Action::dismount).mount_position == rider.player.position);
  CHECK(rider.hold({}).mode() == Mode::out_of_combat);
  CHECK(Trial("start.state = 'mounted'").hold({90}).facing == Approx(6));
}

TEST_CASE("stance 2: a sprint ramps up in 2 s, costs 5 and stops regeneration") {
  Trial trial;
  CHECK(trial.speed(kSprintOn, 20) == Approx(5.25));
  CHECK(trial.speed(kSprintOn, 19) < 6.49);
  CHECK(trial.speed(kSprintOn, 1) == Approx(6.5));
  CHECK(trial.player.stamina == 95);
  CHECK_FALSE(Trial("start.stamina = 4").hold(kSprintOn).sprinting);
  CHECK(Trial("game.sprint_drain = 10").hold(kSprintOn, 20).stamina == Approx(85));
}

TEST_CASE("stance 2: damage over 5 cancels a sprint") {
  CHECK(Trial("event = [{ kind = 'damage', time = 1, amount = 5 }]").hold(kSprintOn, 21).sprinting);
  CHECK_FALSE(Trial("event = [{ kind = 'damage', time = 1, amount = 5.1 }]").hold(kSprintOn, 21).sprinting);
}

TEST_CASE("stance 2: backpedalling is a quarter slower everywhere") {
  CHECK(Trial().speed({0, Move::back}) == Approx(3));
  CHECK(Trial(incline(20)).speed({180, Move::back}) == Approx(2.4));
  CHECK(Trial(flood("5")).speed({0, Move::back}) == Approx(0.9));
}

TEST_CASE("stance 2: after three quick jumps, speed decays by 10, 15 and 20 percent") {
  const Input jump{0, Move::forward, Stance::jog, Action::jump};
  Trial trial;
  trial.hold(kJogOn, 20);
  for (const double share : {1.0, 1.0, 1.0, 0.9, 0.85, 0.8, 0.8}) {
    CHECK(trial.speed(jump, 1) == Approx(4 * share).margin(0.01));
    trial.hold(kJogOn, 38);
  }
  trial.hold(kJogOn);
  CHECK(trial.speed(jump, 1) == Approx(4).margin(0.01));
}

TEST_CASE("stance 2: a clamber costs 5") {
  const std::string ledge =
      "world.ledge = [{ min = [500.5, 0], max = [600, 1000], top = 2 }]\ngame.stamina_regen = 0\n";
  Trial trial(ledge);
  CHECK(trial.hold(kJogOn, 20).position.z == 0);
  CHECK(trial.press(Action::clamber).stamina == 95);
  CHECK(trial.hold({}, 19).position.z == 2);
  CHECK(Trial(ledge + "start.stamina = 4").press(Action::clamber).clamber_ms == 0);
  CHECK(Trial(ledge + "game.clamber_height = 1.9").press(Action::clamber).clamber_ms == 0);
}

TEST_CASE("stance 2: inertia allows no instant change of direction") {
  Trial trial;
  trial.hold(kJogOn, 20);
  CHECK(trial.hold({0, Move::back}).velocity.x == Approx(3.5));
  CHECK(trial.hold({90}).facing == Approx(18));
}

TEST_CASE("stance 3: uphill speed falls to 55 percent at 45 degrees, and over 49 cannot be climbed") {
  CHECK(Trial(incline(10)).speed(kJogOn) == Approx(3.6));
  CHECK(Trial(incline(45)).speed(kJogOn) == Approx(2.2));
  CHECK(Trial(incline(49)).speed(kJogOn) == Approx(2.2));
  CHECK(Trial(incline(49.5)).hold({60, Move::forward}, 80).position.x == 500);
}

TEST_CASE("stance 3: downhill speed rises to 12, and steering narrows with speed") {
  CHECK(Trial(incline(-40)).speed(kJogOn) == Approx(8.3));
  CHECK(Trial(incline(-50)).speed(kJogOn) == Approx(12));
  CHECK(Trial("start.velocity = [8, 0, 0]").hold({90}).facing == Approx(9));
}

TEST_CASE("stance 3 and 7: a slope over 50 degrees is a slide without control until 30") {
  // From x = 500: 56, 39 and 22 degrees down, 100 m each.
  const std::string row = "[0, 0, 0, 0, 0, 0, -150, -230, -270, -270, -270]";
  Trial trial("world.heights = [" + row + ", " + row + "]\nstart.height = 1");
  CHECK(trial.hold({90, Move::back}, 240).mode() == Mode::falling);
  CHECK(trial.player.position.x > 600);
  CHECK(trial.player.position.y == 500);
  CHECK(trial.player.velocity.x == Approx(12));
  for (int tick = 0; tick < 400 && trial.player.sliding; ++tick) trial.hold({});
  CHECK(trial.player.position.x == Approx(700.3).margin(0.31));
}

TEST_CASE("stance 3: swimming ignores slopes") {
  Trial trial(incline(-40) + flood("0"));
  CHECK(trial.speed(kSprintOn) == Approx(1.2));
  CHECK(trial.player.mode() == Mode::swimming);
}

TEST_CASE("stance 4: every cell of the speed table") {
  struct Row {
    std::string state;
    Stance posture;
    std::array<double, 3> speeds;
  };
  const std::vector<Row> table{
      {"out_of_combat", Stance::walk, {2.4, 1.9, 2.7}},   {"out_of_combat", Stance::jog, {4.0, 3.2, 4.6}},
      {"out_of_combat", Stance::sprint, {6.5, 5.0, 8.0}}, {"in_combat", Stance::sprint, {6.5, 5.0, 8.0}},
      {"in_combat", Stance::jog, {2.0, 1.6, 2.3}},        {"out_of_combat", Stance::crouch, {1.6, 1.3, 1.8}},
      {"out_of_combat", Stance::crawl, {0.8, 0.6, 0.9}},  {"mounted", Stance::jog, {12.0, 9.0, 12.0}}};
  const std::array slopes{0, 20, -30};
  for (const Row& row : table) {
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      Trial trial(incline(slopes[i]) + "start.state = '" + row.state + "'");
      CHECK(trial.speed({0, Move::forward, row.posture}) == Approx(row.speeds[i]));
    }
  }
  CHECK(Trial(flood("0.5")).speed({0, Move::forward, Stance::crouch}) == Approx(1.2));
  CHECK(Trial(flood("0.5")).speed({0, Move::forward, Stance::crawl}) == Approx(0.7));
  CHECK(Trial(flood("5")).speed(kJogOn) == Approx(1.2));
}

TEST_CASE("stance 4: no speed is below the floor") {
  CHECK(Trial(incline(45)).speed({180, Move::back, Stance::crawl}) == Approx(0.5));
}

TEST_CASE("stance 5: weapons need the combat stance, and each change takes half a second") {
  Trial trial;
  CHECK(trial.press(Action::attack).attacks == 0);
  trial.press(Action::draw);
  CHECK(trial.hold({.action = Action::attack}, 8).mode() == Mode::out_of_combat);
  CHECK(trial.hold({}).mode() == Mode::in_combat);
  CHECK(trial.press(Action::attack).attacks == 1);
  trial.press(Action::swap);
  CHECK_FALSE(trial.hold({.action = Action::attack}, 8).second_weapon);
  CHECK(trial.hold({}).second_weapon);
  CHECK(trial.player.attacks == 1);
  CHECK(trial.hold({.action = Action::sheathe}, 9).armed);
  CHECK_FALSE(trial.hold({}).armed);
}

TEST_CASE("stance 5: a quick turn costs 20, locks the view and disorients") {
  Trial trial("game.stamina_regen = 0");
  CHECK(trial.press(Action::quick_turn).stamina == 80);
  CHECK(std::abs(trial.hold({10}, 5).facing) == Approx(180));
  CHECK(trial.hold({90}).facing == Approx(171));
  trial.hold({90}, 19);
  CHECK(trial.hold({0}).facing == Approx(72));
  CHECK(Trial("start.stamina = 19").press(Action::quick_turn).facing == 0);
}

TEST_CASE("stance 6: noise depends on posture and surroundings") {
  const auto noise = [](Stance posture, const std::string& keys = "") {
    return Trial(keys).hold({0, Move::forward, posture}).noise;
  };
  CHECK(noise(Stance::walk) == 10);
  CHECK(noise(Stance::sprint) == 10);
  CHECK(noise(Stance::crouch) == 5);
  CHECK(noise(Stance::crawl) == 0);
  CHECK(noise(Stance::jog, flood("0.5")) == 15);
  CHECK(noise(Stance::jog, "world.surface = [{ min = [0, 0], max = [999, 999], noise = 3 }]") == 30);
  CHECK(Trial("world.listeners = [[500, 507]]").hold(kJogOn).heard);
  CHECK_FALSE(Trial("world.listeners = [[500, 507]]").hold({0, Move::forward, Stance::crouch}).heard);
}

TEST_CASE("stance 7: a fall follows quadratic drag to 55 m/s") {
  Trial trial("start.height = 5000");
  CHECK(-trial.hold({}, 100).velocity.z == Approx(55 * std::tanh(9.81 * 5 / 55)).epsilon(0.005));
  CHECK(-trial.hold({}, 1000).velocity.z == Approx(55));
}

TEST_CASE("stance 7: nobody sticks to a wall") {
  Trial trial(
      "start.height = 20\nstart.velocity = [5, 0, 0]\nworld.ledge = [{ min = [501, 0], max = [600, 1000], "
      "top = 50 }]");
  CHECK(trial.hold(kJogOn, 50).position.z == 0);
  CHECK(trial.player.position.x < 501);
}

TEST_CASE("stance 8: dashes and ziplines carry the player") {
  CHECK(Trial("event = [{ kind = 'dash', time = 0, duration = 1, speed = 20 }]").hold({}, 20).position.x ==
        Approx(520));
  Trial zipline(
      "start.height = 30\nevent = [{ kind = 'zipline', time = 0, duration = 2, velocity = [15, 0, -5] }]");
  CHECK(length(zipline.hold({}, 40).position - Vec3{530, 500, 20}) < 1e-9);
}

}  // namespace
}  // namespace strafeopt::stance
