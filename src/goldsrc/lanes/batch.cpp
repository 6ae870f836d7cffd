#include "goldsrc/lanes/batch.hpp"

#include <cstring>

#include "goldsrc/game/movement/wish.hpp"

namespace strafeopt::goldsrc {
namespace {

// The build keeps the compiler from vectorising, so this does it by hand.
void fill_four(Batch::Column& column, std::size_t lane, float value) {
  using Four = float __attribute__((vector_size(16)));
  const Four four{value, value, value, value};
  std::memcpy(&column[lane], &four, sizeof four);
}

void fill_four(std::array<Batch::Column, 3>& columns, std::size_t lane, const Vec3f& value) {
  fill_four(columns[0], lane, value.x);
  fill_four(columns[1], lane, value.y);
  fill_four(columns[2], lane, value.z);
}

void fill_four(std::array<Batch::Column, 4>& columns, std::size_t lane, const Vec3f& normal, float distance) {
  fill_four(columns[0], lane, normal.x);
  fill_four(columns[1], lane, normal.y);
  fill_four(columns[2], lane, normal.z);
  fill_four(columns[3], lane, distance);
}

}  // namespace

BatchRules::BatchRules(const Settings& game, int frame_ms, int forward_move, int stride)
    : settings(game),
      msec(frame_ms),
      tau(r(frame_ms * 0.001)),
      yaw_stride(stride),
      friction_share(static_cast<float>(std::max(0.0, 1 - game.friction * tau))) {
  const Vec3f standing =
      limit_input({1.0 * forward_move, 0, 0}, game.speed_limit(), game.rules().windows_rounding());
  const SinCos* yaws = yaw_table(game.build);
  for (const bool ducked : {false, true}) {
    const Vec3f input = ducked ? r(standing * kDuckedShare) : standing;
    for (int yaw = 0; yaw < kAngleSteps; yaw += yaw_stride) {
      const auto push_of = [&](bool walks) {
        const Wish wish = make_wish(game.build, forward_vector({}, yaws[yaw]), right_vector(yaws[yaw]), input,
                                    game.speed_limit(), walks);
        return KeyPush{wish.direction.x, wish.direction.y, wish.speed};
      };
      pushes[ducked ? 1 : 0].push_back(push_of(false));
      if (!game.rules().ground_wish_speed.is_stored) walking_pushes[ducked ? 1 : 0].push_back(push_of(true));
    }
  }
}

bool Batch::can_take(const Player& player, const FreeRegion& region, bool ducked) {
  if (((player.buttons & kDuck) != 0) != (player.ducking || player.ducked)) return false;
  if (!is_plain(player) || !region.holds(player.position) || (player.ducking && (ducked || player.ducked)))
    return false;
  if (!player.on_ground()) return !player.ducking;
  return ducked == player.ducked && region.face == FreeRegion::Face::floor &&
         region.face_entity == player.ground;
}

void Batch::reset(const BatchRules& rules, const Player& player, FreeRegion::Face kind, bool to_duck) {
  frames_left = {};
  gravity_scale = player.gravity_scale;
  half_gravity = player.gravity_scale * rules.settings.gravity * 0.5 * rules.tau;
  face = kind;
  wall_count = size = 0;
  ducked = to_duck;
  was_ducked = player.ducked;
  standing_eye = rules.settings.rules().standing_eye;
  msec = rules.msec;
}

void Batch::seat(const BatchRules& rules, const Player& player, const FreeRegion& region, int frame_count,
                 std::size_t count) {
  // A wall with no normal keeps nobody out.
  for (; wall_count < region.wall_count; ++wall_count) walls[wall_count] = {};
  // In the air, a change of stance is over at once. The first frame's time is yet to be taken off.
  const int timer = ducked == player.ducked ? player.duck_timer : ducked ? 1000 + rules.msec : 0;
  for (std::size_t lane = size, end = size + count; lane < end; lane += 4) {
    fill_four(position, lane, player.position);
    fill_four(velocity, lane, player.velocity);
    fill_four(duck_timer, lane, static_cast<float>(timer));
    fill_four(frames, lane, static_cast<float>(frame_count));
    fill_four(low, lane, r(region.box.min + Vec3{0, 0, 2}));
    fill_four(high, lane, r(region.box.max));
    for (std::size_t index = 0; index < wall_count; ++index) {
      const auto [normal, distance] = index < region.wall_count ? region.walls[index] : FreeRegion::Wall{};
      fill_four(walls[index], lane, normal, distance + 2 * std::max(0.0F, normal.z));
    }
    if (face == FreeRegion::Face::steep) {
      fill_four(face_plane, lane, region.face_plane.normal, region.face_plane.distance);
      fill_four(contact_at, lane, static_cast<float>(frame_count));
    } else if (face == FreeRegion::Face::floor) {
      fill_four(face_plane[3], lane, region.face_plane.distance);
      fill_four(face_entity, lane, region.face_entity);
      fill_four(is_firm, lane, region.is_firm ? 1 : 0);
      fill_four(fall_speed, lane, player.fall_speed);
      fill_four(stamina, lane, player.stamina);
      fill_four(on_ground, lane, player.on_ground() ? 1 : 0);
      fill_four(ducking, lane, player.ducking ? 1 : 0);
      fill_four(held_jump, lane, (player.buttons & kJump) != 0 ? 1 : 0);
      fill_four(ground_at, lane, static_cast<float>(frame_count));
    }
  }
}

void Batch::begin(const BatchRules& rules, const Player& player, const FreeRegion& given_region, bool to_duck,
                  int frame_count) {
  reset(rules, player, given_region.face, to_duck);
  seat(rules, player, given_region, frame_count, kLanes);
}

void Batch::reorder_all(const Order& order) {
  for (std::size_t lane = 0; lane < size; lane += 4) {
    fill_four(heading_x, lane, order.heading_x);
    fill_four(heading_y, lane, order.heading_y);
    fill_four(bite, lane, order.bite);
    fill_four(pushes, lane, order.pushes ? 1 : 0);
    fill_four(legs, lane, static_cast<float>(order.on_ground));
  }
}

void step_batches(const BatchRules& rules, std::span<Batch> batches) {
  for (Batch& batch : batches) {
    while (step_batch(rules, batch)) {
    }
  }
}

}  // namespace strafeopt::goldsrc
