#pragma once

#include <optional>
#include <vector>

#include "goldsrc/guide/field.hpp"

namespace strafeopt::goldsrc {

// Where a player should head, and how long it will take from here.
struct Bearing {
  float seconds = 0;
  // Towards a point a little way along the route. Not of unit length.
  Vec3f aim;
};

// Estimates the time to go through a goal's waypoints to its box.
class Guide {
 public:
  Guide(const Scenario& scenario, const Sprint& sprint, Daring daring);

  // `height_worth`, from 0 to 1, is the share of a fall's energy that is expected to become speed.
  Bearing bearing(const Player& player, int waypoint, float height_worth) const;
  bool has_ramps() const { return has_ramps_; }

 private:
  struct Leg {
    Field field;
    // What follows the box: as in Way, and the direction in which to leave, if any.
    float run = 0;
    float rest = 0;
    Vec3f onward;
  };

  struct Motion;

  bool survey(double spacing, const Box& bounds, const std::vector<Box>& boxes);
  void chain(Leg& before, const Box& waypoint, const Leg& after) const;
  int first_way_at(const Field& field, const Vec3f& p) const;
  Bearing along(const Leg& leg, const Way& way, const Motion& motion) const;
  Bearing through_slow_medium(const Leg& leg, const Way& way, const Motion& motion) const;
  Bearing off_the_field(const Leg& leg, const Motion& motion) const;
  float run_seconds(const Motion& motion, float run, float floor) const;
  float turn_seconds(const Motion& motion, const Vec3f& aim) const;
  float shortfall_seconds(const Way& way, const Motion& motion) const;
  float arrival_seconds(const Motion& motion, float seconds) const;

  const Scenario& scenario_;
  const Sprint& sprint_;
  Daring daring_;
  std::optional<Terrain> terrain_;
  std::vector<Leg> legs_;
  bool has_ramps_ = false;
};

}  // namespace strafeopt::goldsrc
