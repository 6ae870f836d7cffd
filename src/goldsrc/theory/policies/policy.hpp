#pragma once

#include <functional>

#include "frame/strafe.hpp"
#include "goldsrc/task/route.hpp"
#include "goldsrc/task/scenario.hpp"

// A policy chooses each frame's command from the present state alone, with the forward key and the yaw.
namespace strafeopt::goldsrc {

// A policy's view of one state: it can try commands without running them. Yaws are in steps, and may wrap.
class PolicyView {
 public:
  PolicyView(const Scenario& scenario, const Player& player)
      : PolicyView(scenario, player, scenario.start_world) {}
  PolicyView(const Scenario& scenario, const Player& player, WorldState world)
      : scenario_(scenario), player_(player), world_(std::move(world)) {}

  const Scenario& scenario() const { return scenario_; }
  const Player& player() const { return player_; }
  std::uint64_t trials() const { return trials_; }

  Command forward(int yaw) const;
  Command no_keys(int yaw) const;
  Frame attempt(const Command& command);

  double tau() const;
  bool on_ground() const;
  // The push that `forward` gives.
  frame::Push push() const;
  // The horizontal velocity that the push will meet, after any friction, were nothing in the way.
  Vec3 velocity_before_push() const;
  // The direction of travel; at rest, that of the goal, or else the start's yaw.
  Vec3 heading() const;

 private:
  const Scenario& scenario_;
  Player player_;
  WorldState world_;
  std::uint64_t trials_ = 0;
};

int nearest_yaw(const Vec3& direction);

// The yaw at an angle from `ahead`, on the side of `aside`. Both are horizontal unit vectors, at right
// angles.
int yaw_between(const Vec3& ahead, const Vec3& aside, double cosine);

inline Vec3 to_the_left(const Vec3& ahead) { return {-ahead.y, ahead.x, 0}; }

// Whether the frame ended with the velocity wiped out, as rounding sometimes does to a player on a ramp.
bool stopped_dead(const Frame& frame);

using Policy = std::function<Command(PolicyView&)>;

// Flies until the goal is reached or lost, `should_stop` says so, or a `reach` goal has had two minutes.
Route run_policy(const Scenario& scenario, const Policy& policy,
                 const std::function<bool()>& should_stop = {});

}  // namespace strafeopt::goldsrc
