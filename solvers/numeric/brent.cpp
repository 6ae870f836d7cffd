#include "numeric/brent.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <limits>

namespace strafeopt::numeric {
namespace {

struct Point {
  double x = 0;
  double y = 0;
};

bool same_sign(const Point& a, const Point& b) { return (a.y < 0) == (b.y < 0); }

// The step from `best` to where x, taken as a parabola in y through the three points, has y = 0. With only
// two different points the parabola is a line.
double interpolated_step(const Point& best, const Point& previous, const Point& opposite) {
  const double slope = (previous.x - best.x) / (previous.y - best.y);
  if (previous.y == opposite.y) return -best.y * slope;
  const double next_slope = (opposite.x - previous.x) / (opposite.y - previous.y);
  return -best.y * (slope - previous.y * (next_slope - slope) / (opposite.y - best.y));
}

}  // namespace

std::optional<Root> brent_root(const Function& f, double a, double b, double tolerance) {
  Point previous{a, f(a)};
  Point best{b, f(b)};
  int evaluations = 2;
  if (previous.y == 0) return Root{a, evaluations};
  if (std::isnan(previous.y) || (best.y != 0 && same_sign(previous, best))) return std::nullopt;

  Point opposite = previous;
  double step = b - a;
  double step_before = step;
  while (!std::isnan(best.y)) {
    if (std::abs(opposite.y) < std::abs(best.y)) {
      previous = best;
      std::swap(best, opposite);
    }
    const double least = 2 * std::numeric_limits<double>::epsilon() * std::abs(best.x) +
                         std::max(tolerance / 2, std::numeric_limits<double>::min());
    const double half = (opposite.x - best.x) / 2;
    if (best.y == 0 || std::abs(half) <= least) return Root{best.x, evaluations};

    // Interpolation is trusted while it stays well inside the bracket and its steps halve every second turn.
    const bool improving = std::abs(step_before) >= least && std::abs(best.y) < std::abs(previous.y);
    const double guess = improving ? interpolated_step(best, previous, opposite) : half;
    const bool trusted = improving && guess / half >= 0 &&
                         std::abs(guess) < 1.5 * std::abs(half) - least / 2 &&
                         std::abs(guess) < std::abs(step_before) / 2;
    step_before = trusted ? step : half;
    step = trusted ? guess : half;

    previous = best;
    best.x += std::abs(step) > least ? step : std::copysign(least, half);
    best.y = f(best.x);
    ++evaluations;
    if (same_sign(best, opposite)) {
      opposite = previous;
      step = step_before = best.x - previous.x;
    }
  }
  return std::nullopt;
}

double brent_minimum(const Function& f, double low, double high, int bits) {
  return boost::math::tools::brent_find_minima(std::cref(f), low, high, bits).first;
}

}  // namespace strafeopt::numeric
