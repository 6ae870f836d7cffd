#include "goldsrc/search/routing/expected_objective.hpp"

namespace strafeopt::goldsrc {
namespace {

// Pushing into a ramp wastes part of each strafe.
constexpr double kRampStrafeShare = 0.7;

// On a ramp the best run dives, and carves back to level just in time to turn all of the fall into horizontal
// speed.
double speed_from_dive(const Sprint& sprint, double gravity, const Vec3& velocity, const Vec3& ramp,
                       double seconds, double carve) {
  const Vec3 v = velocity - ramp * std::min(0.0, dot(velocity, ramp)) * 0.5;
  const double dive = gravity * (1 - ramp.z * ramp.z);
  const double diving = std::clamp((carve * seconds + v.z) / (dive + carve), 0.0, seconds);
  const double carving = seconds - diving;
  const double deepest = dive * diving - v.z;
  const double drop = (deepest - v.z) / 2 * diving + (deepest - carve * carving / 2) * carving;
  const double left_over = deepest - carve * carving;
  const double square =
      dot(v, v) + kRampStrafeShare * sprint.air_gain * seconds + 2 * gravity * drop - left_over * left_over;
  return std::sqrt(std::max(0.0, square));
}

double speed_from_strafing(const Sprint& sprint, const Player& player, double seconds) {
  const double speed = horizontal_length(player.velocity);
  double square = speed * speed;
  if (player.on_ground() && speed < sprint.take_off_speed) {
    const double on_foot = sprint.time_to_speed(static_cast<float>(speed), sprint.take_off_speed);
    const double spent = std::min(on_foot, seconds);
    square += (sprint.take_off_speed * sprint.take_off_speed - square) * spent / std::max(on_foot, 1e-9);
    seconds -= spent;
  }
  return std::sqrt(square + sprint.air_gain * seconds);
}

// Where the speed settles, the present one counts only for the first seconds, however many are left.
double distance_from_strafing(const Sprint& sprint, const Player& player, double seconds) {
  const double unsettled = seconds / (1 + seconds * sprint.settling_rate);
  return (horizontal_length(player.velocity) + speed_from_strafing(sprint, player, unsettled)) / 2 *
             unsettled +
         sprint.settled_speed * (seconds - unsettled);
}

// How far the player can still rise. A fall is trusted for half a second, since there may be a floor.
double lift(const Sprint& sprint, const Player& player, double gravity, bool can_climb, double seconds) {
  const Vec3 v = player.velocity;
  const double climb = can_climb ? std::min(horizontal_length(v), sprint.turn_rate * seconds / 4) : 0;
  const double rise = std::sqrt(std::max(0.0, v.z) * std::max(0.0, v.z) + climb * climb);
  const double rising = std::min(seconds, rise / gravity);
  return rising * (rise - gravity * rising / 2) + std::min(seconds - rising, 0.5) * std::min(0.0, v.z);
}

}  // namespace

double expected_objective(const Scenario& scenario, const Sprint& sprint, const Player& player,
                          const Vec3& ramp, double seconds, double carve) {
  const Objective& objective = *scenario.goal.objective;
  if (objective.kind == Objective::Kind::energy) {
    return objective.value(player, scenario.settings) +
           (objective.minimize ? 0 : sprint.air_gain * seconds / 2);
  }
  const double gravity = std::max(1.0, scenario.settings.gravity * player.gravity_scale);
  const Vec3 v = player.velocity;
  const double speed = horizontal_length(v);
  const auto top_speed = [&] {
    return ramp.z > 0 ? speed_from_dive(sprint, gravity, v, ramp, seconds, carve)
                      : speed_from_strafing(sprint, player, seconds);
  };
  if (objective.kind == Objective::Kind::speed) {
    return objective.minimize ? std::max(speed / 10, speed - sprint.brake_rate * seconds) : top_speed();
  }

  const double sign = objective.minimize ? -1 : 1;
  const Vec3 wanted =
      objective.kind == Objective::Kind::height ? Vec3{0, 0, sign} : objective.direction * sign;
  const double flat = horizontal_length(wanted);
  // The part of the velocity that has yet to be turned, and the time that takes.
  const double astray = std::max(0.0, speed * flat - dot(horizontal(v), wanted));
  const double turning = std::sqrt(2 * astray * speed) / sprint.turn_rate;
  if (objective.kind == Objective::Kind::velocity) {
    return sign * (top_speed() * flat - astray * std::max(0.1, 1 - seconds / std::max(turning, 1e-9)) +
                   v.z * wanted.z);
  }
  const double distance =
      ramp.z > 0 ? (speed + top_speed()) / 2 * seconds : distance_from_strafing(sprint, player, seconds);
  return sign * (dot(player.position, wanted) + distance * flat - astray * std::min(seconds, turning / 3) +
                 lift(sprint, player, gravity, ramp.z > 0 && wanted.z > 0, seconds) * wanted.z);
}

}  // namespace strafeopt::goldsrc
