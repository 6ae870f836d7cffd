#include "engine/goldsrc/exploration.hpp"

#include "engine/goldsrc/disturbances.hpp"
#include "engine/goldsrc/inherited_runs.hpp"
#include "goldsrc/game/entities/bystanders.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "goldsrc/search/explore/escorted_model.hpp"
#include "goldsrc/search/explore/obstacles.hpp"
#include "goldsrc/search/explore/out_of_reach.hpp"
#include "goldsrc/search/explore/refuted_jumps.hpp"
#include "search/explore/explore.hpp"

namespace strafeopt::goldsrc {
namespace {

// A sealed goal is explored only for the way to the wall.
constexpr double kPatienceWhenSealed = 0.02;

// Each of its frames costs one of the scalar simulator's for each check, so it has less effort, but not so
// much less patience.
constexpr double kEscortedEffort = 0.08;
constexpr double kEscortedPatience = 3;

// How often a run is tracked again, each time with twins in more of the checks.
constexpr int kMostEscorts = 4;

struct Explored {
  Route route;
  // Whether the best run in the searched world fails in the true one.
  bool was_misled = false;
  // After a miss: whether the timer never ran.
  bool is_short_of_start = false;
};

// Makes nearly the same moves again, beside twins of the player in the checks that the run fails.
void steady_moves(const CourseModel& course, std::vector<Maneuver> moves, search::Options options,
                  Incumbent& best, Route& search) {
  options.on_progress = {};
  search::WorkBudget work_budget(options, 1);
  std::vector<Scenario> escorts;
  for (int count = 0; count < kMostEscorts && !best.passes(course.commands(moves)); ++count) {
    const auto commands = with_spare_frames(course.commands(moves));
    std::vector<const Scenario*> failed;
    for (const Scenario& check : best.checks()) {
      if (!verify_run(check, commands).cost) failed.push_back(&check);
    }
    if (failed.empty()) break;
    if (options.on_phase) options.on_phase("widening the run's margins");
    // Clocks that fail mostly lie in a row, so the two ends stand for the rest.
    escorts.push_back(*failed.front());
    if (failed.size() > 1) escorts.push_back(*failed.back());
    std::vector<search::PlannedMove<Maneuver>> plan;
    search::add_to_plan(course, course.start(), std::span<const Maneuver>(moves), plan);
    const EscortedModel model(course, escorts, kMostClockFrames + 1);
    auto tracked = search::Tracker<EscortedModel>(model, work_budget, options.seed + count).run(plan);
    if (!tracked.finished) break;
    moves = std::move(tracked.moves);
    best.offer(course.commands(moves));
  }
  search.simulated_frames += work_budget.frames();
  search.stopped_early = work_budget.stopped();
}

Explored explore_as(const Scenario& scenario, const Scenario& searched, const search::Options& options,
                    Incumbent& best) {
  const CourseModel model(searched);
  const bool is_sealed = is_sealed_off(scenario);
  bool is_true = true;
  const auto offer = [&](const search::Itinerary<Maneuver>& run) {
    is_true = best.offer(model.commands(run.moves));
  };
  const auto result = search::Explorer<CourseModel>(model, options, offer)
                          .run(is_sealed ? kPatienceWhenSealed : 1, inherited_moves(options));
  Route route{model.commands(result.best.moves), result.simulated_frames, result.stopped_early};
  if (result.best.finished) {
    if (is_true && !route.stopped_early) steady_moves(model, result.best.moves, options, best, route);
    return {route, !is_true};
  }
  if (is_sealed) {
    route.notes = {
        "the goal is sealed off from the start: walls shut one of them in, and no teleport leads past"};
  } else {
    route.notes = describe_obstacles(scenario, model.footing(), result.reached, result.stopped_early);
    std::ranges::move(describe_refuted_jumps(scenario, result.refuted), std::back_inserter(route.notes));
  }
  for (const search::Descriptor& descriptor : result.reached) route.explored.push_back(descriptor.position);
  return {route, false,
          scenario.goal.is_timed() && std::ranges::all_of(result.reached, &search::Descriptor::is_free)};
}

// What a run presses and breaks on its way to the start button, when nothing is barred.
std::vector<Slot> worked_on_way_to_start(Scenario scenario, search::Options options, Route& search) {
  const EntityGoal timer = scenario.goal.entity.value_or(EntityGoal{});
  scenario.goal = {.avoid_hurt = scenario.goal.avoid_hurt,
                   .entity = EntityGoal{EntityGoal::Kind::press, timer.start}};
  options.effort = search::Effort::quick;
  options.checkpoint = nullptr;
  const CourseModel model(scenario);
  const auto way = search::Explorer<CourseModel>(model, options, [](const auto& /*run*/) {}).run();
  search.simulated_frames += way.simulated_frames;
  search.stopped_early = way.stopped_early;
  std::vector<Slot> worked;
  if (!way.best.finished) return worked;
  for (const Frame& frame :
       simulate(*scenario.world, scenario.settings, scenario.start_state(), model.commands(way.best.moves))) {
    for (const Slot slot : {frame.events.pressed, frame.events.broken}) {
      if (slot != kNoEntity && !timer.start.has(slot)) worked.push_back(slot);
    }
  }
  return worked;
}

// A timed run presses and breaks nothing before the start, unless it cannot get there otherwise.
Explored explore_fairly(const Scenario& scenario, Scenario searched, const search::Options& options,
                        Incumbent& best) {
  Explored first = explore_as(scenario, searched, options, best);
  if (!searched.goal.entity || !first.is_short_of_start || first.route.stopped_early) return first;
  searched.goal.entity->on_way_to_start.slots = worked_on_way_to_start(searched, options, first.route);
  if (searched.goal.entity->on_way_to_start.slots.empty() || first.route.stopped_early) return first;
  Explored second = explore_as(scenario, searched, options, best);
  second.route.simulated_frames += first.route.simulated_frames;
  return second;
}

}  // namespace

std::optional<double> arrival_score(const Scenario& scenario, std::span<const Command> commands) {
  SimState state = scenario.start_state();
  Progress progress;
  for (const Command& command : commands) {
    const Vec3 before = state.player.position;
    const Events events = step(*scenario.world, scenario.settings, state, command);
    const Verdict verdict = judge(scenario.goal, progress, state.player, events);
    if (verdict == Verdict::reached)
      return score_of(scenario.goal, scenario.settings, progress, before, state.player);
    if (verdict != Verdict::running) break;
  }
  return std::nullopt;
}

Route explore_route(const Scenario& scenario, const search::Options& options, Incumbent& best) {
  Scenario quieter = scenario;
  const EntityGoal buttons = scenario.goal.entity.value_or(EntityGoal{});
  quieter.world = with_more_bystanders(*scenario.world, buttons.start.slots, buttons.finish.slots);
  if (!quieter.world) return explore_fairly(scenario, scenario, options, best).route;
  Explored first = explore_fairly(scenario, quieter, options, best);
  // What was taken for a digit may have been a gate.
  const Level& level = *scenario.world->level;
  const auto is_solid = [&](Slot part) { return level.entities[part].solidity == Solidity::solid; };
  const bool may_be_barred =
      !best.has_run() && std::ranges::any_of(stopwatch_of(level, buttons.start.slots), is_solid);
  if (!(first.was_misled || may_be_barred) || first.route.stopped_early) return std::move(first.route);
  Route again = explore_fairly(scenario, scenario, options, best).route;
  again.simulated_frames += first.route.simulated_frames;
  return again;
}

Route explore_route(const Scenario& scenario, const search::Options& options, const RouteListener& on_best) {
  Incumbent best(scenario, on_best);
  return best.finish(explore_route(scenario, options, best));
}

void explore_within_checks(const Scenario& scenario, const search::Options& options, Incumbent& best,
                           Route& search) {
  if (search.stopped_early || scenario.goal.objective || !best.has_run() || best.passing_cost()) return;
  const CourseModel course(scenario);
  const EscortedModel model(course, best.checks(), kMostClockFrames + 1);
  search::Options slower = options;
  slower.effort_scale *= kEscortedEffort;
  if (options.on_phase)
    slower.on_phase = [&](const std::string& phase) { options.on_phase("within the checks: " + phase); };
  const auto offer = [&](const search::Itinerary<Maneuver>& run) { best.offer(course.commands(run.moves)); };
  const auto result = search::Explorer<EscortedModel>(model, slower, offer).run(kEscortedPatience);
  search.simulated_frames += result.simulated_frames;
  search.stopped_early = result.stopped_early;
}

}  // namespace strafeopt::goldsrc
