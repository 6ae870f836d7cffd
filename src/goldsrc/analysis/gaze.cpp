#include "goldsrc/analysis/gaze.hpp"

#include <numbers>

namespace strafeopt::goldsrc {
namespace {

// In seconds. The slope is taken over two whole jumps, so that the view does not nod with each.
constexpr double kGazeBehind = 0.1;
constexpr double kGazeAhead = 0.5;
constexpr double kGazeSlopeSpan = 0.7;
constexpr double kGazeEasing = 0.15;
// In degrees a second.
constexpr double kFastestGazeTurn = 360;
// Enough to see the next block.
constexpr double kRestingPitch = 10;
// In units. A shorter way has no direction worth turning to, and a climb is seen as if over this much ground.
constexpr double kLeastGazeWay = 16;
constexpr double kLeastGazeRun = 256;

struct Moment {
  double time = 0;
  Vec3 feet;
};

double degrees_of(double rise, double run) { return std::atan2(rise, run) * 180 / std::numbers::pi; }

// The last at or before that time, or the first.
std::size_t moment_at(std::span<const Moment> way, double time) {
  return std::max<std::ptrdiff_t>(std::ranges::upper_bound(way, time + 1e-6, {}, &Moment::time) - way.begin(),
                                  1) -
         1;
}

// The yaw is not wrapped, so that it can be averaged.
std::vector<Gaze> pursue(std::span<const Moment> way, double yaw) {
  const auto chord = [&](const Moment& now, double behind, double ahead) {
    return way[moment_at(way, now.time + ahead)].feet - way[moment_at(way, now.time - behind)].feet;
  };
  const auto heading = [&](const Moment& now) -> std::optional<double> {
    const Vec3 ahead = chord(now, kGazeBehind, kGazeAhead);
    if (horizontal_length(ahead) < kLeastGazeWay) return std::nullopt;
    return degrees_of(ahead.y, ahead.x);
  };
  for (const Moment& now : way) {
    const auto first = heading(now);
    yaw = first.value_or(yaw);
    if (first) break;
  }
  std::vector<Gaze> gazes;
  double time = way.front().time;
  for (const Moment& now : way) {
    const double most = kFastestGazeTurn * (now.time - time);
    time = now.time;
    yaw += std::clamp(std::remainder(heading(now).value_or(yaw) - yaw, 360), -most, most);
    const Vec3 slope = chord(now, kGazeSlopeSpan, kGazeSlopeSpan);
    gazes.push_back(
        {kRestingPitch - 0.7 * degrees_of(slope.z, std::max(horizontal_length(slope), kLeastGazeRun)), yaw});
  }
  return gazes;
}

void append_eased(std::span<const Moment> way, double yaw, std::vector<Gaze>& out) {
  std::vector<Gaze> sums{{}};
  for (const Gaze& gaze : pursue(way, yaw))
    sums.push_back({sums.back().pitch + gaze.pitch, sums.back().yaw + gaze.yaw});
  for (const Moment& now : way) {
    const std::size_t first = moment_at(way, now.time - kGazeEasing);
    const std::size_t end = moment_at(way, now.time + kGazeEasing) + 1;
    const auto mean = [&](double Gaze::*angle) {
      return (sums[end].*angle - sums[first].*angle) / static_cast<double>(end - first);
    };
    out.push_back({mean(&Gaze::pitch), 180 + std::remainder(mean(&Gaze::yaw) - 180, 360)});
  }
}

}  // namespace

std::vector<Gaze> gaze_along_route(const Scenario& scenario, std::span<const Frame> frames) {
  const auto moment_of = [](double time, const Player& player) {
    return Moment{time, player.position - Vec3{0, 0, half_height(player.hull())}};
  };
  std::vector<Gaze> gazes;
  std::vector way{moment_of(0, scenario.start)};
  const auto end_way = [&] {
    append_eased(way, gazes.empty() ? scenario.start_yaw : gazes.back().yaw, gazes);
  };
  std::int64_t msec = 0;
  for (const Frame& frame : frames) {
    if (frame.events.has(kTeleported)) {
      end_way();
      way.clear();
    }
    msec += frame.command.msec;
    way.push_back(moment_of(static_cast<double>(msec) / 1000, frame.player));
  }
  end_way();
  return gazes;
}

}  // namespace strafeopt::goldsrc
