#include "goldsrc/task/kz_jump.hpp"

#include <algorithm>
#include <cmath>

namespace strafeopt::goldsrc {
namespace {

// Ducking moves the centre by a rounded 18 units, and a landing stops up to a 32nd short of the floor.
constexpr double kSameHeight = 0.04;
constexpr std::uint32_t kOutsideHelp =
    kSwam | kSwamUp | kWaterJumped | kClimbed | kPushed | kConveyed | kTeleported | kCarried | kHitRamp;

Vec3f feet_position(const Player& player) {
  return r(player.position - Vec3{0, 0, half_height(player.hull())});
}

}  // namespace

JumpLog::Result JumpLog::see(JumpKind kind, int frame_ms, const Player& player, const Events& events) {
  // A jumpbug takes off without having landed.
  if (events.has(kOutsideHelp | kJumpbugged)) return Result::spoilt;
  const bool is_last = take_offs == take_offs_in(kind);
  if (events.has(kJumped | kDucktapped)) {
    const bool taps = kind == JumpKind::count_jump && take_offs == 0;
    if (phase != Phase::on_ground || events.has(taps ? kJumped : kDucktapped) || player.on_ground())
      return Result::spoilt;
    ++take_offs;
    phase = Phase::in_air;
    return Result::pending;
  }
  if (!player.on_ground()) return phase == Phase::on_ground ? Result::spoilt : Result::pending;

  const Vec3f feet = feet_position(player);
  if (phase == Phase::in_air) {
    if (std::abs(feet.z - take_off.z) > kSameHeight) return Result::spoilt;
    landing_speed = events.landing_speed;
    if (is_last) return Result::landed;
  } else if (take_offs > 0) {
    pause_ms = static_cast<std::uint16_t>(pause_ms + frame_ms);
    if (pause_ms >= kLongestHopPauseMs) return Result::spoilt;
  }
  phase = Phase::on_ground;
  take_off = feet;
  return Result::pending;
}

// The player slides on for the rest of the frame that lands. That part does not count.
double JumpLog::distance(const Vec3& before, const Player& player, double gravity) const {
  const double height = std::max(0.0, before.z - player.position.z);
  const double fall = landing_speed;
  const double mean_fall = (fall + std::sqrt(std::max(0.0, fall * fall + 2 * gravity * height))) / 2;
  const Vec3 touch = mean_fall > 0 ? before + player.velocity * (height / mean_fall) : Vec3(player.position);
  return kPlayerWidth +
         std::min(horizontal_length(touch - take_off), horizontal_length(player.position - take_off));
}

}  // namespace strafeopt::goldsrc
