#include "goldsrc/training/action.hpp"

#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/lanes/yaw.hpp"

namespace strafeopt::goldsrc {
namespace {

Control::Legs legs_for(const Player& player, const Action& action) {
  using enum Control::Legs;
  const bool jumps = Action::is_down(action.jump);
  if (jumps && (player.climbing || player.water_level >= 2)) return hold_jump;
  if (Action::is_down(action.duck)) return jumps ? duck_jump : duck;
  return jumps ? jump : Action::is_down(action.ducktap) ? ducktap : stand;
}

}  // namespace

std::uint16_t facing_of(const Player& player, std::uint16_t before) {
  const Vec3f& v = player.velocity;
  return player.climbing || v.x * v.x + v.y * v.y < 1 ? before : yaw_of(v.x, v.y);
}

Control control_for(const Driver& driver, const Player& player, std::uint16_t facing, const Action& action,
                    Steering steering) {
  using enum Control::Steer;
  const auto turn = static_cast<std::uint16_t>(
      static_cast<int>(std::clamp(action.turn, -1.0F, 1.0F) * (kAngleSteps / 2.0F)));
  Control control{.heading = static_cast<std::uint16_t>(facing + turn),
                  .pitch = static_cast<std::int8_t>(std::clamp(action.pitch, -1.0F, 1.0F) * 89),
                  .legs = legs_for(player, action)};
  control.steer = Action::is_down(action.coast) ? coast
                  : player.climbing             ? climb
                  : player.water_level >= 2     ? face
                                                : strafe;
  if (control.steer != strafe || steering == Steering::heading) return control;

  const double speed = horizontal_length(player.velocity);
  if (speed < kAirWishSpeed || (player.on_ground() && !Action::is_down(action.jump))) {
    control.steer = face;
    return control;
  }
  // The view follows the velocity, whose component along the push stays as the angle first makes it.
  const double along = speed * yaw_table(driver.rules().settings.build)[turn].cos;
  const double bite = (along - driver.best_along(false, player.ducked)) * Control::kBitesPerUnit;
  control.bite = static_cast<std::int16_t>(std::clamp(bite, -32767.0, 32767.0));
  return control;
}

}  // namespace strafeopt::goldsrc
