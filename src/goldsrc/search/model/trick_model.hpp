#pragma once

#include <memory>

#include "goldsrc/search/model/estimator.hpp"
#include "goldsrc/search/model/transition.hpp"

namespace strafeopt::goldsrc {

// The game as the beam search sees it when the goal is about a trick: a jump to measure, or a technique to
// work in. The goal must see every frame, so there are no batches.
class TrickModel {
 public:
  using Control = goldsrc::Control;
  using State = SearchState;

  // A state's estimate is worse by `urge` cost units for each technique that it has yet to use.
  TrickModel(const Scenario& scenario, double urge);

  State start() const { return transition_->start(); }
  Pace pace() const { return estimator_.pace(); }
  void controls(const State& state, int frames, std::vector<Control>& out) const;
  Outcome advance(State& state, const Control& control, int frames) const;
  Place place(const State& state) const;
  Control vary(Control control, Random random) const;

  std::vector<Command> commands(std::span<const Control> controls) const {
    return transition_->commands(controls);
  }

 private:
  double expected_distance(const State& state) const;
  double tricks_to_go(const State& state, const Control& control) const;

  std::shared_ptr<const Transition> transition_;
  Estimator estimator_;
  double urge_;
};

}  // namespace strafeopt::goldsrc
