// The whole way of a solve: discover the way, race along it, refine the best run, widen its margins, and
// write it. Every step offers its runs to one incumbent, and only that is ever written.

#include "engine/goldsrc/pipeline.hpp"

#include "engine/goldsrc/campaign/route.hpp"
#include "engine/goldsrc/exploration.hpp"
#include "engine/goldsrc/frame_search.hpp"
#include "engine/goldsrc/inherited_runs.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/legs.hpp"
#include "engine/goldsrc/script_writer.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "engine/goldsrc/splice/handed_back.hpp"
#include "engine/goldsrc/splice/improve.hpp"
#include "engine/goldsrc/steadying.hpp"
#include "engine/goldsrc/tricks.hpp"
#include "goldsrc/search/model/half_life.hpp"

namespace strafeopt::goldsrc {
namespace {

class Pipeline {
 public:
  Pipeline(const Scenario& scenario, const search::Options& options, Incumbent& best)
      : scenario_(scenario), options_(options), best_(best) {}

  Route run() {
    for (const auto& run : inherited_beam_runs(scenario_, options_)) best_.offer(run);
    if (!settles_without_a_race()) {
      discover();
      race();
      refine();
    }
    widen_margins();
    return std::move(route_);
  }

 private:
  // A trick is not won by being soonest, and a goal that is too high is not won at all.
  bool settles_without_a_race() {
    if (is_about_tricks(scenario_.goal)) {
      take(search_tricks(scenario_, {.search = options_}, best_));
      return true;
    }
    if (const auto limited = with_edgebug_wanted(scenario_)) {
      if (take(search_tricks(*limited, {.search = options_}, best_)) || route_.stopped_early) return true;
    }
    const auto too_high = best_.has_run() ? std::nullopt : route_below_goal(scenario_, options_);
    if (too_high) take(*too_high);
    return too_high.has_value();
  }

  // A short stretch has a distance field for its cost-to-go. On a map that may believe in jumps which cannot
  // be made, so a token beam tries it. Where there is no field or it misleads, the way is found by exploring.
  void discover() {
    if (auto model = model_with_field(scenario_)) field_.emplace(*std::move(model));
    trusts_field_ = field_.has_value();
    if (!field_ || scenario_.goal.objective || !scenario_.world->from_map || best_.has_run()) return;
    scouted_ = scouted_route(*field_, options_);
    route_.simulated_frames += scouted_.simulated_frames;
    // After a stop, the race still gives back what a checkpoint holds.
    trusts_field_ = scouted_.stopped_early || arrival_score(scenario_, scouted_.commands);
  }

  // Beams over whole moves, and over frames, each pass obstacles that stop the other. The likelier go first.
  void race() {
    const bool was_given_a_run = best_.has_run();
    if (!trusts_field_) explore();
    if (field_ && !route_.stopped_early)
      take(was_given_a_run ? refined_route(scenario_, options_, best_)
                           : stretch_route(*field_, options_, best_));
    best_.offer(scouted_.commands);
    if (!trusts_field_ || best_.has_run() || scenario_.goal.objective) return;
    // Over a short stretch, the near miss of the beam over frames shows more.
    std::vector<Command> near_miss = std::move(route_.commands);
    field_.reset();
    explore();
    route_.commands = std::move(near_miss);
  }

  // Each race ends by refining its own run. What whole moves do badly is then flown again frame by frame.
  void refine() {
    if (!field_) fly_again(scenario_, options_, best_, route_);
  }

  void widen_margins() {
    steady_fastest_run(scenario_, options_, best_, route_);
    if (best_.requires_checks()) explore_within_checks(scenario_, options_, best_, route_);
  }

  void explore() {
    if (!route_.stopped_early) take(explore_route(scenario_, options_, best_));
  }

  // Whether the step's run arrives.
  bool take(Route step) {
    route_.simulated_frames += step.simulated_frames;
    route_.stopped_early = step.stopped_early;
    route_.commands = std::move(step.commands);
    if (!step.notes.empty()) route_.notes = std::move(step.notes);
    if (!step.explored.empty()) route_.explored = std::move(step.explored);
    return best_.offer(route_.commands);
  }

  const Scenario& scenario_;
  const search::Options& options_;
  Incumbent& best_;
  std::optional<HalfLife> field_;
  bool trusts_field_ = false;
  Route scouted_;
  // The work so far, with the nearest miss.
  Route route_;
};

Route solver_route(const Scenario& scenario, const SolveOptions& options, Incumbent& best) {
  if (options.solver != "beam") return baseline_route(scenario, options, best);
  if (!scenario.goal.level.empty()) return campaign_route(scenario, options.search, best);
  return Pipeline(scenario, options.search, best).run();
}

Solution search_and_write(const Scenario& scenario, std::span<const Disturbed> disturbances,
                          const SolveOptions& options) {
  const ScriptWriter writer(scenario, disturbances, options);
  Incumbent best(writer.rest(), writer.listener(), writer.checks());
  for (const auto& run : writer.inherited_runs()) best.offer(run);
  const Route route = best.finish(solver_route(writer.rest(), options, best));
  return writer.solution(route, best);
}

}  // namespace

Route search_route(const Scenario& scenario, const search::Options& options) {
  Incumbent best(scenario);
  return best.finish(Pipeline(scenario, options, best).run());
}

Solution solve_scenario(const Scenario& scenario, const SolveOptions& options) {
  if (options.improve && !scenario.goal.level.empty()) {
    throw InputError({options.improve->file}, "--improve keeps to one map, and this goal is another",
                     "name the level change as goal.touch, or end the script sooner and go on with --after");
  }
  const std::vector<Disturbed> disturbances = disturbances_of(scenario);
  const auto& source = options.improve ? options.improve : options.after;
  const SolveOptions told = source ? with_saved_bytes(options, *source) : options;
  Solution solution = options.improve ? improve_script(scenario, *options.improve, told)
                                      : search_and_write(scenario, disturbances, told);
  if (source) solution = handed_back(scenario, *source, std::move(solution));
  return with_margins(scenario, disturbances, std::move(solution), options.search.threads);
}

}  // namespace strafeopt::goldsrc
