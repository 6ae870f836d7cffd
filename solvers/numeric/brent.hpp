#pragma once

#include <functional>
#include <optional>

namespace strafeopt::numeric {

using Function = std::function<double(double)>;

struct Root {
  double x = 0;
  int evaluations = 0;
};

// Brent's root-finder: a sign change of `f` between `a` and `b`, to within `tolerance` plus a few units in
// the last place. Nothing if `f` has one sign at both ends, or is not a number somewhere on the way.
std::optional<Root> brent_root(const Function& f, double a, double b, double tolerance = 0);

// Brent's minimiser, from Boost: a local minimum between `low` and `high`, to `bits` binary digits.
double brent_minimum(const Function& f, double low, double high, int bits);

}  // namespace strafeopt::numeric
