#include "goldsrc/fast/flight.hpp"

#include "goldsrc/mechanics/wish.hpp"

namespace strafeopt::goldsrc {

FlightRules::FlightRules(const Settings& game, int frame_ms, int forward_move)
    : settings(game), msec(frame_ms), tau(r(frame_ms * 0.001)) {
  const Vec3f standing = limit_input({1.0 * forward_move, 0, 0}, game.max_speed);
  const SinCos* yaws = yaw_table(game.build);
  pushes.reserve(2 * kAngleSteps);
  for (const Vec3f& input : {standing, r(standing * 0.333)}) {
    for (int yaw = 0; yaw < kAngleSteps; ++yaw) {
      const Wish wish = make_wish(game.build, forward_vector({}, yaws[yaw]), right_vector(yaws[yaw]), input,
                                  game.max_speed);
      pushes.push_back({wish.direction.x, wish.direction.y, wish.speed});
    }
  }
}

void Flights::add(const FlightRules& rules, const Player& player, const Room& room, const Order& order) {
  const std::size_t lane = size_++;
  const auto set = [lane](auto& columns, const Vec3f& value) {
    columns[0][lane] = value.x;
    columns[1][lane] = value.y;
    columns[2][lane] = value.z;
  };
  set(lanes_.position, player.position);
  set(lanes_.velocity, player.velocity);
  // The ground probe, 2 units down, must stay in the room too.
  set(lanes_.room_min, r(room.box.min + Vec3{0, 0, 2}));
  set(lanes_.room_max, r(room.box.max));
#pragma GCC unroll 2
  for (std::size_t i = 0; i < Room::kMaxWalls; ++i) {
    const Room::Wall& wall = room.walls[i];
    set(lanes_.walls[i], wall.normal);
    lanes_.walls[i][3][lane] = wall.distance + 2 * std::max(0.0F, wall.normal.z);
  }
  lanes_.heading_x[lane] = order.heading_x;
  lanes_.heading_y[lane] = order.heading_y;
  lanes_.along[lane] = order.along;
  lanes_.pushes[lane] = order.pushes ? 1 : 0;
  lanes_.frames[lane] = lanes_.frames_left[lane] = static_cast<float>(order.frames);
  lanes_.half_gravity[lane] = player.gravity_scale * rules.settings.gravity * 0.5 * rules.tau;
  lanes_.table_offset[lane] = player.ducked ? kAngleSteps : 0;
}

int Flights::land(const FlightRules& rules, std::size_t lane, Player& player) const {
  const int flown = static_cast<int>(lanes_.frames[lane] - std::abs(lanes_.frames_left[lane]));
  if (flown == 0) return 0;
  player.position = {lanes_.position[0][lane], lanes_.position[1][lane], lanes_.position[2][lane]};
  player.velocity = {lanes_.velocity[0][lane], lanes_.velocity[1][lane], lanes_.velocity[2][lane]};
  player.fall_speed = lanes_.fall_speed[lane];
  player.duck_timer = static_cast<std::int16_t>(std::max(0, player.duck_timer - flown * rules.msec));
  player.buttons = (lanes_.pushes[lane] != 0 ? kForward : 0) | (player.ducked ? kDuck : 0);
  player.water_level = 0;
  player.water_kind = kEmpty;
  player.pushed = player.climbing = false;
  return flown;
}

}  // namespace strafeopt::goldsrc
