#include <hwy/targets.h>

#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/model/model.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

// Wanders from the start with a small crowd of states, and holds every child of each against the scalar
// simulator. Returns the share of the scalar work that the fast path needed.
double check_branches(const Scenario& scenario, std::uint64_t seed, int layers) {
  const HalfLife model(scenario);
  Random random(seed);
  std::vector<HalfLife::State> crowd{model.start()};
  std::vector<HalfLife::Child> children;
  double work = 0;
  int stepped = 0;
  for (int layer = 0; layer < layers && !crowd.empty(); ++layer) {
    const int frames = 1 + random.below(2 * model.pace().hold);
    work += model.branch(crowd, frames, children);
    for (const auto& child : children) {
      auto state = crowd[child.parent];
      const Outcome outcome = model.advance(state, child.control, frames);
      stepped += outcome.frames;
      if (state == child.state && outcome.status == child.outcome.status &&
          outcome.cost == child.outcome.cost && outcome.frames == child.outcome.frames) {
        continue;
      }
      const Vec3f& p = crowd[child.parent].player.position;
      FAIL("layer " << layer << " from " << p.x << ' ' << p.y << ' ' << p.z << ", legs "
                    << static_cast<int>(child.control.legs));
    }
    std::erase_if(children, [](const auto& child) { return child.outcome.status != Status::running; });
    crowd.clear();
    for (int i = 0; i < 8 && !children.empty(); ++i) {
      // The better of two, so that the crowd gets somewhere.
      const auto& a = children[random.below(static_cast<int>(children.size()))];
      const auto& b = children[random.below(static_cast<int>(children.size()))];
      crowd.push_back((a.outcome.cost < b.outcome.cost ? a : b).state);
    }
  }
  CHECK(stepped > 0);
  return work / stepped;
}

Scenario wandering(const std::filesystem::path& file, const std::vector<std::string>& overrides = {}) {
  Scenario scenario = load_scenario(file, overrides);
  scenario.goal = {.objective = Objective{.frames = 100000}};
  return scenario;
}

template <class Check>
void on_every_instruction_set(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    check(static_cast<std::uint64_t>(target));
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

TEST_CASE("squads equal the scalar simulator on every instruction set") {
  const std::vector<std::vector<std::string>> variations{
      {},
      {"game.build=steam-linux", "game.bhop_cap=true", "game.long_jump=true", "game.frame_ms=4"},
      {"game.build=anniversary", "game.zero_ms=true", "game.sv_maxspeed=251.5", "game.sv_gravity=333.3",
       "game.sv_maxvelocity=450"},
      {"game.sv_airaccelerate=-3", "game.sv_friction=1.7", "game.frame_ms=25"}};
  on_every_instruction_set([&](std::uint64_t seed) {
    for (const char* name : {"flat", "slalom", "blocks", "surf", "ramp100", "cistern"}) {
      for (const auto& overrides : variations) {
        CAPTURE(name, overrides);
        check_branches(
            wandering(test::project_path("scenarios/routes") / (name + std::string(".toml")), overrides),
            seed, 60);
      }
    }
  });
}

TEST_CASE("squads stop at the goal as the scalar simulator does, and do most of the work") {
  const auto flat = test::project_path("scenarios/routes/flat.toml");
  check_branches(load_scenario(flat, {"goal.reach={min=[150,-500,0],max=[160,500,200]}",
                                      "goal.keep_out=[{min=[60,10,0],max=[90,90,50]}]"}),
                 1, 60);
  check_branches(load_scenario(test::project_path("scenarios/surf-ramp.toml")), 2, 100);
  CHECK(check_branches(wandering(flat), 3, 100) < 0.3);
}

TEST_CASE("squads and cut scenes equal the scalar simulator on the reference maps", "[slow]") {
  const auto folder = test::shared_path("reference/sdk");
  if (!folder) return;
  Random random(7);
  for (const auto& file : test::files_in(*folder, ".toml")) {
    CAPTURE(file);
    const Scenario scenario = wandering(file);
    check_branches(scenario, random.bits(), 120);

    const LocalStepper stepper(scenario.scene(), scenario.settings);
    Player whole = scenario.start;
    Player local = whole;
    Command command;
    int differing = 0;
    for (int frame = 0; frame < 3000; ++frame) {
      if (random.chance(0.06)) {
        command.msec = static_cast<std::uint8_t>(random.below(16));
        command.pitch = random.below(30000) - 15000;
        command.yaw = static_cast<std::uint16_t>(random.bits());
        command.forward = 320;
        command.buttons = static_cast<std::uint16_t>(kForward | (random.bits() & (kJump | kDuck)));
      }
      step(scenario.scene(), scenario.settings, whole, command);
      stepper.step(local, command);
      if (!(whole == local)) ++differing;
    }
    CHECK(differing == 0);
  }
}

}  // namespace
}  // namespace strafeopt::goldsrc
