#include "engine/review/review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "engine/review/easy_way.hpp"
#include "formats/scenario.hpp"
#include "formats/scenario_template.hpp"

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
    review.route = request_.intended;
    if (review.route || !review.tools.row.run.reached) return review;
    const double frames =
        kSurveyPatience * static_cast<double>(review.tools.row.simulated_frames.value_or(0));
    if (const auto waypoints =
            goldsrc::easy_way(scenario, options_for_("survey"), std::max(frames, kLeastSurveyFrames))) {
      if (ComparedRun easiest = attempt("easiest", waypoints_override(*waypoints)).row; easiest.run.reached)
        review.route = std::move(easiest);
    }
    return review;
  }

 private:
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
