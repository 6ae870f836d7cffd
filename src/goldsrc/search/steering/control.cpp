#include "goldsrc/search/steering/control.hpp"

#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/routing/field.hpp"
#include "goldsrc/theory/pushes.hpp"

namespace strafeopt::goldsrc {
namespace {

int leg_buttons(const Scene& near, const Player& player, Control::Legs legs) {
  const int jump = player.on_ground() && (player.buttons & kJump) == 0 ? kJump : 0;
  const bool stands = !player.ducking && !player.ducked;
  switch (legs) {
    case Control::Legs::stand:
      return 0;
    case Control::Legs::jump:
      return jump;
    case Control::Legs::ducktap:
      return player.on_ground() && stands && (player.buttons & kDuck) == 0 ? kDuck : 0;
    case Control::Legs::long_jump:
      return jump != 0 ? kJump | kDuck : 0;
    case Control::Legs::duck:
      return kDuck;
    case Control::Legs::duck_jump:
      return kDuck | jump;
    case Control::Legs::jumpbug:
      return player.on_ground() ? jump : standing_up_lands(near, player) ? kJump : kDuck;
    case Control::Legs::hold_jump:
      return kJump;
  }
  return 0;
}

const Ladder* ladder_at(const Scene& near, const Player& player) {
  const auto found = std::find_if(near.ladders.begin(), near.ladders.end(), [&](const Ladder& ladder) {
    return near.contents_of(ladder.body, player.hull(), player.position) != kEmpty;
  });
  return found == near.ladders.end() ? nullptr : &*found;
}

// With the forward key, the side key points into the ladder to go up, and out of it to go down. A player
// keeps the velocity of the last frame on a ladder, so a mantle makes that nearly level.
void aim_on_ladder(Command& command, const Control& control, bool is_at_top) {
  const bool mantles = control.steer == Control::Steer::mantle;
  const int pitch = mantles ? -89 : control.pitch;
  if (mantles && is_at_top) {
    command.yaw += kAngleSteps / 8 + control.pitch * kAngleSteps / 360;
  } else {
    command.pitch = pitch * kAngleSteps / 360;
    command.yaw += pitch < 0 ? kAngleSteps / 4 : -kAngleSteps / 4;
  }
}

// Where a push is limited only by the velocity, its gain has a flat top, and every fourth yaw is as good as
// all.
int yaw_stride_for(const Scenario& scenario) {
  const frame::Push push = key_push(scenario, false, false);
  return push.size >= push.limit ? 4 : 1;
}

}  // namespace

bool standing_up_lands(const Scene& near, const Player& player) {
  if (!player.ducked || player.velocity.z > 0 || near.inside_solid(Hull::standing, player.position))
    return false;
  const Vec3f below = r(player.position - Vec3{0, 0, 2});
  return trace(near, Hull::standing, player.position, below).normal.z >= kFloorNormal;
}

Driver::Driver(const Scenario& scenario)
    : zero_ms_(scenario.zero_ms),
      key_move_(static_cast<std::int16_t>(std::min<double>(scenario.settings.speed_limit(), kMaxMove))),
      rules_(scenario.settings, scenario.frame_ms, key_move_, yaw_stride_for(scenario)) {
  for (int yaw = 0; yaw < kAngleSteps; yaw += kStepsPerDirection)
    directions_.push_back(yaw_table(scenario.settings.build)[yaw]);
  constexpr double kFast = 1e4;
  for (const bool on_ground : {false, true}) {
    for (const bool ducked : {false, true}) {
      const double best = kFast * frame::max_accel_cosine(key_push(scenario, on_ground, ducked), kFast);
      // Missing the best yaw on the wide side costs far less than on the narrow one.
      rules_.best_along[on_ground ? 1 : 0][ducked ? 1 : 0] =
          static_cast<float>(best > 0 ? best - 0.03 : best);
    }
  }
  using enum Batch::OnGround;
  on_ground_ = {walk, jump, zero_ms_ ? stop : ducktap, stop, walk, scenario.settings.long_jump ? stop : jump};
}

std::optional<EdgeAim> Driver::edge_aim(const Scene& scene, const Player& player,
                                        const Control& control) const {
  const SinCos& heading = direction(control);
  return aim_at_edge(scene, rules_.settings, rules_.tau, player, {heading.cos, heading.sin, 0});
}

Command Driver::command(const Scene& near, const Player& player, const Control& control) const {
  const int legs = leg_buttons(near, player, control.legs);
  Command command{.msec = static_cast<std::uint8_t>(rules_.msec),
                  .yaw = control.heading,
                  .buttons = static_cast<std::uint16_t>(legs)};
  if (control.steer == Control::Steer::coast) return command;
  command.forward = key_move_;
  command.buttons |= kForward;

  if (const Ladder* ladder = control.seeks_ladder() ? ladder_at(near, player) : nullptr) {
    const double feet = player.position.z - half_height(player.hull());
    aim_on_ladder(command, control, feet + kClimbSpeed * rules_.tau >= ladder->bounds.max.z);
    command.side = key_move_;
    command.buttons |= kMoveRight;
    return command;
  }
  if (player.water_level >= 2) command.pitch = control.pitch * kAngleSteps / 360;

  const bool long_jumps = (legs & kJump) != 0 && control.legs == Control::Legs::long_jump;
  if (long_jumps) return command;
  const bool takes_off = (legs & kJump) != 0 || (player.ducking && (legs & kDuck) == 0);
  const bool walks = player.on_ground() && !takes_off;
  const float kept = walks ? rules_.friction_share : 1;
  const SinCos& heading = direction(control);
  const bool is_slowed =
      rules_.settings.rules().is_slowed(player.ducked, player.ducking || (legs & kDuck) != 0);
  float along = best_along(walks, is_slowed);
  if (control.steer != Control::Steer::edgebug) {
    along += bite(control);
  } else if (const auto aim = edge_aim(near, player, control)) {
    const frame::Push push =
        air_push(rules_.settings, rules_.tau, key_move_ * (is_slowed ? kDuckedShare : 1));
    along = static_cast<float>(along_for_speed(push, horizontal_length(player.velocity), aim->speed));
  }
  command.yaw = strafe_yaw(player.velocity.x * kept, player.velocity.y * kept, heading.cos, heading.sin,
                           along, rules_.yaw_stride);
  return command;
}

}  // namespace strafeopt::goldsrc
