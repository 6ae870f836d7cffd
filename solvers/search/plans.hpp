#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "core/model.hpp"

namespace strafeopt::search {

inline constexpr double kNoCost = std::numeric_limits<double>::infinity();

// A run as the search holds it: a control for each frame.
template <class Control>
struct Attempt {
  std::vector<Control> controls;
  bool finished = false;
  // The true cost if finished; otherwise a measure of how much was left to do.
  double cost = kNoCost;

  bool beats(const Attempt& other) const { return finished != other.finished ? finished : cost < other.cost; }
};

// Steps through the controls, with one call for each stretch of equal ones, until the run ends.
template <Model M>
Outcome follow(const M& model, typename M::State& state, std::span<const typename M::Control> controls) {
  Outcome outcome;
  int stepped = 0;
  for (auto next = controls.begin(); next != controls.end() && outcome.status == Status::running;) {
    const auto end =
        std::find_if(next, controls.end(), [&](const auto& control) { return !(control == *next); });
    outcome = model.advance(state, *next, static_cast<int>(end - next));
    stepped += outcome.frames;
    next = end;
  }
  outcome.frames = stepped;
  return outcome;
}

// Takes each follower through its controls, by the model's own fast way if it has one. Returns the work.
template <Model M>
double follow_all(const M& model, std::span<Follower<typename M::State, typename M::Control>> followers,
                  bool estimates = true) {
  if constexpr (FollowingModel<M>) {
    return model.follow(followers, estimates);
  } else {
    double stepped = 0;
    for (auto& follower : followers) {
      follower.outcome = follow(model, follower.state, follower.controls);
      stepped += follower.outcome.frames;
    }
    return stepped * model.pace().frame_work;
  }
}

// The controls from frame `first` on, at most `count` of them.
template <class Control>
std::span<const Control> stretch(const std::vector<Control>& controls, int first, int count) {
  const int size = static_cast<int>(controls.size());
  first = std::min(first, size);
  return std::span(controls).subspan(first, std::min(count, size - first));
}

// Every child of every parent, by the model's own fast way if it has one. Returns the work.
template <Model M>
double branch_all(const M& model, std::span<const typename M::State> parents, int frames,
                  std::vector<Branch<typename M::State, typename M::Control>>& branches) {
  if constexpr (BranchingModel<M>) {
    return model.branch(parents, frames, branches);
  } else {
    branches.clear();
    std::vector<typename M::Control> controls;
    double stepped = 0;
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) {
      controls.clear();
      model.controls(parents[parent], frames, controls);
      for (const auto& control : controls) {
        branches.emplace_back(parents[parent], control, parent);
        branches.back().outcome = model.advance(branches.back().state, control, frames);
        stepped += branches.back().outcome.frames;
      }
    }
    return stepped * model.pace().frame_work;
  }
}

}  // namespace strafeopt::search
