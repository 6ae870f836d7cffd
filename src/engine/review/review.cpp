#include "engine/review/review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/files.hpp"
#include "engine/review/easy_way.hpp"
#include "formats/scenario.hpp"
#include "formats/scenario_template.hpp"
#include "goldsrc/analysis/floors.hpp"

namespace strafeopt {
namespace {

// The survey may take this many times the frames of the solve that found a way, and at least so many.
constexpr double kSurveyPatience = 3;
constexpr double kLeastSurveyFrames = 5e6;

std::string waypoints_override(const std::vector<Box>& waypoints) {
  std::vector<std::string> tables;
  tables.reserve(waypoints.size());
  for (const auto& [min, max] : waypoints)
    tables.push_back(fmt::format("{{ min = [{}, {}, {}], max = [{}, {}, {}] }}", min.x, min.y, min.z, max.x,
                                 max.y, max.z));
  return fmt::format("goal.waypoints=[{}]", fmt::join(tables, ", "));
}

// A run may fly over a block that it could have landed on. The map then asks only for the harder of the two
// smaller jumps.
void credit_skipped_floors(const goldsrc::Scenario& scenario, Run& run) {
  if (!run.jumps) return;
  for (Jump& jump : *run.jumps) {
    if (!jump.difficulty || jump.gap == 0) continue;
    goldsrc::Crossing hardest;
    Vec3 last = jump.from;
    const auto step_to = [&](const Vec3& feet) {
      const auto crossing = goldsrc::narrowest_crossing(scenario, std::exchange(last, feet), feet);
      if (crossing.difficulty(scenario.settings) > hardest.difficulty(scenario.settings)) hardest = crossing;
    };
    for (int frame = jump.frame; frame < jump.landing_frame; ++frame) {
      const Vec3 feet = with_z(run.samples[frame].position, last.z);
      if (goldsrc::has_floor(scenario, feet)) step_to(feet);
    }
    step_to(jump.to);
    if (hardest.difficulty(scenario.settings) >= jump.difficulty) continue;
    jump.gap = hardest.gap();
    jump.difficulty = hardest.difficulty(scenario.settings);
  }
}

class Reviewer {
 public:
  Reviewer(const ReviewRequest& request, const OptionsForRow& options_for)
      : request_(request),
        options_for_(options_for),
        problem_(load_problem(request.scenario, overrides_with({}))) {}

  MapReview review() const {
    const goldsrc::Scenario scenario = race();
    MapReview review{attempt("tools", {}), attempt("human", "player.human=true")};
    // Whatever a person can do, a tool can.
    if (is_better_run(review.human.row.run, review.tools.row.run, false)) {
      review.tools = review.human;
      review.tools.row.name = "tools";
    }
    review.route = request_.intended ? request_.intended : easiest_run(scenario, review.tools.row);
    if (review.route) credit_skipped_floors(scenario, review.route->run);
    return review;
  }

 private:
  std::optional<ComparedRun> easiest_run(const goldsrc::Scenario& scenario,
                                         const ComparedRun& fastest) const {
    if (!fastest.run.reached) return std::nullopt;
    const double frames = kSurveyPatience * static_cast<double>(fastest.simulated_frames.value_or(0));
    const auto waypoints =
        goldsrc::easy_way(scenario, options_for_("survey"), std::max(frames, kLeastSurveyFrames));
    if (!waypoints) return std::nullopt;
    ComparedRun easiest = attempt("easiest", waypoints_override(*waypoints)).row;
    return easiest.run.reached ? std::optional(std::move(easiest)) : std::nullopt;
  }

  std::vector<std::string> overrides_with(const std::string& last) const {
    std::vector overrides = request_.overrides;
    overrides.emplace_back("player.human=false");
    if (!last.empty()) overrides.push_back(last);
    return overrides;
  }

  goldsrc::Scenario race() const {
    const auto& path = request_.scenario;
    const Value root = has_extension(path, ".bsp") ? goldsrc::map_scenario(path, overrides_with({}))
                                                   : Value::load_scenario(path, overrides_with({}));
    goldsrc::Scenario scenario = goldsrc::read_scenario(root);
    if (scenario.goal.objective)
      root["goal"].fail("a review needs a place to finish at",
                        "give the goal as 'reach', 'press', 'touch' or 'timer'");
    return scenario;
  }

  // The script is judged by the scenario as it was given.
  MapReview::Attempt attempt(const std::string& name, const std::string& setting) const {
    Solution solution =
        load_problem(request_.scenario, overrides_with(setting))->solve({.search = options_for_(name)});
    Run run = problem_->replay(solution.script, name);
    auto notes = reasons_for_miss(run, "beam", solution.stopped_early, std::move(solution.notes));
    return {{name, std::move(run), solution.simulated_frames, solution.stopped_early, true,
             std::move(solution.script)},
            {std::move(solution.explored), std::move(notes)}};
  }

  const ReviewRequest& request_;
  const OptionsForRow& options_for_;
  std::unique_ptr<Problem> problem_;
};

}  // namespace

MapReview review_map(const ReviewRequest& request, const OptionsForRow& options_for) {
  return Reviewer(request, options_for).review();
}

}  // namespace strafeopt
