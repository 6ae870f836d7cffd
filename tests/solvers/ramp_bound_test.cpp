#include <catch2/catch.hpp>

#include "core/random.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/theory/bounds/bound.hpp"
#include "goldsrc/theory/policies/policy.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

// Strafes away from the ramp, and from frame `turn` on into it, `bite` harder than the fastest strafe.
double speed_of_dive_and_carve(const Scenario& scenario, int turn, double bite) {
  Player player = scenario.start;
  for (int frame = 0; frame < scenario.goal.objective.value().frames; ++frame) {
    PolicyView view(scenario, player);
    const Vec3 ahead = view.heading();
    const double speed = horizontal_length(player.velocity);
    const double along = speed * frame::max_accel_cosine(view.push(), speed) - (frame < turn ? 0 : bite);
    // Until the turn, the sides alternate to stay near the ramp.
    const bool presses_in = frame >= turn || dot(player.velocity, Vec3{0, 1, 0}) > -player.velocity.z;
    const Vec3 aside = to_the_left(ahead) * (presses_in ? -1 : 1);
    player = view.attempt(view.forward(yaw_between(ahead, aside, frame::cosine_for(along, speed)))).player;
  }
  return horizontal_length(player.velocity);
}

Scenario on_slope(const std::vector<std::string>& overrides) {
  return load_scenario(test::project_path("scenarios/slope.toml"), overrides);
}

TEST_CASE("ramp bound: no dive and carve beats it, under random settings, and most come near") {
  Random random(34);
  int near = 0;
  for (int round = 0; round < 60; ++round) {
    const auto key = [&](const std::string& name, int low, int high) {
      return name + "=" + std::to_string(low + random.below(high - low + 1));
    };
    Scenario scenario = on_slope({key("world.plane.0.slope", 3, 44), key("game.frame_ms", 2, 30),
                                  key("game.sv_airaccelerate", 0, round % 2 == 0 ? 12 : 200),
                                  key("game.sv_gravity", 0, 1200)});
    const int frames = scenario.goal.objective.value().frames = 1 + random.below(60);
    if (round % 3 == 0) scenario.start.velocity.y = static_cast<float>(random.uniform(-400, 400));
    if (round % 3 == 0) scenario.start.velocity.z = static_cast<float>(random.uniform(-600, 300));
    double best = 0;
    for (int trial = 0; trial < 40; ++trial) {
      const int turn = random.below(frames + 1);
      best = std::max(best, speed_of_dive_and_carve(scenario, turn, random.uniform(-5, 25)));
    }
    const double bound = proved_bound(scenario).value();
    CAPTURE(round);
    CHECK(best <= bound);
    near += best > 0.97 * bound ? 1 : 0;
  }
  CHECK(near > 30);
}

TEST_CASE("ramp bound: it is within 1% of the best known runs, though the map has other faces") {
  for (const auto& [name, best] : {std::pair{"ramp100", 871.89}, {"ramp200", 1506.71}}) {
    const auto file = test::project_path(std::string("scenarios/routes/") + name + ".toml");
    const double bound = proved_bound(load_scenario(file)).value();
    CHECK((best <= bound && bound < 1.01 * best));
  }
}

TEST_CASE("ramp bound: another face counts only if a run can get to it") {
  const auto with_box_at = [](int y) {
    const std::string box = "world.box=[{min=[300," + std::to_string(y) + ",-200], max=[400," +
                            std::to_string(y + 20) + ",-150]}]";
    return proved_bound(on_slope({box})).value();
  };
  const double alone = proved_bound(on_slope({})).value();
  CHECK(with_box_at(200) > alone + 50);
  CHECK(with_box_at(900) == alone);
}

}  // namespace
}  // namespace strafeopt::goldsrc
