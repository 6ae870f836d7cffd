#include "goldsrc/goal.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kSafeFallSpeed = 580;
constexpr double kFatalFallSpeed = 1024;

Verdict judge_harm(const Goal& goal, Progress& progress, const Player& player, const Events& events) {
  if (goal.avoid_hurt && events.has(kHurt)) return Verdict::hurt;
  for (const Box& box : goal.keep_out) {
    if (box.contains(player.position)) return Verdict::kept_out;
  }
  if (events.landing_speed > kSafeFallSpeed) {
    progress.fall_damage +=
        r((events.landing_speed - kSafeFallSpeed) * 100 / (kFatalFallSpeed - kSafeFallSpeed));
    if (progress.fall_damage > goal.max_fall_damage) return Verdict::fell;
  }
  return Verdict::running;
}

}  // namespace

double Objective::value(const Player& player, const Settings& settings) const {
  switch (kind) {
    case Kind::speed:
      return horizontal_length(player.velocity);
    case Kind::height:
      return player.position.z;
    case Kind::energy:
      return dot(player.velocity, player.velocity) / 2 + settings.gravity * player.position.z;
    case Kind::position:
      return dot(player.position, direction);
    case Kind::velocity:
      return dot(player.velocity, direction);
  }
  return 0;
}

bool Arrival::holds(const Player& player) const {
  const double speed = horizontal_length(player.velocity);
  if (speed < min_speed || speed > max_speed) return false;
  if (heading && (speed == 0 || dot(player.velocity, *heading) < speed * heading_cosine)) return false;
  return !on_ground || *on_ground == player.on_ground();
}

Verdict judge(const Goal& goal, Progress& progress, const Player& player, const Events& events) {
  ++progress.frame;
  if (player.stuck) return Verdict::stuck;
  if (!goal.is_set()) return Verdict::running;
  if (const Verdict harm = judge_harm(goal, progress, player, events); harm != Verdict::running) return harm;

  const auto waypoints = static_cast<int>(goal.waypoints.size());
  while (progress.waypoint < waypoints && goal.waypoints[progress.waypoint].contains(player.position)) {
    ++progress.waypoint;
  }
  const bool due =
      goal.reach ? goal.reach->contains(player.position) : progress.frame == goal.objective->frames;
  if (!due) return Verdict::running;
  if (progress.waypoint == waypoints && goal.arrival.holds(player)) return Verdict::reached;
  return goal.reach ? Verdict::running : Verdict::unmet;
}

const Box* next_box(const Goal& goal, const Progress& progress) {
  if (progress.waypoint < std::ssize(goal.waypoints)) return &goal.waypoints[progress.waypoint];
  return goal.reach ? &*goal.reach : nullptr;
}

double score_of(const Goal& goal, const Settings& settings, const Progress& progress, const Vec3& before,
                const Player& player) {
  if (goal.objective) return goal.objective->value(player, settings);
  return progress.frame - 1 + goal.reach->entry_fraction(before, player.position);
}

}  // namespace strafeopt::goldsrc
