#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/game/movement/roll.hpp"

namespace strafeopt::goldsrc {
namespace {

void read_command(Move& move, const Command& command) {
  Player& player = move.player;
  const Build build = move.settings.build;
  if (move.rules().use_key == Ruleset::UseKey::lowers_speed_limit && move.holds(kUse) && player.on_ground()) {
    move.max_speed = r(move.max_speed * r(1.0 / 3));
  }
  move.input = limit_input({1.0 * command.forward, 1.0 * command.side, 1.0 * command.up}, move.max_speed,
                           move.rules().windows_rounding());
  if (move.is_driving) move.input = {};
  move.pitch = r(command.pitch * kDegreesPerStep + player.punch_pitch);
  const SinCos yaw = yaw_table(build)[command.yaw];
  const SinCos pitch = move.pitch == 0 ? SinCos{} : game_sincos(build, move.pitch);
  move.forward = forward_vector(pitch, yaw);
  if (move.pitch != 0 && move.rules().is_windows) move.forward.x = r(pitch.cos * wide_cosine(command.yaw));
  move.right = leaning_right(move, pitch, yaw);
}

void land(Move& move) {
  Player& player = move.player;
  player.velocity.z = 0;
  const float hard = player.water_level == 0 ? move.rules().dry_punch_fall : move.rules().wet_punch_fall;
  if (player.fall_speed >= hard) player.punch_roll = r(player.fall_speed * 0.013);
  if (player.water_level == 0)
    move.events.landing_speed = std::max(move.events.landing_speed, player.fall_speed);
  player.fall_speed = 0;
}

void move_in_water(Move& move) {
  Player& player = move.player;
  if (player.water_level == 2) try_water_jump(move);
  if (move.holds(kJump)) jump(move);
  swim(move);
  player.velocity = r(player.velocity - player.base_velocity);
  categorise(move);
}

void move_out_of_water(Move& move) {
  Player& player = move.player;
  if (move.holds(kJump) && move.ladder == nullptr) jump(move);
  if (player.on_ground()) {
    player.velocity.z = 0;
    apply_friction(move);
  }
  clamp_velocity(move);
  if (player.on_ground()) {
    walk(move);
  } else {
    fly(move);
  }
  categorise(move);
  player.velocity = r(player.velocity - player.base_velocity);
  clamp_velocity(move);
  if (player.water_level < 2) second_half_of_gravity(move);
  if (player.on_ground()) land(move);
}

void move_by_medium(Move& move) {
  Player& player = move.player;
  if (player.climbing) {
    check_water(move);
    player.velocity = r(player.velocity + player.base_velocity);
    slide(move);
    player.velocity = r(player.velocity - player.base_velocity);
  } else if (player.water_jump_timer != 0) {
    continue_water_jump(move);
  } else if (player.water_level >= 2) {
    move_in_water(move);
  } else {
    first_half_of_gravity(move);
    move_out_of_water(move);
  }
}

}  // namespace

void decay_punch(Move& move) {
  Player& player = move.player;
  if (player.punch_pitch == 0 && player.punch_roll == 0) return;
  const Vec3 punch{player.punch_pitch, 0, player.punch_roll};
  const double size = move.rules().on_linux(length(punch));
  const Vec3f decayed = r(unit(punch) * std::max(0.0, r(size - (10 + size * 0.5) * move.tau)));
  player.punch_pitch = decayed.x;
  player.punch_roll = decayed.z;
}

void count_down(Move& move) {
  Player& player = move.player;
  player.duck_timer = static_cast<std::int16_t>(std::max(0, player.duck_timer - move.msec));
  player.stamina = std::max(0.0F, player.stamina - static_cast<float>(move.msec));
}

void move_player(Move& move, const Command& command) {
  Player& player = move.player;
  decay_punch(move);
  count_down(move);
  if (move.wishes == nullptr) read_command(move, command);
  categorise(move);
  if (!player.on_ground()) player.fall_speed = -player.velocity.z;
  if (!move.is_driving) find_ladder(move);
  duck(move);
  if (move.ladder != nullptr) {
    climb(move);
  } else {
    player.climbing = false;
  }
  if (move.rules().use_key == Ruleset::UseKey::brakes && player.on_ground() && move.holds(kUse)) {
    player.velocity = r(player.velocity * r(0.3));
  }
  move_by_medium(move);
  if (!player.climbing && !move.rules().keeps_friction_scale) player.friction_scale = 1;
  player.buttons = move.buttons;
}

}  // namespace strafeopt::goldsrc
