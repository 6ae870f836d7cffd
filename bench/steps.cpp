// One step and one trace, each as a ratio to the scalar simulator on the whole scene.

#include "formats/scenario.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/lanes/scene_cache.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

template <class Work>
double nanoseconds_each(int count, Work work) {
  const Stopwatch watch;
  double done = 0;
  for (; watch.seconds() < 0.3; done += 64.0 * count) {
    for (int repeat = 0; repeat < 64; ++repeat) work();
  }
  return watch.seconds() * 1e9 / done;
}

// Ten frames of the same strafe in the three ways that there are to step them.
void measure_step(benchmark::State& state, const goldsrc::Scenario& scenario, const goldsrc::Control& control,
                  goldsrc::FreeRegion::Face face) {
  using namespace goldsrc;
  constexpr int kFrames = 10;
  const Driver driver(scenario);
  const LocalStepper stepper(scenario.scene(), scenario.settings);
  Player start = scenario.start;
  for (int frame = 0; frame < kFrames; ++frame)
    stepper.step(start, driver.command(scenario.scene(), start, control));
  const auto scalar = [&](auto step_once) {
    return nanoseconds_each(kFrames, [&] {
      Player player = start;
      for (int frame = 0; frame < kFrames; ++frame)
        step_once(player, driver.command(scenario.scene(), player, control));
      benchmark::DoNotOptimize(player);
    });
  };
  const double whole = scalar([&](Player& player, const Command& command) {
    step(scenario.scene(), scenario.settings, player, command);
  });
  const double local = scalar([&](Player& player, const Command& command) { stepper.step(player, command); });

  FreeRegion region{Box{start.position, start.position}.grown({80, 80, 40})};
  if (!carve_free_region(region, scenario.scene(), start.hull(), start.position, face) ||
      !Batch::can_take(start, region, false)) {
    return state.SkipWithError("no region holds this step");
  }
  std::vector<Batch> batches(8);
  const double vector = nanoseconds_each(kFrames * 8 * Batch::kLanes, [&] {
    for (Batch& batch : batches) {
      batch.reset(driver.rules(), start, region.face, false);
      batch.size = Batch::kLanes;
      batch.seat(0, batch.size, start, region, kFrames);
      batch.reorder_all(driver.order(control));
      while (step_batch(driver.rules(), batch)) {
      }
    }
  });
  if (batches[0].finish(0, start).frames != kFrames) return state.SkipWithError("the batch stopped short");
  state.counters = {{"baseline_ns", whole}, {"cut_scene_x", whole / local}, {"vector_x", whole / vector}};
}

void measure_trace(benchmark::State& state, const goldsrc::Scenario& scenario) {
  using namespace goldsrc;
  const LocalStepper stepper(scenario.scene(), scenario.settings);
  const Vec3f from = scenario.start.position;
  const Vec3f to = r(from + Vec3{10, 5, -30});
  const double whole = nanoseconds_each(
      1, [&] { benchmark::DoNotOptimize(trace(scenario.scene(), Hull::standing, from, to)); });
  const double local = nanoseconds_each(
      1, [&] { benchmark::DoNotOptimize(trace(stepper.scene_at(from), Hull::standing, from, to)); });
  state.counters = {{"baseline_ns", whole}, {"cut_scene_x", whole / local}};
}

}  // namespace

void register_steps() {
  using Face = goldsrc::FreeRegion::Face;
  const auto add = [](const char* name, const char* route, const std::vector<std::string>& overrides,
                      const goldsrc::Control& control, Face face) {
    register_once(name, [=](benchmark::State& state) {
      measure_step(state, goldsrc::load_scenario(known_route(route).value().file, overrides), control, face);
    });
  };
  add("step/air", "flat", {"start.position=[0,0,400]", "start.velocity=[500,0,0]"}, {}, Face::floor);
  add("step/ground", "flat", {"start.velocity=[400,0,0]"}, {}, Face::floor);
  add("step/ramp", "ramp100", {}, {.heading = 49152, .bite = 240}, Face::steep);
  for (const char* name : {"flat", "surf_egypt"}) {
    if (const auto route = known_route(name)) {
      register_once("trace/" + route->name, [=](benchmark::State& state) {
        measure_trace(state, goldsrc::load_scenario(route->file));
      });
    }
  }
}

}  // namespace strafeopt::bench
