#include "goldsrc/search/explore/escorted_model.hpp"

#include "goldsrc/game/entities/level.hpp"

namespace strafeopt::goldsrc {
namespace {

// In units, and in units a second. A lift that is six frames on is nearer than this.
constexpr double kMostTwinDistance = 24;
constexpr double kMostTwinSpeed = 100;

bool keeps_up(const Scenario& scenario, EscortedModel::Twin& twin, std::span<const Command> commands) {
  for (const Command& command : commands) {
    if (twin.has_arrived) break;
    const Events events = step(*scenario.world, scenario.settings, twin.sim, command);
    const Verdict verdict = judge(scenario.goal, twin.progress, twin.sim.player, events);
    twin.has_arrived = verdict == Verdict::reached;
    if (verdict != Verdict::running && !twin.has_arrived) return false;
  }
  return true;
}

bool is_beside(const EscortedModel::Twin& twin, const SearchState& own) {
  return length(twin.sim.player.position - own.player.position) < kMostTwinDistance &&
         length(twin.sim.player.velocity - own.player.velocity) < kMostTwinSpeed &&
         (twin.progress.timer_start > 0) == (own.progress.timer_start > 0) &&
         twin.progress.waypoint == own.progress.waypoint;
}

}  // namespace

EscortedModel::State EscortedModel::start() const {
  State state{model_.start()};
  for (const Scenario& other : others_)
    state.twins.push_back({{other.start, without_bystanders(*other.world, other.start_world)}});
  return state;
}

// Twins that have drifted apart are the likelier to be lost.
search::Descriptor EscortedModel::descriptor(const State& state) const {
  search::Descriptor descriptor = model_.descriptor(state.own);
  double drift = 0;
  for (const Twin& twin : state.twins)
    drift = std::max(drift, length(twin.sim.player.position - state.own.player.position));
  descriptor.fatigue += static_cast<float>(drift);
  return descriptor;
}

Outcome EscortedModel::roll_out(State& state, const Move& move) const {
  static thread_local std::vector<Command> commands;
  commands.clear();
  Outcome outcome = model_.roll_out(state.own, move, &commands);
  const bool has_finished = outcome.status == Status::finished;
  if (has_finished) commands.resize(commands.size() + spare_frames_, Command{commands.back()});
  for (std::size_t index = 0; index < others_.size() && outcome.status != Status::dead; ++index) {
    Twin& twin = state.twins[index];
    if (!keeps_up(others_[index], twin, commands) ||
        !(twin.has_arrived || (!has_finished && is_beside(twin, state.own))))
      outcome.status = Status::dead;
  }
  return outcome;
}

search::Approach EscortedModel::approach(State& state, const Move& move, const search::Aim& aim) const {
  SearchState alone = state.own;
  search::Approach approach = model_.approach(alone, move, aim);
  if (approach.outcome.status != Status::dead) approach.outcome = roll_out(state, move);
  return approach;
}

void EscortedModel::roll_out_all(const search::TrialSource<State, Move>& next_trials) const {
  for (auto trials = next_trials(); !trials.empty(); trials = next_trials()) {
    for (auto& trial : trials) trial.outcome = roll_out(trial.state, trial.move);
  }
}

std::size_t EscortedModel::heap_bytes(const State& state) const {
  return (state.twins.size() + 1) * model_.heap_bytes(state.own) + state.twins.size() * sizeof(Twin);
}

}  // namespace strafeopt::goldsrc
