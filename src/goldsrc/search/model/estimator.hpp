#pragma once

#include <memory>

#include "goldsrc/search/model/search_state.hpp"
#include "goldsrc/search/routing/heuristic.hpp"

namespace strafeopt::goldsrc {

// The cost that a state is expected to finish with. Copies share the distance field.
class Estimator {
 public:
  // The scenario and the sprint must outlive it.
  Estimator(const Scenario& scenario, const Sprint& sprint, Optimism optimism);

  const Pace& pace() const { return pace_; }
  double estimate(const SearchState& state) const { return estimate(state, cost_to_go(state).seconds); }
  double estimate(const SearchState& state, double seconds_to_go) const {
    return pace_.is_race ? (state.elapsed_ms + 1000 * seconds_to_go) * frames_per_ms_
                         : estimate_objective(state, seconds_to_go);
  }
  CostToGo cost_to_go(const SearchState& state) const;
  bool has_box_ahead(int waypoint) const {
    return scenario_->goal.reach || scenario_->goal.entity ||
           waypoint < std::ssize(scenario_->goal.waypoints);
  }
  // For many players who head for one box.
  void costs_to_go(std::span<const Player* const> players, int waypoint, std::span<CostToGo> results) const {
    heuristic_->bearings(players, waypoint, variant_, results);
  }

  // No one way to value height and speed suits every route.
  int variant_count() const;
  Estimator variant(int index) const;
  // In place of the guess that the estimate makes.
  void expect(int frames);
  Estimator pessimistic() const { return {*scenario_, *sprint_, Optimism::wary}; }

 private:
  double estimate_objective(const SearchState& state, double seconds_to_go) const;

  const Scenario* scenario_;
  const Sprint* sprint_;
  std::shared_ptr<const Heuristic> heuristic_;
  Pace pace_;
  double frames_per_ms_;
  HeuristicVariant variant_;
  double carve_;
};

}  // namespace strafeopt::goldsrc
