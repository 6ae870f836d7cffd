#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frame/strafe.hpp"

// Balanced surfing: a push whose part across the velocity, into the ramp, just cancels the slide down it.
namespace strafeopt::frame {

// The part of a push that lies across the velocity. Under a negative acceleration it points away from the
// view.
inline double sideways_part(Push push, double speed, double cosine) {
  return std::abs(push_length(push, speed, cosine)) * sine_of(cosine);
}

// The angle at which that part is largest.
inline double strongest_cosine(Push push, double speed) {
  if (speed <= 0 || push.size <= push.limit) return 0;
  const double peak = -2 * speed / (push.limit + std::sqrt(push.limit * push.limit + 8 * speed * speed));
  return std::max(peak, (push.limit - push.size) / speed);
}

// For a positive push: the fastest angle whose push has the component `sideways_push` across the velocity, or
// nothing if no push is that strong. A ramp is held by gravity × frame time × cot(slope). Cheap enough for a
// search's inner loop.
inline std::optional<double> balance_cosine(Push push, double speed, double sideways_push) {
  if (push.size <= 0 || push.limit <= 0 || sideways_push < 0 || sideways_push > push.size)
    return std::nullopt;
  const double whole = sine_of(sideways_push / push.size);
  if (push.limit - speed * whole >= push.size) return whole;
  if (speed <= 0) {
    return sideways_push <= push.limit ? std::optional(sine_of(sideways_push / push.limit)) : std::nullopt;
  }

  // The root is where room × sine, which is log-concave, first reaches the need as the cosine falls.
  const auto surplus = [&](double c) { return (push.limit - speed * c) * sine_of(c) - sideways_push; };
  double low = strongest_cosine(push, speed);
  if (surplus(low) < 0) return std::nullopt;
  double high = std::min(whole, push.limit / speed);
  double cosine = std::clamp((push.limit - sideways_push) / speed, low, high);
  for (int round = 0; round < 60; ++round) {
    const double sine = sine_of(cosine);
    const double room = push.limit - speed * cosine;
    const double excess = room * sine - sideways_push;
    (excess < 0 ? high : low) = cosine;
    const double newton = cosine + excess * sine / (speed * sine * sine + room * cosine);
    if (sine > 0 && std::abs(newton - cosine) < 1e-12) return newton;
    cosine = newton > low && newton < high ? newton : (low + high) / 2;
  }
  return cosine;
}

// The sideways push that holds a ramp whose normal is `slope` radians above the horizontal.
double balancing_push(double gravity_step, double slope);

enum class Method : std::uint8_t { brent, companion };

struct BalanceRoot {
  // Radians from the velocity.
  double theta = 0;
  // Whether the push has its whole size, or is cut short by the limit.
  bool whole_push = false;
  double next_speed = 0;
};

// Every angle that gives a positive `sideways_push`, the fastest first. With no push needed, straight ahead
// and straight back stand for all the angles that give none.
std::vector<BalanceRoot> balance_roots(Push push, double speed, double sideways_push, Method method);

// Changes that would hold a ramp which cannot be held. Each is enough alone; one that cannot be is left out.
struct BalanceRemedies {
  // Radians.
  std::optional<double> least_slope;
  std::optional<double> least_push_size;
  std::optional<double> least_speed;
  double most_gravity_step = 0;
};

BalanceRemedies balance_remedies(Push push, double speed, double gravity_step, double slope);

}  // namespace strafeopt::frame
