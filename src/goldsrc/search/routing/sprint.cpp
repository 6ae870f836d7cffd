#include "goldsrc/search/routing/sprint.hpp"

#include "goldsrc/theory/pushes.hpp"

namespace strafeopt::goldsrc {
namespace {

// A ducktap's fall from 18 units, at the usual gravity.
constexpr double kDucktapSeconds = 0.21;
constexpr double kLeastGain = 5000;

double part_seconds(const Scenario& scenario) { return split_frame(scenario.frame_ms).msec * 0.001; }

double best_speed_after(frame::Push push, double speed) {
  return frame::speed_after(push, speed, frame::max_accel_cosine(push, speed));
}

}  // namespace

frame::Push key_push(const Scenario& scenario, bool on_ground, bool ducked) {
  const Settings& settings = scenario.settings;
  const double wish =
      std::min<double>(std::trunc(settings.speed_limit()), kMaxMove) * (ducked ? kDuckedShare : 1);
  return (on_ground ? ground_push : air_push)(settings, part_seconds(scenario), wish);
}

Sprint::Sprint(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  const double tau = part_seconds(scenario);
  const frame::Push air = key_push(scenario, false, false);
  const auto gain = [&](double speed, double after) { return (after * after - speed * speed) / tau; };
  const double in_air = std::max(kLeastGain, gain(500, best_speed_after(air, 500)));
  jump_speed = static_cast<float>(std::floor(settings.rules().jump_speed()));
  air_gain = static_cast<float>(in_air);
  turn_rate = static_cast<float>(std::max(100.0, std::min(air.limit, std::abs(air.size)) / tau));
  brake_rate = static_cast<float>(std::max(100.0, std::abs(air.size) / tau));

  double time = 0;
  double distance = 0;
  points_.push_back({});
  for (int index = 0; index < kEntries && distance < kRange; ++index) {
    const double speed = (index + 0.5) * kSpeedStep;
    const double slowed =
        std::max(0.0, speed - std::max(speed, settings.stop_speed) * settings.friction * tau);
    const double on_foot = gain(speed, best_speed_after(key_push(scenario, true, false), slowed));
    double best = std::max(on_foot, in_air);
    if (on_foot > in_air) take_off_speed = static_cast<float>(speed);
    // Over the cap the player ducktaps, and pays one frame of friction for each.
    if (settings.bhop_cap && !scenario.zero_ms &&
        speed > settings.rules().cap_ratio * settings.speed_limit()) {
      const double ducktapping = in_air + (on_foot - in_air) * tau / (kDucktapSeconds + tau);
      best = std::max(in_air / 4, ducktapping);
      if (ducktapping <= 0 && settled_speed == 0) {
        settled_speed = static_cast<float>(speed);
        settling_rate = static_cast<float>(2 * settings.friction * tau / (kDucktapSeconds + tau));
      }
    }
    const double seconds = 2 * speed * kSpeedStep / best;
    time += seconds;
    distance += seconds * speed;
    points_.push_back({static_cast<float>(time), static_cast<float>(distance)});
  }
  top_speed_ = static_cast<float>(points_.size() - 2) * kSpeedStep;

  std::size_t next = 1;
  for (int index = 0; index < kEntries; ++index) {
    const double wanted = (index / double{per_root_}) * (index / double{per_root_});
    while (next + 1 < points_.size() && points_[next].distance < wanted) ++next;
    const Point& a = points_[next - 1];
    const Point& b = points_[next];
    times_.push_back(
        static_cast<float>(a.time + (b.time - a.time) * (wanted - a.distance) / (b.distance - a.distance)));
  }
}

}  // namespace strafeopt::goldsrc
