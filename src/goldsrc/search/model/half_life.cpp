#include "goldsrc/search/model/half_life.hpp"

#include "goldsrc/search/model/branch.hpp"
#include "goldsrc/search/model/menu.hpp"

namespace strafeopt::goldsrc {

HalfLife::HalfLife(const Scenario& scenario, std::span<const Command> script)
    : transition_(std::make_shared<Transition>(scenario, script)),
      estimator_(transition_->scenario, transition_->sprint, Optimism::bold) {}

HalfLife::State HalfLife::start() const { return transition_->start(); }

void HalfLife::controls(const State& state, int frames, std::vector<Control>& out) const {
  FreeRegion region;
  const bool has_region =
      transition_->find_region(region, state, state.player.ducked, transition_->path_of(state, frames));
  list_controls(*transition_, estimator_, state, frames, has_region && !region.cramped, out);
}

Outcome HalfLife::advance(State& state, const Control& control, int frames) const {
  Outcome outcome;
  while (outcome.frames < frames && outcome.status == Status::running)
    transition_->step_frame(state, control, outcome);
  if (outcome.status == Status::running) outcome.cost = estimator_.estimate(state);
  return outcome;
}

double HalfLife::branch(std::span<const State> parents, int frames, std::vector<Child>& children) const {
  return branch_in_batches(*transition_, estimator_, parents, frames, children);
}

double HalfLife::follow(std::span<Runner> runners, bool estimates) const {
  return follow_in_batches(*transition_, estimator_, runners, estimates);
}

Control HalfLife::vary(Control control, Random random) const { return vary_control(control, random); }

Control HalfLife::instinct(const State& state) const {
  return default_control(*transition_, estimator_, state);
}

int HalfLife::outlook_count() const { return estimator_.variant_count(); }

HalfLife HalfLife::with_outlook(int index) const {
  HalfLife model = *this;
  model.estimator_ = estimator_.variant(index);
  return model;
}

HalfLife HalfLife::wary() const {
  HalfLife model = *this;
  model.estimator_ = estimator_.pessimistic();
  return model;
}

std::vector<Command> HalfLife::commands(std::span<const Control> controls) const {
  return transition_->commands(controls);
}

}  // namespace strafeopt::goldsrc
