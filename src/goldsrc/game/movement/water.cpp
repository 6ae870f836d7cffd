#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {
namespace {

void move_through_water(Move& move) {
  Player& player = move.player;
  const Vec3f target = r(player.position + move.tau * player.velocity);
  const Vec3f above = r(with_z(target, target.z + (move.settings.step_size + 1)));
  const Trace down = move.trace_line(player.hull(), above, target);
  if (down.started_solid) {
    slide(move);
  } else {
    player.position = down.end;
  }
}

}  // namespace

void swim(Move& move) {
  Player& player = move.player;
  move.events.flags |= kSwam;
  Vec3f wish = r(move.forward * move.input.x + move.right * move.input.y);
  wish.z = r(wish.z + (move.input == Vec3f{} ? -60.0 : move.input.z));
  double wish_speed = length(wish);
  if (wish_speed > move.max_speed) {
    wish = r(wish * r(move.max_speed / wish_speed));
    wish_speed = move.max_speed;
  }
  const Ruleset& rules = move.rules();
  wish_speed = rules.on_windows(wish_speed * 0.8);

  Vec3f& v = player.velocity;
  v = r(v + player.base_velocity);
  const double speed = length(v);
  // The order of the factors decides the last bit.
  const auto share_of = [&](double amount, double rate, double linux_order) {
    return rules.is_windows ? rate * player.friction_scale * move.tau * amount : linux_order;
  };
  const double friction = move.settings.friction;
  const double drag = share_of(speed, friction, move.tau * speed * friction * player.friction_scale);
  const double slowed = std::max(0.0, rules.on_windows(speed - drag));
  if (speed != 0) v = r(v * r(slowed / speed));
  if (wish_speed < 0.1) return;

  if (const double room = rules.on_windows(wish_speed - slowed); room > 0) {
    const double rate = move.settings.accelerate;
    const double most = share_of(wish_speed, rate, rate * wish_speed * move.tau * player.friction_scale);
    v = r(v + std::min(most, room) * unit(wish));
  }
  move_through_water(move);
}

void try_water_jump(Move& move) {
  Player& player = move.player;
  if (player.velocity.z < -180) return;
  const Vec3f facing = unit(horizontal(move.forward));
  if (dot(unit(horizontal(player.velocity)), facing) < 0) return;

  const auto probe = [&](const Vec3f& from) {
    return move.trace_line(Hull::point, from, r(from + 24 * facing));
  };
  const Vec3f waist = move.raised(8);
  const Trace wall = probe(waist);
  if (wall.fraction == 1 || std::abs(wall.normal.z) >= 0.1) return;
  player.hop_x = r(-50.0 * wall.normal.x);
  player.hop_y = r(-50.0 * wall.normal.y);
  if (probe(r(with_z(waist, waist.z + (move.height() - 8)))).fraction != 1) return;
  player.water_jump_timer = 2000;
  player.velocity.z = 225;
  move.events.flags |= kWaterJumped;
}

void continue_water_jump(Move& move) {
  Player& player = move.player;
  const int left = player.water_jump_timer - move.msec;
  player.water_jump_timer = static_cast<std::int16_t>(left < 0 || player.water_level == 0 ? 0 : left);
  player.velocity.x = player.hop_x;
  player.velocity.y = player.hop_y;
  slide(move);
  check_water(move);
}

}  // namespace strafeopt::goldsrc
