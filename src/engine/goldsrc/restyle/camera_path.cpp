#include "engine/goldsrc/restyle/camera_path.hpp"

#include <numeric>

#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kBlurSeconds = 0.25;
constexpr double kEaseSeconds = 0.8;
// Slower than this, the heading says little about where the route goes.
constexpr double kHeadingSpeed = 20;

// Whole steps, unwrapped so that neighbours never differ by more than half a turn.
std::vector<double> route_headings(std::span<const Frame> route, int first_yaw) {
  std::vector<double> headings;
  int heading = first_yaw;
  for (const Frame& frame : route) {
    const Vec3 velocity = frame.player.velocity;
    if (horizontal_length(velocity) >= kHeadingSpeed) {
      heading += hltas::steps_between(
          heading, hltas::whole_steps(hltas::heading_of(velocity) * hltas::kStepsPerRadian));
    }
    headings.push_back(heading);
  }
  return headings;
}

void blur(std::vector<double>& values, std::ptrdiff_t radius) {
  std::vector<double> sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
    const std::ptrdiff_t from = std::max<std::ptrdiff_t>(0, i - radius);
    const std::ptrdiff_t to = std::min(std::ssize(values), i + radius + 1);
    values[i] = (sums[to] - sums[from]) / static_cast<double>(to - from);
  }
}

// How far a view that must be kept lies from the free path, and on which frame.
struct Anchor {
  double frame = 0;
  double pitch = 0;
  double yaw = 0;
};

double eased(double x) { return x <= 0 ? 0 : x * x * (3 - 2 * x); }

}  // namespace

bool is_aimed(const Player& before, const Frame& frame) {
  return frame.events.pressed != kNoEntity || frame.events.has(kWaterJumped | kClimbed | kLongJumped) ||
         before.climbing || frame.player.climbing;
}

std::vector<Aim> camera_path(const Player& start, const Aim& first, std::span<const Frame> route) {
  double seconds = 0;
  for (const Frame& frame : route) seconds += frame.command.msec / 1000.0;
  const double rate = seconds == 0 ? 1 : static_cast<double>(route.size()) / seconds;
  std::vector<double> headings = route_headings(route, first.yaw);
  // Three passes of a box come close to a bell curve.
  for (int pass = 0; pass < 3; ++pass) blur(headings, std::lround(kBlurSeconds * rate));

  std::vector<Aim> path(route.size());
  const auto anchor_at = [&](std::ptrdiff_t frame, int pitch, int yaw) {
    const auto free_yaw = static_cast<int>(headings[std::max<std::ptrdiff_t>(frame, 0)]);
    return Anchor{1.0 * frame, 1.0 * pitch, 1.0 * hltas::steps_between(free_yaw, yaw)};
  };
  const auto fill_between = [&](const Anchor& before, Anchor after, std::ptrdiff_t end) {
    const double span = std::min(kEaseSeconds * rate, after.frame - before.frame);
    if (span < kEaseSeconds * rate) after.yaw = before.yaw + hltas::steps_between(before.yaw, after.yaw);
    for (auto i = static_cast<std::ptrdiff_t>(before.frame) + 1; i < end; ++i) {
      const double leaving = eased(1 - (i - before.frame) / span);
      const double nearing = eased(1 - (after.frame - i) / span);
      path[i] = {static_cast<int>(before.pitch * leaving + after.pitch * nearing),
                 hltas::whole_steps(std::floor(headings[i] + before.yaw * leaving + after.yaw * nearing))};
    }
  };
  if (route.empty()) return path;
  Anchor last = anchor_at(-1, first.pitch, first.yaw);
  for (std::ptrdiff_t i = 0; i < std::ssize(route); ++i) {
    if (!is_aimed(i == 0 ? start : route[i - 1].player, route[i])) continue;
    const Command& command = route[i].command;
    const Anchor next = anchor_at(i, command.pitch, command.yaw);
    fill_between(last, next, i);
    path[i] = {command.pitch, command.yaw, true};
    last = next;
  }
  fill_between(last, {.frame = 1e9}, std::ssize(route));
  return path;
}

}  // namespace strafeopt::goldsrc
