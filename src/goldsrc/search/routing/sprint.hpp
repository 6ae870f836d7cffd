#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "frame/strafe.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The forward key's push under a scenario's settings.
frame::Push key_push(const Scenario& scenario, bool on_ground, bool ducked);

// How a player gains speed in a straight line over open ground: on foot while that is faster, then in the
// air. These are estimates to rank by, in seconds; no bound rests on them.
class Sprint {
 public:
  explicit Sprint(const Scenario& scenario);

  // The time to cover a distance from a speed.
  float time(float speed, float distance) const {
    const Point from = at_speed(speed);
    const float end = from.distance + distance;
    const float index = std::min(std::sqrt(end) * per_root_, kEntries - 1.001F);
    const auto whole = static_cast<int>(index);
    const float reached =
        times_[whole] + (times_[whole + 1] - times_[whole]) * (index - static_cast<float>(whole));
    return std::max(0.0F, reached - from.time) + (end > kRange ? (end - kRange) / top_speed_ : 0);
  }

  float time_to_speed(float speed, float wanted) const {
    return at_speed(wanted).time - at_speed(speed).time;
  }

  // The growth of the square of the speed in the air, per second.
  float air_gain = 0;
  // The sideways acceleration of a strafe, and the most with which the player can brake.
  float turn_rate = 0;
  float brake_rate = 0;
  // Above this, the air is faster than the ground.
  float take_off_speed = 0;
  // Under the bunnyhop cap, the speed at which ducktaps lose all that strafes gain, and the share of any
  // difference from it that goes each second. Both are 0 if the speed never settles.
  float settled_speed = 0;
  float settling_rate = 0;
  // Rounded down.
  float jump_speed = 0;

  static constexpr int kEntries = 2048;
  static constexpr float kSpeedStep = 2;
  static constexpr float kRange = 400'000;

  // When and where a sprint from rest has this speed.
  struct Point {
    float time = 0;
    float distance = 0;
  };

  // What `time` reads, for its twin in vector code.
  struct Tables {
    const Point* points;
    const float* times;
    float per_root;
    float top_speed;
  };
  Tables tables() const { return {points_.data(), times_.data(), per_root_, top_speed_}; }

 private:
  Point at_speed(float speed) const {
    const float index = std::min(speed, top_speed_) * (1 / kSpeedStep);
    const auto whole = static_cast<int>(index);
    const float part = index - static_cast<float>(whole);
    const Point& a = points_[whole];
    const Point& b = points_[whole + 1];
    return {a.time + (b.time - a.time) * part, a.distance + (b.distance - a.distance) * part};
  }

  std::vector<Point> points_;
  // By the square root of the distance, which keeps the start fine.
  std::vector<float> times_;
  float per_root_ = (kEntries - 1) / std::sqrt(kRange);
  float top_speed_ = 0;
};

}  // namespace strafeopt::goldsrc
