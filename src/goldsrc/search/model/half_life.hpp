#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/model.hpp"
#include "goldsrc/search/model/estimator.hpp"
#include "goldsrc/search/model/transition.hpp"

namespace strafeopt::goldsrc {

// Either game as the beam search sees it: a transition, an estimator, a menu of controls and a batch stepper.
// Copies share the tables and the distance field.
class HalfLife {
 public:
  using Control = goldsrc::Control;

  using State = SearchState;
  using Child = Branch<State, Control>;
  using Runner = Follower<State, Control>;

  // `script` holds the commands that Control::scripted refers to.
  explicit HalfLife(const Scenario& scenario, std::span<const Command> script = {});

  State start() const;
  Pace pace() const { return estimator_.pace(); }
  void controls(const State& state, int frames, std::vector<Control>& out) const;
  Outcome advance(State& state, const Control& control, int frames) const;
  double branch(std::span<const State> parents, int frames, std::vector<Child>& children) const;
  double follow(std::span<Runner> runners, bool estimates) const;
  Control vary(Control control, Random random) const;
  Control instinct(const State& state) const;
  int outlook_count() const;
  HalfLife with_outlook(int index) const;
  HalfLife wary() const;
  // For a race whose length is known from another run.
  void expect(int frames) { estimator_.expect(frames); }

  Place place(const State& state) const { return place_of(transition_->scenario, state); }

  // The commands that the controls give, a frame each, in the scalar simulator on the whole scene.
  std::vector<Command> commands(std::span<const Control> controls) const;

 private:
  std::shared_ptr<const Transition> transition_;
  Estimator estimator_;
};

}  // namespace strafeopt::goldsrc
