#pragma once

#include <boost/container/small_vector.hpp>

#include "goldsrc/search/explore/footing.hpp"
#include "goldsrc/search/explore/maneuver_steering.hpp"
#include "goldsrc/search/explore/mechanisms.hpp"

namespace strafeopt::goldsrc {

// One maneuver in progress. The state's world is up to date only once it is over.
class Rollout {
 public:
  // A button or a breakable brush that may come into reach, and from which frame on it is to be pressed.
  struct Button {
    Slot slot;
    int first_frame;
  };

  Rollout(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms,
          SearchState& state, const Maneuver& move, std::shared_ptr<WorldForecast> forecast = nullptr);

  // One frame in the scalar simulator.
  Command step();
  // Brings all but the player up to date with frames that met nothing.
  void pass_frames(int count);

  bool is_over() const { return is_over_; }
  const Outcome& outcome() const { return outcome_; }
  // Of the last frame that `step` ran; the flags are those of the very last.
  const Events& events() const { return events_; }
  SearchState& state() const { return state_; }
  LaggingWorld& world() { return world_; }
  ManeuverSteering& steering() { return steering_; }
  const ManeuverSteering& steering() const { return steering_; }
  std::span<const Button> buttons() const { return {buttons_.data(), buttons_.size()}; }
  // For at most how many frames from here a lane could take over.
  int plain_frames();
  // No press is tried by a player who is further than this from the button's box.
  double press_reach() const;
  // Whether it is pressed only on a frame that ends on the ground.
  bool needs_ground(Slot button) const;
  // Otherwise, a slide along a ramp ends it.
  bool began_in_air() const { return first_medium_ == Medium::air; }

 private:
  bool is_too_early(Slot slot) const;
  bool is_wheel(Slot slot) const;
  void watch(std::span<const Slot> buttons, int first_frame);
  bool may_end_on_ground(const Command& command);
  bool press(Command& command);
  double final_cost(const Vec3& before, const Command& command) const;
  bool is_far_below_target() const;

  bool ends(const Events& events);
  void conclude_frame(const Events& events, bool must_end);

  const Transition& transition_;
  const Scenario& scenario_;
  const BatchRules& rules_;
  SearchState& state_;
  Player& player_;
  const Maneuver& move_;
  LaggingWorld world_;
  ManeuverSteering steering_;
  Medium first_medium_;
  int first_waypoint_;
  boost::container::small_vector<Button, 2> buttons_;
  Outcome outcome_;
  Events events_;
  bool has_flown_;
  bool is_over_ = false;
  int ramp_ms_ = 0;
};

}  // namespace strafeopt::goldsrc
