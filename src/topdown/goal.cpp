#include "topdown/goal.hpp"

#include "topdown/game.hpp"

namespace strafeopt::topdown {
namespace {

constexpr int kSettlingFrames = 4 * kFramesPerSecond;

double distance_left(const Scenario& scenario, const Snapshot& state) {
  double distance = scenario.reach ? scenario.reach->distance(state.player.position) : 0;
  for (const auto& [crate, square] : scenario.deliveries) {
    distance += square.distance(state.crates[crate].position);
  }
  return distance;
}

// Lets go of the keys and waits.
bool crates_stay(const Scenario& scenario, Game& game) {
  for (int frame = 0; frame < kSettlingFrames && !scenario.deliveries.empty(); ++frame) game.step(0);
  const Snapshot settled = game.snapshot();
  return std::all_of(scenario.deliveries.begin(), scenario.deliveries.end(), [&](const Delivery& delivery) {
    return delivery.square.contains(settled.crates[delivery.crate].position);
  });
}

Sample sample_of(const Snapshot& state, Keys keys) {
  return {.time = 1.0 * state.frame / kFramesPerSecond,
          .position = state.player.position,
          .velocity = state.player.velocity,
          .keys = keys_text(keys),
          .state = keys == 0 ? "braking" : "moving"};
}

}  // namespace

Vec3 resting_place(const Rules& rules, const Motion& crate) {
  return crate.position + crate.velocity * (1 / std::max(rules.crate_damping, 0.5));
}

std::optional<double> arrival(const Scenario& scenario, const Snapshot& before, const Snapshot& after) {
  if (!scenario.has_goal() || distance_left(scenario, after) > 0) return std::nullopt;
  double fraction =
      scenario.reach ? scenario.reach->entry_fraction(before.player.position, after.player.position) : 0;
  for (const auto& [crate, square] : scenario.deliveries) {
    const Motion& motion = after.crates[crate];
    if (!square.contains(resting_place(scenario.rules, motion))) return std::nullopt;
    const bool was_on = square.contains(before.crates[crate].position);
    const bool was_slow = square.contains(resting_place(scenario.rules, before.crates[crate]));
    fraction = std::max(
        fraction,
        was_on && !was_slow ? 1 : square.entry_fraction(before.crates[crate].position, motion.position));
  }
  return before.frame + fraction;
}

Run judge_run(const Scenario& scenario, std::span<const Keys> script) {
  Game game(scenario);
  Snapshot state = game.snapshot();
  Run run{.samples = {sample_of(state, 0)}};
  Miss miss{distance_left(scenario, state), 0, state.player.position, "the inputs end first"};
  for (const Keys keys : script) {
    if (scenario.has_goal() && state.frame == scenario.max_frames) {
      miss.reason = "goal.max_frames have passed";
      break;
    }
    const Snapshot before = state;
    game.step(keys);
    state = game.snapshot();
    run.samples.push_back(sample_of(state, keys));
    if (const double left = distance_left(scenario, state); left < miss.distance) {
      miss = {left, state.frame, state.player.position, miss.reason};
    }
    if (const auto score = arrival(scenario, before, state)) {
      run.reached = crates_stay(scenario, game);
      if (run.reached) run.score = score;
      miss.reason = "a crate does not stay on its square once the keys are released";
      break;
    }
  }
  if (scenario.has_goal() && !run.reached) run.miss = miss;
  return run;
}

std::string keys_text(Keys keys) {
  std::string text;
  for (unsigned bit = 0; bit < 4; ++bit) {
    if ((keys >> bit & 1U) != 0) text += "udlr"[bit];
  }
  return text.empty() ? "-" : text;
}

}  // namespace strafeopt::topdown
