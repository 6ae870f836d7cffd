#pragma once

#include "search/explore/expansion.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// How unlike `wanted` a state is, as a length. To be ahead matters least, since a move can give that up.
inline float mismatch(const Descriptor& state, const Descriptor& wanted) {
  if (state.layer != wanted.layer || state.is_free != wanted.is_free) return INFINITY;
  const Vec3 offset = state.position - wanted.position;
  const Vec3 onward = unit(horizontal(wanted.velocity));
  const double ahead = dot(offset, onward);
  return static_cast<float>(
      (ahead < 0 ? -ahead : 0.3 * ahead) + 0.7 * horizontal_length(offset - onward * ahead) +
      3 * std::abs(offset.z) + 0.1 * length(state.velocity - wanted.velocity) +
      0.3 * std::abs(state.speed - wanted.speed) + std::abs(state.fatigue - wanted.fatigue) +
      (state.gait != wanted.gait ? 15 : 0) + (state.reserve < wanted.reserve ? 10 : 0));
}

// A move that was once made.
template <class Move>
struct PlannedMove {
  Descriptor from;
  Move move;
  Descriptor to;
};

// Appends the moves as they go from `state`, until one ends the run.
template <ExplorableModel M>
void add_to_plan(const M& model, typename M::State state, std::span<const typename M::Move> moves,
                 std::vector<PlannedMove<typename M::Move>>& plan) {
  Descriptor from = model.descriptor(state);
  for (const auto& move : moves) {
    const Status status = model.roll_out(state, move).status;
    plan.push_back({from, move, model.descriptor(state)});
    from = plan.back().to;
    if (status != Status::running) return;
  }
}

// Makes a real run of a plan whose moves need not quite join up. From a few states it tries variations of
// each move, and keeps those that end soonest and most like the plan. Where all are lost, it goes back and
// comes again wider.
template <ExplorableModel M>
class Tracker {
 public:
  using Move = typename M::Move;

  Tracker(const M& model, WorkBudget& work_budget, std::uint64_t seed)
      : model_(model), work_budget_(work_budget), random_(seed) {
    beams_.push_back({{model.start(), model.descriptor(model.start())}});
  }

  // Goes on from `moves_made()`. If the run does not finish, that is then the move which could not be made.
  Itinerary<Move> run(std::span<const PlannedMove<Move>> plan) {
    std::size_t effort = 0;
    std::size_t hardest = 0;
    while (!work_budget_.stopped()) {
      const std::size_t index = moves_made();
      Itinerary<Move> finished;
      const auto is_at = [](const Beam& beam, const Descriptor& wanted) {
        return !beam.empty() && mismatch(beam[0].descriptor, wanted) < kTuning.exact;
      };
      Beam beam;
      if (effort == 0 && is_at(beams_.back(), plan[index].from)) beam = step(plan[index], {1, 1}, finished);
      if (!finished.finished && !is_at(beam, plan[index].to))
        beam = step(plan[index], kTuning.efforts[effort], finished);
      if (finished.finished) return finished;
      if (!beam.empty() && index + 1 < plan.size()) {
        beams_.push_back(std::move(beam));
        if (index > hardest) effort = 0;
        continue;
      }
      hardest = std::max(hardest, index);
      if (++effort == kTuning.efforts.size()) break;
      go_back_to(index - std::min(index, kTuning.efforts[effort].moves_back));
    }
    return {};
  }

  std::size_t moves_made() const { return beams_.size() - 1; }
  void go_back_to(std::size_t index) { beams_.resize(std::min(beams_.size(), index + 1)); }

 private:
  static constexpr const TrackerTuning& kTuning = kTrackerTuning;
  using Beam = std::vector<ArchivedState<M>>;

  struct Child {
    float cost = 0;
    std::size_t parent = 0;
    Trial<typename M::State, Move>* trial = nullptr;
    Descriptor descriptor;
  };

  void draw_trials(const PlannedMove<Move>& planned, const TrackerTuning::Effort& effort) {
    const Beam& parents = beams_.back();
    trials_.assign(std::min(effort.states, parents.size()), {});
    for (std::size_t index = 0; index < trials_.size(); ++index) {
      const auto& state = parents[index].state;
      trials_[index].push_back({state, planned.move});
      for (int count = 1; count < effort.moves; ++count) {
        const Aim aim{.point = planned.to.position, .onward = unit(horizontal(planned.to.velocity))};
        const bool is_new = random_.chance(effort.new_share);
        trials_[index].push_back(
            {state, is_new ? model_.propose(state, aim, random_) : model_.vary(planned.move, random_)});
      }
    }
  }

  Beam step(const PlannedMove<Move>& planned, const TrackerTuning::Effort& effort,
            Itinerary<Move>& finished) {
    draw_trials(planned, effort);
    run_trials(
        model_, trials_.size(), trials_.size() == 1 ? 1 : work_budget_.threads(),
        [&](std::size_t index) -> Trials<M>& { return trials_[index]; }, [](std::size_t /*index*/) {});
    const Beam& parents = beams_.back();
    std::vector<Child> children;
    std::uint64_t frames = 0;
    for (std::size_t index = 0; index < trials_.size(); ++index) {
      for (auto& trial : trials_[index]) {
        const Outcome& outcome = trial.outcome;
        frames += outcome.frames;
        if (outcome.status == Status::finished && (!finished.finished || outcome.cost < finished.cost))
          finished = {Trail(parents[index].trail, trial.move).moves(), true, outcome.cost};
        if (outcome.status != Status::running) continue;
        const Descriptor end = model_.descriptor(trial.state);
        if (const float apart = mismatch(end, planned.to); apart < kTuning.lost)
          children.push_back({apart + kTuning.speed * end.time, index, &trial, end});
      }
    }
    work_budget_.spend(static_cast<double>(frames), frames);
    std::ranges::stable_sort(children, {}, &Child::cost);
    Beam beam;
    for (const Child& child : children) {
      const auto is_twin = [&](const ArchivedState<M>& kept) {
        return mismatch(child.descriptor, kept.descriptor) < kTuning.twins;
      };
      if (beam.size() == effort.states || std::ranges::any_of(beam, is_twin)) continue;
      beam.push_back({std::move(child.trial->state),
                      child.descriptor,
                      {parents[child.parent].trail, child.trial->move}});
    }
    return beam;
  }

  const M& model_;
  WorkBudget& work_budget_;
  Random random_;
  // Before each move of the plan so far.
  std::vector<Beam> beams_;
  // By parent.
  std::vector<Trials<M>> trials_;
};

}  // namespace strafeopt::search
