#pragma once

#include <optional>
#include <vector>

#include "goldsrc/search/routing/way_cost.hpp"

namespace strafeopt::goldsrc {

// Where a player should head, and how long it will take from here.
struct CostToGo {
  float seconds = 0;
  // Towards a point a little way along the route. Not of unit length.
  Vec3f aim;
};

inline Vec3f motion_of(const Player& player) {
  return {player.velocity.x + player.base_velocity.x, player.velocity.y + player.base_velocity.y,
          player.velocity.z};
}

// Estimates the time to go through a goal's waypoints to its box.
class Heuristic {
 public:
  Heuristic(const Scenario& scenario, const Sprint& sprint, Optimism optimism);

  CostToGo bearing(const Player& player, int waypoint, HeuristicVariant variant) const;
  // The same for many, which is several times faster for each.
  void bearings(std::span<const Player* const> players, int waypoint, HeuristicVariant variant,
                std::span<CostToGo> results) const;
  bool has_ramps() const { return has_ramps_; }

 private:
  bool survey(double spacing, const Box& bounds, const std::vector<Box>& boxes);
  void chain(Leg& before, const Box& waypoint, const Leg& after) const;
  int first_way_at(const Field& field, const Vec3f& p) const;
  int way_beside(const Field& field, const Vec3f& p) const;
  int way_in(const Field& field, int column, float height, float slack) const;
  CostToGo along(const Leg& leg, WayCost& way_cost) const;
  float after_landing(const Leg& leg, const WayCost& way_cost) const;
  float off_field_seconds(const Leg& leg, const Player& player) const;
  float arrival_seconds(const Player& player, float seconds) const;

  // In slow_media.cpp.
  const Way* slow_way_at(const Field& field, const Vec3& p, Span::Medium medium) const;
  std::optional<CostToGo> near_slow_medium(const Leg& leg, const WayCost& way_cost) const;
  std::optional<float> after_dive(const Leg& leg, const Player& player, float depth) const;
  float in_water_jump(const Leg& leg, const WayCost& way_cost) const;
  CostToGo through_slow_medium(const Leg& leg, const Way& way, Vec3 p, Vec3 v) const;

  const Scenario& scenario_;
  const Sprint& sprint_;
  Optimism optimism_;
  std::optional<Terrain> terrain_;
  std::vector<Leg> legs_;
  bool has_ramps_ = false;
};

}  // namespace strafeopt::goldsrc
