#include "frame/balance.hpp"

#include <array>
#include <numbers>

#include "numeric/brent.hpp"
#include "numeric/polynomial.hpp"

namespace strafeopt::frame {
namespace {

// The sideways push rises to one peak and falls again, so each side of the peak brackets one root.
std::vector<double> angles_by_brent(Push push, double speed, double need) {
  const auto surplus = [&](double theta) {
    // A negative push ends in a jump, not a root; the caller drops an angle beyond it.
    const double length = push.size < 0 ? -push.size : push_length(push, speed, std::cos(theta));
    return length * std::sin(theta) - need;
  };
  const double peak = std::acos(strongest_cosine(push, speed));
  std::vector<double> angles;
  for (const double end : {0.0, std::numbers::pi}) {
    if (const auto root = numeric::brent_root(surplus, end, peak)) angles.push_back(root->x);
  }
  return angles;
}

// The quartic's root as an angle, unless it is a false one. A false root close by costs a true one digits,
// which Newton's method on the unsquared equation gives back.
std::optional<double> unsquared_root(Push push, double speed, double need, double cosine) {
  constexpr double kNear = 1e-6;
  if (std::abs(cosine) > 1 + 1e-9) return std::nullopt;
  // Near 0 and 180 degrees the sine has kept more digits than the cosine.
  double theta = std::abs(cosine) < 1 - kNear ? std::acos(cosine)
                                              : std::atan2(need / (push.limit - speed * cosine), cosine);
  for (int round = 0; round < 3; ++round) {
    const double room = push.limit - speed * std::cos(theta);
    const double sine = std::sin(theta);
    const double step = (room * sine - need) / (speed * sine * sine + room * std::cos(theta));
    if (std::abs(step) < kNear) theta -= step;
  }
  return theta > 0 && push.limit > speed * std::cos(theta) ? std::optional(theta) : std::nullopt;
}

std::vector<double> angles_by_companion(Push push, double speed, double need) {
  const auto room = [&](double cosine) { return push.limit - speed * cosine; };
  // A root on the border between the regimes must not fall through the gap that rounding leaves.
  const double border = 1e-12 * (push.limit + speed);
  std::vector<double> angles;
  if (need <= std::abs(push.size)) {
    const double acute = std::asin(need / std::abs(push.size));
    for (const double theta : {acute, std::numbers::pi - acute}) {
      if (room(std::cos(theta)) >= push.size - border) angles.push_back(theta);
    }
  }
  // (L - v c)² (1 - c²) = need². Squaring lets in roots with a negative room.
  const double l = push.limit;
  const double v = speed;
  const std::array quartic{(l - need) * (l + need), -2 * l * v, (v - l) * (v + l), 2 * l * v, -v * v};
  for (const double cosine : numeric::real_roots(quartic)) {
    const auto theta = unsquared_root(push, speed, need, cosine);
    if (theta && room(std::cos(*theta)) <= push.size + border) angles.push_back(*theta);
  }
  return angles;
}

double strongest_push(Push push, double speed) {
  return sideways_part(push, speed, strongest_cosine(push, speed));
}

}  // namespace

double balancing_push(double gravity_step, double slope) {
  return gravity_step == 0 ? 0 : gravity_step / std::tan(slope);
}

std::vector<BalanceRoot> balance_roots(Push push, double speed, double sideways_push, Method method) {
  if (sideways_push < 0 || sideways_push > std::abs(push.size)) return {};
  std::vector<double> angles = sideways_push == 0        ? std::vector{0.0, std::numbers::pi}
                               : method == Method::brent ? angles_by_brent(push, speed, sideways_push)
                                                         : angles_by_companion(push, speed, sideways_push);
  std::sort(angles.begin(), angles.end());
  angles.erase(std::unique(angles.begin(), angles.end(), [](double a, double b) { return b - a < 1e-9; }),
               angles.end());
  if (push.size < 0) std::reverse(angles.begin(), angles.end());

  std::vector<BalanceRoot> roots;
  for (const double theta : angles) {
    const double length = push_length(push, speed, std::cos(theta));
    if (length == 0 && sideways_push > 0) continue;
    roots.push_back({theta, length == push.size, std::abs(speed + length * std::cos(theta))});
  }
  return roots;
}

BalanceRemedies balance_remedies(Push push, double speed, double gravity_step, double slope) {
  const double need = balancing_push(gravity_step, slope);
  const double strongest = strongest_push(push, speed);
  BalanceRemedies remedies{.most_gravity_step = strongest * std::tan(slope)};
  if (gravity_step <= 0) return remedies;
  if (strongest > 0) remedies.least_slope = std::atan2(gravity_step, strongest);
  if (!std::isfinite(need)) return remedies;

  const auto with_size = [&](double size) { return strongest_push({push.limit, size}, speed) - need; };
  if (const auto size = numeric::brent_root(with_size, 0, push.limit + speed))
    remedies.least_push_size = size->x;
  const auto with_speed = [&](double faster) { return strongest_push(push, faster) - need; };
  if (const auto faster = numeric::brent_root(with_speed, speed, 1e6)) remedies.least_speed = faster->x;
  return remedies;
}

}  // namespace strafeopt::frame
