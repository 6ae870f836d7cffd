// Making one run of moves that do not quite join up.

#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "search/explore/explore.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

struct FirstWay {
  Scenario scenario = load_scenario(test::project_path("scenarios/courses/hops.toml"));
  CourseModel model{scenario};
  search::Options options{.effort = search::Effort::quick, .effort_scale = 0.05, .refine = false};
  search::WorkBudget work_budget{options, 1};
  search::Itinerary<Maneuver> run =
      search::Explorer<CourseModel>(model, options, [](const auto& /*run*/) {}).run().best;

  std::vector<search::PlannedMove<Maneuver>> plan() const {
    std::vector<search::PlannedMove<Maneuver>> moves;
    search::add_to_plan(model, model.start(), std::span<const Maneuver>(run.moves), moves);
    return moves;
  }
};

TEST_CASE("tracker: it repeats a plan that holds, mends one that is off, and gives up on one that cannot be",
          "[slow]") {
  FirstWay way;
  REQUIRE(way.run.finished);
  const auto track = [&](const auto& plan) {
    return search::Tracker(way.model, way.work_budget, 0).run(plan);
  };
  auto plan = way.plan();
  CHECK(way.model.commands(track(plan).moves) == way.model.commands(way.run.moves));

  for (auto& planned : plan) planned.move.target.y += 6;
  const auto mended = track(plan);
  REQUIRE(mended.finished);
  CHECK(mended.cost < way.run.cost + 0.1);

  plan[plan.size() / 2].to.position.z += 500;
  CHECK_FALSE(track(plan).finished);
}

TEST_CASE("windows: their shortcuts are spliced into a faster run, the same on any number of threads",
          "[slow]") {
  FirstWay way;
  const auto refined = [&](int threads) {
    search::TransitionGraph graph;
    search::Options options{.threads = threads};
    search::WorkBudget work_budget(options, 1);
    search::Archive<CourseModel> archive(way.model, graph, work_budget, 0);
    archive.follow(way.run.moves);
    auto run = way.run;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      graph.update_costs_to_go();
      const auto found = search::race_beams<CourseModel>(way.model, graph, work_budget,
                                                         {.width = 6, .seed = seed}, true, run);
      if (found.finished && found.cost < run.cost) run = found;
    }
    return run;
  };
  const auto alone = refined(1);
  CHECK(alone.cost < way.run.cost);
  CHECK(way.model.commands(refined(3).moves) == way.model.commands(alone.moves));
}

}  // namespace
}  // namespace strafeopt::goldsrc
