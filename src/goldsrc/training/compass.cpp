#include "goldsrc/training/compass.hpp"

#include <climits>

namespace strafeopt::goldsrc {

Compass::Compass(const Transition& transition)
    : to_goal_(transition.scenario, transition.sprint, Optimism::bold), start_scenario_(transition.scenario) {
  const Goal& goal = transition.scenario.goal;
  if (!goal.entity || !goal.is_timed()) return;
  start_scenario_.goal = {.avoid_hurt = goal.avoid_hurt,
                          .entity = EntityGoal{EntityGoal::Kind::press, goal.entity->start}};
  to_start_.emplace(start_scenario_, transition.sprint, Optimism::bold);
}

std::span<const CostToGo> Compass::costs_to_go(std::span<const SearchChild> games) {
  costs_.assign(games.size(), {});
  of_leg_.resize(games.size());
  for (int leg = to_start_ ? kWayToStart : 0, next = 0; leg != INT_MAX; leg = next) {
    const Estimator& estimator = to_start_ && leg == kWayToStart ? *to_start_ : to_goal_;
    const int waypoint = std::max(leg, 0);
    if (!estimator.has_box_ahead(waypoint)) break;
    next = INT_MAX;
    players_.clear();
    for (const SearchChild& game : games) {
      const int own = leg_of(game.state);
      if (own == leg) players_.push_back(&game.state.player);
      if (own > leg) next = std::min(next, own);
    }
    estimator.costs_to_go(players_, waypoint, of_leg_);
    for (std::size_t i = 0, taken = 0; taken < players_.size(); ++i) {
      if (players_[taken] == &games[i].state.player) costs_[i] = of_leg_[taken++];
    }
  }
  return costs_;
}

}  // namespace strafeopt::goldsrc
