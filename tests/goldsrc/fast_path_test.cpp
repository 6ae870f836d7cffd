#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/plans.hpp"
#include "support/files.hpp"
#include "support/instruction_sets.hpp"

namespace strafeopt::goldsrc {
namespace {

// Holds what the model makes of many states at once against what it makes of each, and that against the
// scalar simulator on the whole scene.
class FastPathCheck {
 public:
  FastPathCheck(const Scenario& scenario, std::uint64_t seed)
      : scenario_(scenario), model_(scenario), driver_(scenario), random_(seed) {}

  // Wanders from the start with a few states. Returns the share of the scalar work that its children
  // needed.
  double wander(int layers) {
    std::vector<HalfLife::State> states{model_.start()};
    std::vector<HalfLife::Child> children;
    double work = 0;
    int stepped = 0;
    for (int layer = 0; layer < layers && !states.empty(); ++layer) {
      const int frames = 1 + random_.below(2 * model_.pace().hold);
      work += model_.branch(states, frames, children);
      for (const auto& child : children) {
        check(states[child.parent], std::vector(frames, child.control), child.state, child.outcome);
        stepped += child.outcome.frames;
      }
      check_runners(states, children, frames);
      std::erase_if(children, [](const auto& child) { return child.outcome.status != Status::running; });
      states.clear();
      for (int i = 0; i < 8 && !children.empty(); ++i) {
        // The better of two, so that they get somewhere.
        const auto& a = any_of(children);
        const auto& b = any_of(children);
        states.push_back((a.outcome.cost < b.outcome.cost ? a : b).state);
      }
    }
    CHECK(stepped > 0);
    return work / stepped;
  }

 private:
  const HalfLife::Child& any_of(const std::vector<HalfLife::Child>& children) {
    return children[random_.below(static_cast<int>(children.size()))];
  }

  // Each state twice, through controls that change every few frames. Now and then all share the same ones.
  void check_runners(std::span<const HalfLife::State> states, const std::vector<HalfLife::Child>& children,
                     int frames) {
    std::vector<std::vector<Control>> scripts(2 * states.size());
    std::vector<HalfLife::Runner> runners;
    const bool shares = random_.chance(0.3);
    for (auto& script : scripts) {
      while (std::ssize(script) < frames) {
        Control control = any_of(children).control;
        if (random_.chance(0.1)) control.steer = Control::Steer::coast;
        script.insert(script.end(), 1 + random_.below(4), control);
      }
      runners.push_back({states[runners.size() / 2], shares ? scripts[0] : script});
    }
    model_.follow(runners, true);
    for (std::size_t index = 0; index < runners.size(); ++index)
      check(states[index / 2], scripts[shares ? 0 : index], runners[index].state, runners[index].outcome);
  }

  void check(const HalfLife::State& start, const std::vector<Control>& controls, const HalfLife::State& end,
             const Outcome& outcome) const {
    auto alone = start;
    const Outcome own = search::follow(model_, alone, std::span(controls));
    SimState exact{start.player, start.world};
    for (int frame = 0, counted = start.progress.frame; counted < end.progress.frame; ++frame) {
      const auto run = [&](const Command& command) {
        if (counted++ < end.progress.frame) step(*scenario_.world, scenario_.settings, exact, command);
      };
      if (driver_.needs_zero_frame(exact.player, controls[frame])) run(Driver::zero_frame(controls[frame]));
      run(driver_.command(scenario_.scene(), exact.player, controls[frame]));
    }
    if (exact.player == end.player && alone == end && own.status == outcome.status &&
        own.cost == outcome.cost && own.frames == outcome.frames)
      return;
    const Vec3f& p = start.player.position;
    FAIL("from " << p.x << ' ' << p.y << ' ' << p.z << ", legs " << static_cast<int>(controls[0].legs)
                 << (exact.player == end.player ? "" : ": not as in the scalar simulator"));
  }

  const Scenario& scenario_;
  HalfLife model_;
  Driver driver_;
  Random random_;
};

double check_branches(const Scenario& scenario, std::uint64_t seed, int layers) {
  return FastPathCheck(scenario, seed).wander(layers);
}

Scenario wandering(const std::filesystem::path& file, const std::vector<std::string>& overrides = {}) {
  Scenario scenario = load_scenario(file, overrides);
  scenario.goal = {.objective = Objective{.frames = 100000}};
  return scenario;
}

TEST_CASE("batches equal the scalar simulator on every instruction set", "[slow]") {
  const std::vector<std::vector<std::string>> variations{
      {},
      {"game.build=steam-linux", "game.bhop_cap=true", "game.long_jump=true", "game.frame_ms=4"},
      {"game.build=anniversary", "game.zero_ms=true", "game.sv_maxspeed=251.5", "game.sv_gravity=333.3",
       "game.sv_maxvelocity=450"},
      {"game.rules=cs"},
      {"game.rules=cs", "game.stamina=false", "game.autojump=true"},
      {"game.rules=cs", "game.weapon_speed=221", "game.frame_ms=7"},
      {"game.sv_airaccelerate=-3", "game.sv_friction=1.7", "game.frame_ms=25"}};
  test::on_every_instruction_set([&](std::uint64_t seed) {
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

TEST_CASE("batches equal the scalar simulator over the cap, and far from the origin") {
  const auto flat = test::project_path("scenarios/routes/flat.toml");
  test::on_every_instruction_set([&](std::uint64_t seed) {
    for (const std::string position : {"[0,0,36.03125]", "[90000,-70000,36.03125]"}) {
      CAPTURE(position);
      check_branches(wandering(flat, {"world={plane=[{normal=[0,0,1],point=[0,0,0]}]}", "game.bhop_cap=true",
                                      "start={position=" + position + ",velocity=[540,300,0]}"}),
                     seed, 30);
    }
  });
}

TEST_CASE("the estimate is the same on every instruction set") {
  for (const char* name : {"routes/surf", "routes/cistern", "goals/waypoints"}) {
    CAPTURE(name);
    const HalfLife model(load_scenario(test::project_path("scenarios") / (name + std::string(".toml"))));
    std::vector<std::vector<double>> costs;
    test::on_every_instruction_set([&](std::uint64_t /*seed*/) {
      costs.emplace_back();
      std::vector<HalfLife::State> states{model.start()};
      std::vector<HalfLife::Child> children;
      for (int layer = 0; layer < 40; ++layer) {
        model.with_outlook(layer % model.outlook_count()).branch(states, model.pace().hold, children);
        for (const auto& child : children) costs.back().push_back(child.outcome.cost);
        std::stable_sort(children.begin(), children.end(),
                         [](const auto& a, const auto& b) { return a.outcome.cost < b.outcome.cost; });
        states = {children[0].state, children[1].state, children[children.size() / 2].state};
      }
      CHECK(costs.back() == costs.front());
    });
  }
}

TEST_CASE("batches stop at the goal as the scalar simulator does, and do most of the work") {
  const auto flat = test::project_path("scenarios/routes/flat.toml");
  check_branches(load_scenario(flat, {"goal.reach={min=[150,-500,0],max=[160,500,200]}",
                                      "goal.keep_out=[{min=[60,10,0],max=[90,90,50]}]"}),
                 1, 60);
  check_branches(load_scenario(test::project_path("scenarios/surf-ramp.toml")), 2, 100);
  CHECK(check_branches(wandering(flat), 3, 100) < 0.3);
  CHECK(check_branches(wandering(flat, {"game.rules=cs"}), 3, 100) < 0.5);
}

TEST_CASE("batches and glides equal the scalar simulator along the reference routes", "[slow]") {
  const auto folder = test::shared_path("reference/routes");
  if (!folder) return;
  for (const auto& file : test::files_in(*folder, ".toml")) {
    CAPTURE(file);
    const Scenario scenario = load_scenario(file);
    for (std::uint64_t seed = 0; seed < 3; ++seed) check_branches(scenario, seed, 80);
  }
}

TEST_CASE("batches and cut scenes equal the scalar simulator on the reference maps", "[slow]") {
  const auto folder = test::shared_path("reference/valve");
  if (!folder) return;
  Random random(7);
  for (const auto& file : test::files_in(*folder, ".toml")) {
    if (!file.filename().string().starts_with("sdk-") && !file.filename().string().starts_with("cycler"))
      continue;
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
