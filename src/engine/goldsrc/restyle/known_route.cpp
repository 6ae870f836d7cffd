#include "engine/goldsrc/restyle/known_route.hpp"

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/client.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

constexpr int kLongestGuessMsec = 100;

// As far off as a knife reaches.
Vec3 point_in_view(const Frame& frame) {
  const double pitch = frame.command.pitch * kRadiansPerStep;
  const double yaw = frame.command.yaw * kRadiansPerStep;
  const Vec3 ahead{std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), -std::sin(pitch)};
  return frame.player.position + Vec3{0, 0, frame.player.eye} + ahead * kSlash.reach;
}

}  // namespace

KnownRoute::KnownRoute(const Scenario& scenario, std::span<const Command> route)
    : frames_(simulate(*scenario.world, scenario.settings, scenario.start_state(), route)),
      frame_ms_(scenario.frame_ms) {
  frames_.insert(frames_.begin(), Frame{{}, scenario.start, {}});
  stage_ends_.assign(frames_.size(), frames());
  for (int frame = frames() - 1; frame >= 0; --frame)
    stage_ends_[frame] = at(frame + 1).events.has(kTeleported) ? frame : stage_ends_[frame + 1];
  const Goal& goal = scenario.goal;
  Progress progress;
  for (int frame = 1; frame <= frames(); ++frame) {
    const Frame& now = at(frame);
    judge(goal, progress, now.player, now.events);
    waypoints_.push_back(progress.waypoint);
    const int button = now.events.pressed;
    const std::uint16_t keys = keys_for(now.command.buttons);
    if (const std::uint16_t blow = keys & kWeaponKeys; blow != 0) {
      presses_.push_back({frame, kNoEntity, point_in_view(now), blow});
    } else if (button != kNoEntity && button != at(frame - 1).events.pressed) {
      presses_.push_back({frame, button, describe(*scenario.world->level, button).box.centre(),
                          static_cast<std::uint16_t>(keys & kUseKey),
                          goal.is_timed() && goal.entity->is_started_by(now.player, now.events)});
    }
  }
}

Vec3 KnownRoute::place_ahead(int frame, int later) const {
  const int last = std::min(frame + later, stage_ends_[frame]);
  const int guessed = std::min(frame + later - last, frames_in(kLongestGuessMsec));
  const Player& there = at(last).player;
  return there.position + there.velocity * (guessed * frame_ms_ / 1000.0);
}

}  // namespace strafeopt::goldsrc::hltas
