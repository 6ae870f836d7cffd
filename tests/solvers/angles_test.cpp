#include "frame/angles.hpp"

#include <catch2/catch.hpp>
#include <numbers>

#include "core/random.hpp"
#include "frame/sliding.hpp"
#include "goldsrc/game/world/shapes.hpp"
#include "goldsrc/theory/policies/angle.hpp"
#include "goldsrc/theory/policies/policy.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kOneDegree = std::numbers::pi / 180;

AngleQuestion random_question(Random& random, int round) {
  AngleQuestion question{.frame_ms = 1 + random.below(20), .ground = round % 2 == 1};
  Settings& settings = question.settings;
  settings.build = kBuilds[random.below(3)];
  settings.max_speed = question.wish_speed = round % 5 == 4 ? 5 + random.below(25) : 100 + random.below(400);
  const double strength = round % 7 == 6 ? 0 : round % 3 == 2 ? -20 : random.chance(0.5) ? 15 : 150;
  settings.accelerate = settings.air_accelerate = r(strength * random.uniform(0.2, 1));
  settings.friction = r(random.uniform(0, 8));
  question.speed = round % 11 == 0 ? 0 : r(random.uniform(3, random.chance(0.3) ? 40 : 1200));
  return question;
}

// The question's state, moving along +x; the solid behind `face`, if any, is touching the player.
Scenario staged(const AngleQuestion& question, const std::optional<Vec3>& face = std::nullopt) {
  World world;
  const Vec3 centre{0, 0, 0};
  const auto touch = [&](const Vec3& n, double gap) {
    add_shape(world, plane_shape(n, centre - n * (16 * std::abs(n.y) + 36 * n.z + gap)));
  };
  if (question.ground) touch({0, 0, 1}, 0.03125);
  if (face) touch(*face, 1e-5);
  return {.settings = question.settings,
          .frame_ms = question.frame_ms,
          .world = std::make_shared<World>(world),
          .start = starting_player(centre, {question.speed, 0, 0})};
}

std::vector<Vec3> velocity_for_every_yaw(const Scenario& scenario) {
  PolicyView cockpit(scenario, scenario.start);
  std::vector<Vec3> velocities(kAngleSteps);
  for (int yaw = 0; yaw < kAngleSteps; ++yaw)
    velocities[yaw] = cockpit.attempt(cockpit.forward(yaw)).player.velocity;
  return velocities;
}

AngleAnswer answer_for(AngleQuestion question, AngleKind kind) {
  question.kind = kind;
  return answer_angle(question).value();
}

// On the ground the game rounds a speed below 1 to a stop.
double as_walked(const AngleQuestion& question, double speed) {
  return question.ground && speed < 1 ? 0 : speed;
}

void check_const_speed(AngleQuestion question, const std::vector<double>& speeds) {
  question.kind = AngleKind::const_speed;
  const auto [least, most] = std::minmax_element(speeds.begin(), speeds.end());
  const auto answer = answer_angle(question);
  if (!answer) {
    CHECK((*least > question.speed - 1e-3 || *most < question.speed + 1e-3));
    return;
  }
  CHECK(answer->ideal.next_speed == Approx(question.speed).margin(1e-6));
  CHECK(speeds[answer->yaw] == Approx(answer->sent.next_speed).margin(1e-3));
  CHECK(speeds[answer->yaw] == Approx(question.speed).margin(0.06));
}

TEST_CASE("angles: the closed forms match the best of all 65,536 yaws", "[slow]") {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    const AngleQuestion question = random_question(random, round);
    CAPTURE(round, question.speed, question.wish_speed, question.settings.accelerate, question.frame_ms);
    std::vector<double> speeds;
    std::vector<double> turns;
    for (const Vec3& v : velocity_for_every_yaw(staged(question))) {
      speeds.push_back(horizontal_length(v));
      turns.push_back(std::abs(std::atan2(v.y, v.x)) / kOneDegree);
    }
    const auto [least, most] = std::minmax_element(speeds.begin(), speeds.end());
    for (const auto& [kind, best] :
         {std::pair{AngleKind::max_accel, *most}, {AngleKind::max_decel, *least}}) {
      const AngleAnswer answer = answer_for(question, kind);
      CHECK(as_walked(question, answer.ideal.next_speed) == Approx(best).margin(0.02).epsilon(0));
      CHECK(speeds[answer.yaw] == Approx(best).margin(1e-3).epsilon(0));
    }
    check_const_speed(question, speeds);
    const AngleAnswer turn = answer_for(question, AngleKind::max_turn);
    if (question.speed == 0 || as_walked(question, turn.ideal.next_speed) == 0 || turn.ideal.turn == 0)
      continue;
    const double widest = *std::max_element(turns.begin(), turns.end());
    CHECK(turn.ideal.turn == Approx(widest).margin(0.02));
    CHECK(turns[turn.yaw] == Approx(widest).margin(1e-3));
  }
}

TEST_CASE("angles: wallstrafing matches the best of all yaws into a wall, in both regimes") {
  Random random(3);
  int whole = 0;
  for (int round = 0; round < 16; ++round) {
    AngleQuestion question = random_question(random, round);
    question.speed += 20;
    CAPTURE(round);
    const auto velocities = velocity_for_every_yaw(staged(question, Vec3{0, -1, 0}));
    double most = 0;
    for (const Vec3& v : velocities) most = std::max(most, std::abs(v.x));
    const AngleAnswer answer = answer_for(question, AngleKind::wallstrafe);
    CHECK(answer.ideal.next_speed == Approx(most).margin(0.02).epsilon(0));
    CHECK(std::abs(velocities[answer.yaw].x) == Approx(most).margin(1e-3).epsilon(0));
    whole += answer.ideal.whole_push ? 1 : 0;
  }
  CHECK((whole > 2 && whole < 14));
}

TEST_CASE("angles: the balance roots are where the simulator's vertical speed changes sign") {
  Random random(4);
  int roots = 0;
  for (int round = 0; round < 16; ++round) {
    AngleQuestion question = random_question(random, 2 * round);
    question.kind = AngleKind::balance;
    question.slope = random.uniform(10, 44);
    CAPTURE(round);
    Scenario scenario = staged(
        question, Vec3{0, -std::cos(question.slope * kOneDegree), std::sin(question.slope * kOneDegree)});
    // As after any frame in balance.
    const double half_fall = question.settings.gravity * question.frame_ms / 2000;
    scenario.start.velocity.z = r(-half_fall);
    const auto velocities = velocity_for_every_yaw(scenario);
    const auto answer = answer_angle(question);
    if (!answer) {
      CHECK(std::none_of(velocities.begin(), velocities.end(),
                         [&](const Vec3& v) { return v.z > 0.01 - half_fall; }));
      continue;
    }
    for (const frame::BalanceRoot& root : answer->roots) {
      const double side = question.settings.air_accelerate < 0 ? -1 : 1;
      const Vec3 v = velocities[static_cast<std::uint16_t>(
          std::lround(side * root.theta / kOneDegree / kDegreesPerStep))];
      CHECK(v.z == Approx(-half_fall).margin(0.04));
      CHECK(std::abs(v.x) == Approx(root.next_speed).margin(0.04));
      ++roots;
    }
  }
  CHECK(roots >= 10);
}

TEST_CASE("angles: Brent, the companion matrix and the fast form agree on balance to 1e-9") {
  Random random(5);
  std::array<int, 3> by_count{};
  for (int round = 0; round < 3000; ++round) {
    const double limit = random.chance(0.8) ? 30 : random.uniform(1, 30);
    const frame::Push push{limit, random.uniform(-20, random.chance(0.5) ? 40 : 400)};
    const double speed = round % 50 == 0 ? 0 : random.uniform(0, random.chance(0.3) ? 60 : 3000);
    const double need = random.uniform(0.01, random.chance(0.3) ? 2 : 60);
    const auto brent = frame::balance_roots(push, speed, need, frame::Method::brent);
    const auto companion = frame::balance_roots(push, speed, need, frame::Method::companion);
    const auto fast = frame::balance_cosine(push, speed, need);
    CAPTURE(push.limit, push.size, speed, need);
    REQUIRE(brent.size() == companion.size());
    REQUIRE(fast.has_value() == (push.size > 0 && !brent.empty()));
    ++by_count.at(brent.size());
    if (fast) CHECK(std::abs(*fast - std::cos(brent[0].theta)) < 1e-9);
    for (std::size_t i = 0; i < brent.size(); ++i) {
      CHECK(std::abs(brent[i].theta - companion[i].theta) / kOneDegree < 1e-9);
      CHECK(brent[i].whole_push == companion[i].whole_push);
    }
  }
  CHECK(*std::min_element(by_count.begin(), by_count.end()) > 10);
}

TEST_CASE("angles: each remedy for a lost ramp is the least that holds it") {
  for (const auto& [speed, accelerate] : {std::pair{500.0, 10.0}, {5.0, 100.0}}) {
    AngleQuestion lost{.kind = AngleKind::balance, .speed = speed, .slope = 10};
    lost.settings.air_accelerate = accelerate;
    REQUIRE_FALSE(answer_angle(lost));
    const RampRemedies remedies = ramp_remedies(lost);
    for (const double factor : {0.999, 1.001}) {
      std::vector<AngleQuestion> mended(3, lost);
      mended[0].slope = remedies.least_slope.value() * factor;
      mended[1].settings.gravity = remedies.most_gravity.value() / factor;
      if (speed > 30) {
        mended[2].settings.air_accelerate = remedies.least_air_accelerate.value() * factor;
      } else {
        mended[2].speed = remedies.least_speed.value() * factor;
      }
      for (const AngleQuestion& question : mended) CHECK(answer_angle(question).has_value() == (factor > 1));
    }
  }
}

TEST_CASE("angles: pure sliding matches the simulator") {
  Random random(6);
  for (int round = 0; round < 20; ++round) {
    AngleQuestion question{.frame_ms = 10 + random.below(10), .speed = r(random.uniform(0, 900))};
    question.settings.gravity = r(random.uniform(700, 1000));
    const double slope = random.uniform(28, 44) * kOneDegree;
    const Vec3 normal{0, std::cos(slope), std::sin(slope)};
    Scenario scenario = staged(question, normal);
    scenario.start.position = r(normal * 0.03125);
    const std::vector commands(60, PolicyView(scenario, scenario.start).no_keys(0));
    const Player end =
        simulate(*scenario.world, scenario.settings, scenario.start_state(), commands).back().player;
    const frame::Slide slide = frame::pure_slide(scenario.start.velocity, normal, question.settings.gravity,
                                                 question.frame_ms * 0.001, 60);
    CAPTURE(round);
    CHECK(length(slide.velocity - end.velocity) < 0.01);
    CHECK(length(scenario.start.position + slide.displacement - end.position) < 0.05);
  }
}

}  // namespace
}  // namespace strafeopt::goldsrc
