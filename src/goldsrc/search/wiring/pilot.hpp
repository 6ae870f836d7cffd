#pragma once

#include "goldsrc/search/explore/course_model.hpp"
#include "goldsrc/search/wiring/planner.hpp"

namespace strafeopt::goldsrc {

// Reads a guide for real states: what each is worth, and which moves would follow it.
class Pilot {
 public:
  struct Bearing {
    // -1 if the guide knows nothing of the place.
    int berth = -1;
    float cost = 0;
  };

  Pilot(const Scenario& scenario, const CourseModel& model, const Planner& planner)
      : scenario_(scenario), level_(*scenario.world->level), model_(model), planner_(planner) {}

  Bearing bearing_of(const Guide& guide, const SearchState& state) const;
  Maneuver move_from(const Guide& guide, int berth, const SearchState& state, Random& random) const;
  // Where the guide leads within so many units, for the feet.
  Vec3 point_ahead(const Guide& guide, int berth, double reach) const;
  // With no key held but what keeps the stance.
  Maneuver wait(const Player& player, int msec) const;
  // Null unless the player stands on something that is moving.
  const EntityState* ride_of(const SearchState& state) const;

 private:
  Bearing bearing_at(const Guide& guide, const Vec3& centre, double lift, const WorldState& world) const;
  float work_done(const Guide& guide, int berth, const WorldState& world) const;
  Maneuver push(const Haul& haul, const SearchState& state, Random& random) const;
  Maneuver work(Slot slot, const SearchState& state, Random& random) const;
  std::uint16_t frames(double msec) const;

  const Scenario& scenario_;
  const Level& level_;
  const CourseModel& model_;
  const Planner& planner_;
};

}  // namespace strafeopt::goldsrc
