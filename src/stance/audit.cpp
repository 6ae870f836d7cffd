#include "stance/audit.hpp"

namespace strafeopt::stance {
namespace {

// A stance cannot claim more than its state allows.
Stance capping_row(const Observation& seen) {
  if (seen.mode == Mode::mounted) return Stance::gallop;
  if (seen.mode == Mode::swimming) return Stance::swim;
  const Stance stance = seen.stance.value_or(Stance::sprint);
  if (stance == Stance::gallop) return Stance::sprint;
  const bool strides = seen.mode == Mode::in_combat && (stance == Stance::walk || stance == Stance::jog);
  return strides ? Stance::stride : stance;
}

bool is_whitelisted(const Scenario& scenario, std::int64_t from_us, std::int64_t to_us) {
  return std::any_of(scenario.events.begin(), scenario.events.end(), [&](const Event& event) {
    return event.window_ms > 0 && to_us > 1000LL * event.start_ms &&
           from_us < 1000LL * (event.start_ms + event.window_ms);
  });
}

template <class T>
void keep_recent(std::vector<T>& recent, const T& newest) {
  constexpr std::size_t kRecent = 8;
  if (recent.size() == kRecent) recent.erase(recent.begin());
  recent.push_back(newest);
}

}  // namespace

Observation observe(const Player& player) {
  return {1000LL * player.time_ms, player.position, player.mode(),
          player.stance,           std::nullopt,    player.collided};
}

Reading measure(const Observation& from, const Observation& to) {
  const Vec3 velocity =
      (to.position - from.position) * (1e6 / static_cast<double>(to.time_us - from.time_us));
  const double slope = slope_of(velocity.z, horizontal_length(velocity));
  if (to.mode == Mode::falling) return {velocity, length(velocity), slope, kTerminalVelocity};
  return {velocity, horizontal_length(velocity), slope, table_speed(capping_row(to), std::min(0.0, slope))};
}

bool Watch::see(const Scenario& scenario, const Observation& from, const Observation& to) {
  // A speed at the limit must not pass it by the rounding of decimal positions.
  constexpr double kRounding = 1e-9;
  const Reading reading = measure(from, to);
  const bool is_over = reading.speed > reading.cap * kCapTolerance + kRounding &&
                       !is_whitelisted(scenario, from.time_us, to.time_us);
  over_us = is_over ? over_us + (to.time_us - from.time_us) : 0;
  if (over_us <= kGraceMicroseconds) return false;
  over_us = 0;
  ++flags;
  return true;
}

Audit audit(const Scenario& scenario, std::span<const Observation> observations) {
  Audit result{observations.size(), {}, scenario.rules.flag_limit};
  Watch watch;
  std::vector<Transition> transitions;
  std::vector<Observation> collisions;
  for (std::size_t i = 1; i < observations.size(); ++i) {
    const Observation& from = observations[i - 1];
    const Observation& to = observations[i];
    if (from.mode != to.mode || from.stance != to.stance) keep_recent(transitions, {from, to});
    if (to.collided.value_or(false)) keep_recent(collisions, to);
    if (watch.see(scenario, from, to))
      result.flags.push_back({to, measure(from, to), transitions, collisions});
  }
  return result;
}

}  // namespace strafeopt::stance
