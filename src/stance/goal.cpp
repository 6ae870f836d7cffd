#include "stance/goal.hpp"

#include "stance/simulator.hpp"

namespace strafeopt::stance {
namespace {

std::string activity_of(const Player& player) {
  if (player.clamber_ms > 0) return "clamber";
  if (player.sliding) return "slide";
  return player.airborne ? "fall" : name_in(stance_names(), player.stance);
}

Sample sample_of(const Player& player, const Input& input) {
  Sample sample{player.time_ms / 1000.0,
                player.position,
                player.velocity,
                player.facing,
                name_in(move_names(), input.move),
                name_in(mode_names(), player.mode()) + ", " + activity_of(player)};
  if (input.action != Action::none) sample.keys += " " + name_in(action_names(), input.action);
  if (player.sliding) sample.marks |= kRampMark;
  return sample;
}

}  // namespace

Outcome step_to_goal(const Scenario& scenario, Progress& progress, const Input& input) {
  const Goal& goal = scenario.goal;
  Player& player = progress.player;
  const Observation before = observe(player);
  step(scenario, player, input);
  ++progress.frame;
  if (goal.unheard && player.heard) return {Status::dead, 1};
  if (goal.maximize_flags) {
    progress.watch.see(scenario, before, observe(player));
    if (progress.frame == goal.frames) return {Status::finished, 1, -1.0 * progress.watch.flags};
  } else if (goal.reach && goal.reach->contains(horizontal(player.position))) {
    return {Status::finished, 1,
            progress.frame - 1 +
                goal.reach->entry_fraction(horizontal(before.position), horizontal(player.position))};
  }
  return {Status::running, 1};
}

Run judge_run(const Scenario& scenario, std::span<const Input> script) {
  const Goal& goal = scenario.goal;
  const auto distance = [&](const Vec3& p) { return goal.reach ? goal.reach->distance(horizontal(p)) : 0; };
  Progress progress{scenario.start};
  const Player& player = progress.player;
  Run run{.samples = {sample_of(player, {})}};
  Miss miss{distance(player.position), 0, player.position, "the inputs end first"};
  for (const Input& input : script) {
    if (goal.is_set() && progress.frame == goal.frames) {
      miss.reason = "goal.max_frames have passed";
      break;
    }
    const Player before = player;
    const Outcome outcome = step_to_goal(scenario, progress, input);
    Sample& sample = run.samples.emplace_back(sample_of(player, input));
    if (player.airborne && !before.airborne && input.action == Action::jump) sample.marks |= kJumpMark;
    if (player.stance == Stance::crouch && before.stance != Stance::crouch) sample.marks |= kDuckMark;
    if (std::count(run.techniques.begin(), run.techniques.end(), activity_of(player)) == 0) {
      run.techniques.push_back(activity_of(player));
    }
    if (distance(player.position) < miss.distance) {
      miss = {distance(player.position), progress.frame, player.position, miss.reason};
    }
    if (outcome.status == Status::dead)
      miss.reason = "a listener hears frame " + std::to_string(progress.frame);
    run.reached = outcome.status == Status::finished;
    if (run.reached) run.score = std::abs(outcome.cost);
    if (outcome.status != Status::running) break;
  }
  if (goal.is_set() && !run.reached) run.miss = miss;
  return run;
}

}  // namespace strafeopt::stance
