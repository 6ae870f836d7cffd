#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {
namespace {

void apply_bunnyhop_cap(Move& move) {
  Vec3f& v = move.player.velocity;
  const double cap = move.rules().cap_speed(move.max_speed);
  const double speed = length(v);
  if (speed <= cap) return;
  v = r(v * r(cap / speed * move.rules().cap_share));
  move.events.flags |= kCapped;
}

bool can_long_jump(const Move& move) {
  const Player& player = move.player;
  return (move.settings.long_jump || player.gear.has_long_jump) && (player.ducking || player.ducked) &&
         move.holds(kDuck) && player.duck_timer > 0 && length(player.velocity) > 50;
}

}  // namespace

void jump(Move& move) {
  Player& player = move.player;
  if (player.water_jump_timer != 0) {
    player.water_jump_timer = static_cast<std::int16_t>(std::max(0, player.water_jump_timer - move.msec));
    return;
  }
  if (player.water_level >= 2) {
    player.ground = kNoEntity;
    player.velocity.z = player.water_kind == kWater ? 100 : player.water_kind == kSlime ? 80 : 50;
    move.events.flags |= kSwamUp;
    return;
  }
  if (!player.on_ground() || !move.may_jump()) return;

  player.ground = kNoEntity;
  move.events.flags |= kJumped;
  if (move.settings.bhop_cap) apply_bunnyhop_cap(move);
  if (can_long_jump(move)) {
    player.punch_pitch = -5;
    player.velocity = r(with_z(move.forward * 350 * 1.6, move.rules().long_jump_speed()));
    move.events.flags |= kLongJumped;
  } else {
    player.velocity.z = move.rules().jump_speed();
    if (player.stamina > 0) player.velocity.z = r(player.velocity.z * tired_share(player.stamina));
    player.stamina = move.settings.jump_stamina();
  }
  second_half_of_gravity(move);
}

}  // namespace strafeopt::goldsrc
