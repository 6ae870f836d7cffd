#pragma once

#include <optional>

#include "goldsrc/search/model/branch.hpp"

namespace strafeopt::goldsrc {

// The search's cost-to-go for many games at once. Until a timer runs, it leads to the start button.
class Compass {
 public:
  // The transition must outlive it.
  explicit Compass(const Transition& transition);
  Compass(const Compass&) = delete;
  Compass& operator=(const Compass&) = delete;

  const Estimator& estimator() const { return to_goal_; }
  // After so many frames the search gives a run up.
  int max_frames() const {
    return to_goal_.pace().max_frames + (to_start_ ? to_start_->pace().max_frames : 0);
  }
  bool is_before_timer(const SearchState& state) const {
    return to_start_ && state.progress.timer_start == 0;
  }

  // One for each game, until the next call.
  std::span<const CostToGo> costs_to_go(std::span<const SearchChild> games);

 private:
  static constexpr int kWayToStart = -1;

  int leg_of(const SearchState& state) const {
    return is_before_timer(state) ? kWayToStart : state.progress.waypoint;
  }

  Estimator to_goal_;
  Scenario start_scenario_;
  std::optional<Estimator> to_start_;
  std::vector<const Player*> players_;
  std::vector<CostToGo> of_leg_;
  std::vector<CostToGo> costs_;
};

}  // namespace strafeopt::goldsrc
