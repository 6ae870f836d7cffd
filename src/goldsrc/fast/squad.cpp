#include "goldsrc/fast/squad.hpp"

#include <cstring>

#include "goldsrc/mechanics/wish.hpp"

namespace strafeopt::goldsrc {
namespace {

// The build keeps the compiler from vectorising, so this does it by hand.
void fill_column(Squad::Column& column, float value) {
  using Four = float __attribute__((vector_size(16)));
  const Four four{value, value, value, value};
  std::memcpy(&column[0], &four, sizeof four);
  std::memcpy(&column[4], &four, sizeof four);
}

}  // namespace

SquadRules::SquadRules(const Settings& game, int frame_ms, int forward_move, int stride)
    : settings(game),
      msec(frame_ms),
      tau(r(frame_ms * 0.001)),
      yaw_stride(stride),
      friction_share(static_cast<float>(std::max(0.0, 1 - game.friction * tau))) {
  const Vec3f standing = limit_input({1.0 * forward_move, 0, 0}, game.max_speed);
  const SinCos* yaws = yaw_table(game.build);
  for (const bool ducked : {false, true}) {
    const Vec3f input = ducked ? r(standing * 0.333) : standing;
    for (int yaw = 0; yaw < kAngleSteps; yaw += yaw_stride) {
      const Wish wish = make_wish(game.build, forward_vector({}, yaws[yaw]), right_vector(yaws[yaw]), input,
                                  game.max_speed);
      pushes[ducked ? 1 : 0].push_back({wish.direction.x, wish.direction.y, wish.speed});
    }
  }
}

bool Squad::can_take(const Player& player, const Room& room, bool ducked) {
  const bool is_plain = player.base_velocity == Vec3f{} && player.punch_pitch == 0 &&
                        player.punch_roll == 0 && player.friction_scale == 1 && player.hop_timer == 0 &&
                        ((player.buttons & kDuck) != 0) == (player.ducking || player.ducked);
  if (!is_plain || !room.holds(player.position) || (player.ducking && (ducked || player.ducked)))
    return false;
  if (!player.on_ground()) return !player.ducking;
  return ducked == player.ducked && room.face == Room::Face::floor && room.face_entity == player.ground;
}

void Squad::begin(const SquadRules& rules, const Player& player, const Room& given_room, bool to_duck,
                  int frame_count) {
  fill_column(position[0], player.position.x);
  fill_column(position[1], player.position.y);
  fill_column(position[2], player.position.z);
  fill_column(velocity[0], player.velocity.x);
  fill_column(velocity[1], player.velocity.y);
  fill_column(velocity[2], player.velocity.z);
  fill_column(fall_speed, player.fall_speed);
  // In the air, a change of stance is over at once. The first frame's time is yet to be taken off.
  fill_column(duck_timer, static_cast<float>(to_duck == player.ducked ? player.duck_timer
                                             : to_duck                ? 1000 + rules.msec
                                                                      : 0));
  fill_column(on_ground, player.on_ground() ? 1 : 0);
  fill_column(ducking, player.ducking ? 1 : 0);
  fill_column(held_jump, (player.buttons & kJump) != 0 ? 1 : 0);
  fill_column(frames_left, 0);
  fill_column(contact_at, static_cast<float>(frame_count));
  fill_column(ground_at, static_cast<float>(frame_count));
  push_index = {};
  room = given_room;
  half_gravity = player.gravity_scale * rules.settings.gravity * 0.5 * rules.tau;
  frames = frame_count;
  size = 0;
  ducked = to_duck;
  was_ducked = player.ducked;
  is_moving = true;
}

void Squad::add(const Order& order) {
  const std::size_t lane = size++;
  heading_x[lane] = order.heading_x;
  heading_y[lane] = order.heading_y;
  bite[lane] = order.bite;
  pushes[lane] = order.pushes ? 1 : 0;
  jumps[lane] = order.on_ground == OnGround::jump ? 1 : 0;
  taps[lane] = order.on_ground == OnGround::ducktap ? 1 : 0;
  stops[lane] = order.on_ground == OnGround::stop ? 1 : 0;
  frames_left[lane] = static_cast<float>(frames);
}

Squad::Report Squad::finish(std::size_t lane, Player& player) const {
  const auto left = static_cast<int>(std::abs(frames_left[lane]));
  const Report report{frames - left, static_cast<int>(contact_at[lane]) - left,
                      static_cast<int>(ground_at[lane]) < frames};
  if (report.frames == 0) return report;
  player.position = {position[0][lane], position[1][lane], position[2][lane]};
  player.velocity = {velocity[0][lane], velocity[1][lane], velocity[2][lane]};
  player.fall_speed = fall_speed[lane];
  player.ground = on_ground[lane] != 0 ? room.face_entity : kNoEntity;
  player.ducked = ducked;
  player.ducking = ducking[lane] != 0;
  player.eye = ducked ? 12 : 28;
  player.duck_timer = static_cast<std::int16_t>(duck_timer[lane]);
  player.buttons = (pushes[lane] != 0 ? kForward : 0) | (ducked || player.ducking ? kDuck : 0) |
                   (held_jump[lane] != 0 ? kJump : 0);
  player.water_level = 0;
  player.water_kind = kEmpty;
  player.pushed = player.climbing = false;
  return report;
}

}  // namespace strafeopt::goldsrc
