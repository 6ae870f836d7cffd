// A func_pendulum. Its keys' `home` is its first angles, `away` the middle of its swing, `amount` its
// acceleration and `wait` its damping. Its own `wait` is the limit of its speed.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kReturnsHome = 16;
constexpr double kSlowestSway = 30;

}  // namespace

void use_pendulum(WorldFrame& frame, EntityState& pendulum) {
  const Blueprint& keys = frame.keys(pendulum);
  if (keys.amount == 0) return;
  if (pendulum.speed == 0) {
    pendulum.last = r(frame.now);
    pendulum.wait = keys.speed;
    return think_after(pendulum, Think::sway, 0.1);
  }
  if (!keys.has_flag(kReturnsHome)) return halt_pendulum(frame, pendulum, pendulum.angles);
  pendulum.spin = r(keys.direction * keys.speed);
  think_after(pendulum, Think::halt, r(about(keys.direction, pendulum.angles - keys.home)) / keys.speed);
}

void sway(WorldFrame& frame, EntityState& pendulum) {
  const Blueprint& keys = frame.keys(pendulum);
  const double seconds = r(frame.now - std::exchange(pendulum.last, r(frame.now)));
  const double gain = about(keys.direction, pendulum.angles - keys.away) > 0 ? -keys.amount : keys.amount;
  const auto limit_speed = [&](float most) {
    pendulum.speed = std::max(-most, std::min(most, pendulum.speed));
  };
  pendulum.speed = r(pendulum.speed + seconds * gain);
  limit_speed(keys.speed);
  pendulum.spin = r(keys.direction * pendulum.speed);
  think_after(pendulum, Think::sway, 0.1);
  if (keys.wait == 0) return;
  pendulum.wait = r(pendulum.wait - double{pendulum.wait} * keys.wait * seconds);
  pendulum.wait < kSlowestSway ? halt_pendulum(frame, pendulum, keys.away) : limit_speed(pendulum.wait);
}

void halt_pendulum(WorldFrame& frame, EntityState& pendulum, const Vec3f& angles) {
  set_angles(frame, pendulum, angles);
  pendulum.speed = 0;
  pendulum.spin = {};
  pendulum.think = Think::nothing;
}

void touch_pendulum(WorldFrame& frame, const EntityState& pendulum) {
  if (pendulum.damage <= 0) return;
  const double blow = std::abs(r(double{pendulum.damage} * pendulum.speed * 0.01));
  harm(frame, blow, &pendulum.box);
  const Vec3f middle = r(pendulum.box.min + frame.keys(pendulum).size() * 0.5);
  frame.player->velocity = r(away(frame.player->position, middle) * blow);
}

}  // namespace strafeopt::goldsrc
