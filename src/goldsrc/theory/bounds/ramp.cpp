#include "goldsrc/theory/bounds/ramp.hpp"

#include <algorithm>
#include <cmath>

namespace strafeopt::goldsrc {
namespace {

// A collision sets a component smaller than this to 0.
constexpr double kClipSnap = 0.1;
// A collision after more frames of flight than this may have any strength.
constexpr int kLongestGap = 32;
// Beyond this many pairs of collisions the gaps are cut shorter, which weakens the bound and keeps it quick.
constexpr int kMostGaps = 200'000;
constexpr int kTrialMultipliers = 32;

constexpr double squared(double x) { return x * x; }

// Limits on the squared speed, which hold for any multiplier. The best one is the speed of the fall that the
// best run still has at its end.
class RampLimits {
 public:
  explicit RampLimits(const RampRun& run)
      : run_(run),
        fall_(run.rules.gravity * run.rules.tau),
        across_(horizontal_length(run.normal)),
        drift_(2 * run.rules.rounding * run.top_speed),
        longest_gap_(std::clamp(kMostGaps / std::max(1, run.frames), 1, kLongestGap)),
        squares_(run.frames + 1, INFINITY) {
    squares_[0] = squared(horizontal_length(run.start_velocity));
  }

  const std::vector<double>& squares() const { return squares_; }

  // Lowers each limit to this multiplier's, and returns this multiplier's for the whole run.
  double apply(double lambda) {
    const Vec3& velocity = run_.start_velocity;
    const double approach = std::max(0.0, -dot(velocity, run_.normal)) + std::abs(fall_);
    // By the frames left after a collision: the most that later ones add.
    std::vector<double> later(run_.frames + 1);
    double after_long_gap = 0;
    double pushed = 0;
    double after_stop = 0;
    double limit = squares_[0];
    for (int frames = 1; frames <= run_.frames; ++frames) {
      if (const int left = frames - 1 - longest_gap_; left >= 0)
        after_long_gap =
            std::max(after_long_gap, later[left] + collision_gain(worth(lambda, left), 1, INFINITY));
      later[frames] = after_long_gap;
      double from_start = after_long_gap;
      for (int gap = 1; gap <= std::min(frames, longest_gap_); ++gap) {
        const int left = frames - gap;
        const double lift = worth(lambda, left);
        later[frames] = std::max(later[frames], later[left] + collision_gain(lift, gap, 2 * kClipSnap));
        from_start = std::max(from_start, later[left] + collision_gain(lift, gap, approach));
      }
      const double first_worth = worth(lambda, frames - 1);
      pushed += run_.most_gain() + drift_ * std::abs(first_worth);
      const double shared = pushed + kClipSnap * std::max(0.0, -first_worth);
      // A dead stop on any frame starts the run afresh from rest.
      after_stop = std::max(after_stop, shared + later[frames] + squared(lambda - fall_ * frames));
      const double free_fall = velocity.z + fall_ / 2 - fall_ * frames;
      limit = std::max(after_stop, squares_[0] + shared + from_start + squared(free_fall + lambda));
      squares_[frames] = std::min(squares_[frames], limit);
    }
    return limit;
  }

 private:
  // Of a unit of upward velocity, given with so many frames left.
  double worth(double lambda, int left) const { return 2 * (lambda - fall_ * left); }

  // The most that a collision adds, less the strafing that it takes to hit the ramp so hard, `gap` frames
  // after the player moved towards the ramp at no more than `approach`.
  double collision_gain(double lift, int gap, double approach) const {
    // Where height is a loss, each snap downwards but the first costs more than it gains: the ramp must have
    // undone a frame of gravity since the last.
    const double snap = kClipSnap * (fall_ > 2 * kClipSnap ? std::max(0.0, lift) : std::abs(lift));
    if (lift <= 0) return snap;
    const frame::Push& push = run_.rules.air;
    const auto impulse_after = [&](double length) {
      return std::max(0.0, approach + gap * (across_ * length + fall_ * run_.normal.z + drift_));
    };
    const double free = impulse_after(std::min(push.size, push.limit));
    const double rate = lift * run_.normal.z;
    if (rate / 2 <= free) return snap + squared(rate) / 4;
    // A push longer than the limit loses the square of the excess, which is least when all are alike.
    const double cost = 1 / (gap * squared(across_));
    const double impulse = std::min(impulse_after(push.size), (rate / 2 + cost * free) / (1 + cost));
    return snap + impulse * (rate - impulse) - cost * squared(impulse - free);
  }

  const RampRun& run_;
  double fall_;
  // The share of a push that can point into the ramp.
  double across_;
  // What rounding can add to a component of the velocity in a frame.
  double drift_;
  int longest_gap_;
  std::vector<double> squares_;
};

}  // namespace

double RampRun::most_gain() const {
  const double push = std::min(rules.air.size, rules.air.limit);
  return push * (2 * rules.air.limit - push) + 4 * rules.rounding * squared(top_speed);
}

std::vector<double> most_speeds_on_ramp(const RampRun& run) {
  RampLimits limits(run);
  // These serve the earlier frames.
  for (int trial = 0; trial < kTrialMultipliers; ++trial)
    limits.apply(run.top_speed * trial / kTrialMultipliers);
  // The last frame's limit is convex in the multiplier.
  double low = -run.top_speed;
  double high = run.top_speed;
  while (high - low > 0.01) {
    const double third = (high - low) / 3;
    if (limits.apply(low + third) < limits.apply(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  std::vector<double> speeds = limits.squares();
  for (double& speed : speeds) speed = std::sqrt(speed);
  return speeds;
}

}  // namespace strafeopt::goldsrc
