#include "goldsrc/lanes/batch.hpp"

#include <bit>
#include <cstring>

namespace strafeopt::goldsrc {
namespace {

// Writes to some lanes at once. The build keeps the compiler from vectorising, so this does it by hand.
template <std::size_t kCount>
struct Filler {
  std::size_t lane;

  void operator()(Batch::Column& column, float value) const {
    using Four = float __attribute__((vector_size(16)));
    const Four four{value, value, value, value};
    std::memcpy(&column[lane], &four, kCount * sizeof value);
  }
  template <std::size_t kColumns>
  void operator()(std::array<Batch::Column, kColumns>& columns, const Vec3f& value) const {
    (*this)(columns[0], value.x);
    (*this)(columns[1], value.y);
    (*this)(columns[2], value.z);
  }
};

template <std::size_t kCount>
void fill_lanes(Batch& batch, Filler<kCount> fill, const Player& player, const FreeRegion& region,
                float frames) {
  // In the air, a change of stance is over at once. The first frame's time is yet to be taken off.
  const int timer = !batch.changes_stance ? player.duck_timer : batch.ducked ? 1000 + batch.msec : 0;
  fill(batch.position, player.position);
  fill(batch.velocity, player.velocity);
  fill(batch.duck_timer, static_cast<float>(timer));
  fill(batch.frames, frames);
  fill(batch.low, r(region.box.min + Vec3{0, 0, 2}));
  fill(batch.high, r(region.box.max));
  for (std::size_t index = 0; index < batch.wall_count; ++index) {
    const auto [normal, distance] = index < region.wall_count ? region.walls[index] : FreeRegion::Wall{};
    fill(batch.walls[index], normal);
    fill(batch.walls[index][3], distance + 2 * std::max(0.0F, normal.z));
  }
  if (batch.face == FreeRegion::Face::none) return;
  fill(batch.face_plane[3], region.face_plane.distance);
  if (batch.face == FreeRegion::Face::steep) {
    fill(batch.face_plane, region.face_plane.normal);
    fill(batch.contact_at, frames);
    return;
  }
  fill(batch.face_entity, region.face_entity);
  fill(batch.is_firm, region.is_firm ? 1 : 0);
  fill(batch.fall_speed, player.fall_speed);
  fill(batch.stamina, player.stamina);
  fill(batch.on_ground, player.on_ground() ? 1 : 0);
  fill(batch.ducking, player.ducking ? 1 : 0);
  fill(batch.held_jump, (player.buttons & kJump) != 0 ? 1 : 0);
  fill(batch.ground_at, frames);
}

}  // namespace

BatchRules::BatchRules(const Settings& game, int frame_ms, int forward_move, int stride)
    : settings(game),
      key_move(forward_move),
      msec(frame_ms),
      tau(r(frame_ms * 0.001)),
      yaw_stride(stride),
      friction_share(static_cast<float>(std::max(0.0, 1 - game.friction * tau))) {
  const Vec3f standing =
      limit_input({1.0 * forward_move, 0, 0}, game.speed_limit(), game.rules().windows_rounding());
  const SinCos* yaws = yaw_table(game.build);
  for (int yaw = 0; yaw < kAngleSteps; yaw += kTurnStride) turns.push_back(yaws[yaw]);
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

std::optional<Wishes> BatchRules::wishes_of(const Player& player, const Command& command) const {
  const bool ducks = (command.buttons & kDuck) != 0;
  // A long jump goes where the player looks.
  const bool needs_view = (command.buttons & ~(kForward | kDuck | (ducks ? 0 : kJump))) != 0;
  if (needs_view || command.pitch != 0 || command.side != 0 || command.up != 0 || player.punch_pitch != 0 ||
      player.water_level != 0 || !player.gear.is_idle() || command.draws != Tool::none)
    return std::nullopt;
  if (command.forward == 0) return Wishes{};
  if (command.forward != key_move || (command.yaw & (yaw_stride - 1)) != 0) return std::nullopt;
  const int stance = settings.rules().is_slowed(player.ducked, player.ducking || ducks) ? 1 : 0;
  const int index = command.yaw >> std::countr_zero(0U + yaw_stride);
  const KeyPush& push = pushes[stance][index];
  return Wishes{{{push.x, push.y, 0}, push.wish_speed},
                walking_pushes[stance].empty() ? nullptr : &walking_pushes[stance][index].wish_speed};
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
  changes_stance = ducked != was_ducked;
  standing_eye = rules.settings.rules().standing_eye;
  msec = rules.msec;
}

void Batch::seat(std::size_t lane, std::size_t count, const Player& player, const FreeRegion& region,
                 int frame_count) {
  // A wall with no normal keeps nobody out.
  for (; wall_count < region.wall_count; ++wall_count) walls[wall_count] = {};
  const auto length = static_cast<float>(frame_count);
  std::fill_n(&frames_left[lane], count, length);
  if (count == 1) return fill_lanes(*this, Filler<1>{lane}, player, region, length);
  for (std::size_t at = lane; at < lane + count; at += 4)
    fill_lanes(*this, Filler<4>{at}, player, region, length);
}

void Batch::reorder_all(const Order& order) {
  for (Filler<4> fill{0}; fill.lane < size; fill.lane += 4) {
    fill(heading_x, order.heading_x);
    fill(heading_y, order.heading_y);
    fill(bite, order.bite);
    fill(pushes, order.pushes ? 1 : 0);
    fill(legs, static_cast<float>(order.on_ground));
  }
}

}  // namespace strafeopt::goldsrc
