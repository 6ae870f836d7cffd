#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/optimise.hpp"
#include "support/files.hpp"

namespace strafeopt::search {
namespace {

// A walk over a seeded table of tolls, one step up, level or down each frame. The estimate is the toll so
// far, which says nothing of what lies ahead. With a cliff, every row but a far one ends there.
struct TollRoad {
  struct State {
    int frame = 0;
    int row = 0;
    double toll = 0;
  };
  using Control = int;

  std::uint64_t seed = 0;
  int length = 8;
  int cliff = -1;

  State start() const { return {}; }
  Pace pace() const { return {.max_frames = length, .expected_frames = length, .is_race = false}; }
  void controls(const State& /*state*/, int /*frames*/, std::vector<int>& out) const {
    out.insert(out.end(), {-1, 0, 1});
  }
  Place place(const State& state) const { return {{static_cast<float>(state.row)}}; }
  int vary(int /*control*/, Random random) const { return random.below(3) - 1; }

  Outcome advance(State& state, int control, int frames) const {
    for (int frame = 1; frame <= frames; ++frame) {
      state.row += control;
      state.toll +=
          Random(seed, ++state.frame * 1000 + state.row).uniform() + (cliff >= 0 ? std::abs(state.row) : 0);
      if (state.frame == cliff && state.row < 7) return {Status::dead, frame};
      if (state.frame == length) return {Status::finished, frame, state.toll};
    }
    return {Status::running, frames, state.toll};
  }
};

template <Model M>
double exhaustive(const M& model, const typename M::State& state, int hold) {
  std::vector<typename M::Control> controls;
  model.controls(state, hold, controls);
  double best = kNoCost;
  for (const auto& control : controls) {
    auto next = state;
    const Outcome outcome = model.advance(next, control, hold);
    if (outcome.status == Status::finished) best = std::min(best, outcome.cost);
    if (outcome.status == Status::running) best = std::min(best, exhaustive(model, next, hold));
  }
  return best;
}

template <Model M>
Attempt<typename M::Control> one_pass(const M& model, const Pass& pass,
                                      const std::vector<typename M::Control>& reference = {}) {
  const Options options;
  WorkBudget work_budget(options, kNoCost);
  auto attempt = beam_search(model, pass, work_budget, reference);
  if (attempt.finished) {
    auto state = model.start();
    CHECK(follow(model, state, std::span<const typename M::Control>(attempt.controls)).cost == attempt.cost);
  }
  return attempt;
}

TEST_CASE("an unlimited beam equals exhaustive search") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const TollRoad road{seed};
    CHECK(one_pass(road, {.width = 1'000'000, .cell_size = 0}).cost == exhaustive(road, road.start(), 1));
    // Here a cell holds all that matters of a state, so merging loses nothing.
    CHECK(one_pass(road, {.width = 1000}).cost == Approx(exhaustive(road, road.start(), 1)));
  }
  for (const char* file : {"scenarios/surf-ramp.toml", "scenarios/goals/distance.toml"}) {
    const goldsrc::HalfLife model(goldsrc::load_scenario(test::project_path(file), {"goal.frames=12"}));
    CHECK(one_pass(model, {.width = 1'000'000, .hold = 3, .cell_size = 0}).cost ==
          exhaustive(model, model.start(), 3));
  }
}

TEST_CASE("a beam that dies backs up and widens") {
  const TollRoad road{.length = 60, .cliff = 45};
  const auto lost = one_pass(road, {.width = 3});
  CHECK_FALSE(lost.finished);
  CHECK(lost.controls.size() == 44);
  CHECK(one_pass(road, {.width = 3, .rescues = 3}).finished);
}

TEST_CASE("a corridor returns nothing worse than its reference") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const TollRoad road{seed, 100};
    const auto reference = one_pass(road, {.width = 50});
    const auto corridor = one_pass(
        road, {.width = 2, .hold = 3, .seed = seed, .first_frame = 17, .pull = 0.1}, reference.controls);
    CHECK(corridor.finished);
    CHECK(corridor.cost <= reference.cost);
  }
}

TEST_CASE("a corridor of variations improves on its reference, and writes out the changes that it made") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const TollRoad road{seed, 100};
    const auto reference = one_pass(road, {.width = 1, .hold = 5});
    const Pass pass{.width = 40, .hold = 3, .seed = seed, .first_frame = 7, .variations = 2};
    const auto corridor = one_pass(road, pass, reference.controls);
    CHECK(corridor.finished);
    CHECK(corridor.cost < reference.cost);
  }
}

TEST_CASE("the instinct crosses open ground within 1% of the best, in one replay") {
  const goldsrc::HalfLife model(goldsrc::load_scenario(test::project_path("scenarios/routes/flat.toml")));
  const Options options;
  WorkBudget work_budget(options, kNoCost);
  const auto run = follow_default_policy(model, work_budget);
  REQUIRE(run.finished);
  CHECK(run.cost < 1.01 * 346.59);
  CHECK(work_budget.frames() == run.controls.size());
}

TEST_CASE("a corridor whose reference has a head start drops the frames that the reference wastes") {
  using goldsrc::Control;
  const goldsrc::HalfLife model(goldsrc::load_scenario(test::project_path("scenarios/routes/flat.toml")));
  const auto good = one_pass(model, {.width = 300, .hold = 5});
  // Standing still for a frame changes nothing but the clock.
  std::vector<Control> late(6, {.steer = Control::Steer::coast});
  late.insert(late.end(), good.controls.begin(), good.controls.end());
  Pass pass{.width = 2, .hold = 20, .first_frame = 2, .pull = 100};
  const auto plain = one_pass(model, pass, late);
  pass.head_start = 4;
  const auto hurried = one_pass(model, pass, late);
  CHECK(hurried.finished);
  CHECK(plain.cost > good.cost + 4);
  CHECK(hurried.cost < plain.cost - 3);
}

TEST_CASE("a finish improves a rough run, and leaves the coarse tools alone") {
  const std::vector<TollRoad> roads{{3, 100}};
  const auto rough = one_pass(roads[0], {.width = 1, .hold = 5});
  Incumbent<int> best({});
  best.offer(rough);
  const Options options;
  WorkBudget work_budget(options, kNoCost);
  Refiner<TollRoad> refiner(roads, work_budget, Random(1));
  refiner.finish(best, 0, 1e5, 5e3);
  CHECK(best.run().cost < rough.cost);
  for (const Tool& tool : refiner.tools()) CHECK((tool.work > 0) == tool.is_delicate());
  CHECK_FALSE(std::ranges::all_of(refiner.tools(), &Tool::is_delicate));
}

TEST_CASE("a thorough search goes on finishing only while that gains", "[slow]") {
  const auto work_in_budgets = [](const TollRoad& road) {
    Options options{.effort = Effort::thorough, .effort_scale = 0.0002, .threads = 1};
    double share = 0;
    options.on_progress = [&](double done, std::optional<double> /*cost*/) { share = done; };
    optimise(road, options);
    // The share counts on three finishes, each a tenth of the budget.
    return 1.3 * share;
  };
  CHECK(work_in_budgets({1, 8}) < 1.05);
  // A road on which the first finish still gains.
  const double on_a_long_road = work_in_budgets({3, 3000});
  CHECK(on_a_long_road > 1.15);
  CHECK(on_a_long_road < 1.4);
}

TEST_CASE("a search that is stopped returns its best so far") {
  const TollRoad road{1, 100};
  Options options;
  bool has_route = false;
  options.on_progress = [&](double /*share*/, std::optional<double> cost) { has_route = cost.has_value(); };
  options.should_stop = [&] { return has_route; };
  const auto result = optimise(road, options);
  CHECK(result.stopped_early);
  CHECK(result.finished);
  CHECK(result.controls.size() == 100);
}

TEST_CASE("an approved run beats a better one that is not") {
  const TollRoad road{2, 20};
  const Options options{.effort = Effort::quick, .effort_scale = 0.02};
  const int favourite = optimise(road, options).controls.back();
  const auto result = optimise(
      road, options, {.approves = [&](const auto& controls) { return controls.back() != favourite; }});
  CHECK(result.finished);
  CHECK(result.controls.back() != favourite);
}

}  // namespace
}  // namespace strafeopt::search
