#include "goldsrc/theory/bounds/ramp.hpp"

#include <algorithm>
#include <cmath>

namespace strafeopt::goldsrc {
namespace {

// A collision sets a component smaller than this to 0.
constexpr double kClipSnap = 0.1;

// A limit on the squared speed, which holds for any multiplier `lambda`. The best one is the speed of the
// fall that the best run still has at its end.
double square_limit(const frame::Rules& rules, double normal_z, const Vec3& velocity, int frames,
                    double top_speed, double lambda) {
  const double fall = rules.gravity * rules.tau;
  const double push = std::min(rules.air.size, rules.air.limit);
  const double gain = push * (2 * rules.air.limit - push) + 4 * rules.rounding * top_speed * top_speed;
  const double drift = kClipSnap + 2 * rules.rounding * top_speed;
  const auto square = [](double x) { return x * x; };

  double added = 0;
  // A dead stop on any frame starts the run afresh from rest.
  double after_stop = 0;
  for (int left = 0; left < frames; ++left) {
    const double worth = 2 * (lambda - fall * left);
    added += gain + square(std::max(0.0, worth * normal_z)) / 4 + drift * std::abs(worth);
    after_stop = std::max(after_stop, added + square(lambda - fall * (left + 1)));
  }
  const double free_fall = velocity.z + fall / 2 - fall * frames;
  return std::max(after_stop, square(horizontal_length(velocity)) + added + square(free_fall + lambda));
}

}  // namespace

double most_speed_on_ramp(const frame::Rules& rules, double normal_z, const Vec3& velocity, int frames,
                          double top_speed) {
  const auto limit = [&](double lambda) {
    return square_limit(rules, normal_z, velocity, frames, top_speed, lambda);
  };
  // It is convex in the multiplier.
  double low = -top_speed;
  double high = top_speed;
  while (high - low > 0.01) {
    const double third = (high - low) / 3;
    if (limit(low + third) < limit(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return std::sqrt(limit(low));
}

}  // namespace strafeopt::goldsrc
