#pragma once

#include <optional>

#include "frame/strafe.hpp"

namespace strafeopt::frame {

// The fastest angle whose push has the component `sideways_push` across the velocity, or nothing if no push
// is that strong. A ramp is held by gravity × frame time × cot(slope). Cheap enough for a search's inner
// loop.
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
  const double peak = -2 * speed / (push.limit + std::sqrt(push.limit * push.limit + 8 * speed * speed));
  double low = std::max(peak, -whole);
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

}  // namespace strafeopt::frame
