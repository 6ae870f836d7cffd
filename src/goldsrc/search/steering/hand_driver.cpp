#include "goldsrc/search/steering/hand_driver.hpp"

#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/routing/sprint.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kOctant = kAngleSteps / 8;
// What a change of key costs, as an error of the view: it binds the hand for a while.
constexpr int kKeyChangeCost = kAngleSteps / 36;
// Below this speed the way of travel means little.
constexpr double kLeastTravelSpeed = 40;

}  // namespace

HandDriver::HandDriver(const Scenario& scenario, const PlayerLimits& limits, std::int16_t key_move)
    : limits_(limits),
      yaws_(yaw_table(scenario.settings.build)),
      key_move_(key_move),
      msec_(scenario.frame_ms),
      pushes_{key_push(scenario, false, false), key_push(scenario, true, false)} {}

// To hold no key is chosen only where no push is wanted, or every other choice is barred.
template <class Cost>
HandDriver::Keys HandDriver::cheapest_keys(const Hands& hands, bool pushes, const Cost& cost) const {
  static constexpr Keys kChoices[] = {{1, 0, 0},
                                      {1, -1, kOctant},
                                      {1, 1, -kOctant},
                                      {0, -1, 2 * kOctant},
                                      {0, 1, -2 * kOctant},
                                      {-1, -1, 3 * kOctant},
                                      {-1, 1, -3 * kOctant},
                                      {-1, 0, 4 * kOctant},
                                      {0, 0, 0}};
  Keys best;
  int least = INT32_MAX;
  for (const Keys& keys : kChoices) {
    if (!hands.forward.may_become(keys.forward, limits_) || !hands.side.may_become(keys.side, limits_))
      continue;
    const int count = std::abs(keys.forward) + std::abs(keys.side);
    const int changes = (keys.forward != hands.forward.sign ? 1 : 0) + (keys.side != hands.side.sign ? 1 : 0);
    const int total = !pushes ? count : count == 0 ? 2 * kAngleSteps : cost(keys) + changes * kKeyChangeCost;
    if (total >= least) continue;
    least = total;
    best = keys;
  }
  return best;
}

Command HandDriver::with(Command command, const Hands& hands, int yaw, const Keys& keys) const {
  const int across = turn_between(hands.yaw, yaw);
  const int down = turn_between(hands.pitch, command.pitch);
  const double turn = std::sqrt(1.0 * across * across + 1.0 * down * down);
  const double share = std::min(1.0, limits_.most_turn(command.msec) / std::max(turn, 1.0));
  command.yaw = static_cast<std::uint16_t>(hands.yaw + static_cast<int>(across * share));
  command.pitch = hands.pitch + static_cast<int>(down * share);
  command.forward = static_cast<std::int16_t>(keys.forward * key_move_);
  command.side = static_cast<std::int16_t>(keys.side * key_move_);
  const int ahead = keys.forward > 0 ? kForward : keys.forward < 0 ? kBack : 0;
  const int aside = keys.side > 0 ? kMoveRight : keys.side < 0 ? kMoveLeft : 0;
  command.buttons = static_cast<std::uint16_t>(
      (command.buttons & ~(kForward | kBack | kMoveLeft | kMoveRight)) | ahead | aside);
  return command;
}

// A strafe must go on for a while, and turns the player meanwhile. So it changes side only half that turn
// past the heading, which keeps the zigzag centred. Angles are from the velocity, and positive to the left.
int HandDriver::strafe_turn(const Hands& hands, const Player& player, int turn, int to_heading) const {
  const int left = -hands.side.sign;
  if (left * turn >= 0) return turn;
  const frame::Push& push = pushes_[player.on_ground() ? 1 : 0];
  const SinCos angle = yaws_[std::abs(turn)];
  const double speed = horizontal_length(player.velocity);
  const double size = std::clamp(push.limit - speed * angle.cos, 0.0, push.size);
  const double swing = size * angle.sin / speed * kYawStepsPerRadian * limits_.key_ms / msec_;
  const bool is_past = -left * to_heading > std::min(0.42 * swing, 1.0 * kOctant);
  return is_past && hands.side.may_become(0, limits_) ? turn : -turn;
}

Command HandDriver::strafing(const Hands& hands, const Player& player, const Command& ideal,
                             std::uint16_t heading) const {
  const bool travels = horizontal_length(player.velocity) > kLeastTravelSpeed && ideal.yaw != heading;
  const int course = travels ? yaw_of(player.velocity.x, player.velocity.y) : heading;
  const int turn = turn_between(course, ideal.yaw);
  const bool strafes = travels && std::abs(turn_between(heading, ideal.yaw)) > kOctant / 16;
  const int push =
      course + (strafes ? strafe_turn(hands, player, turn, turn_between(course, heading)) : turn);
  const int ahead = strafes ? course : heading;
  const Keys keys = cheapest_keys(hands, ideal.forward != 0, [&](const Keys& choice) {
    const int view = push - choice.turn;
    return std::abs(turn_between(hands.yaw, view)) + 3 * std::abs(turn_between(ahead, view)) / 2;
  });
  return with(ideal, hands, ideal.forward != 0 ? push - keys.turn : ideal.yaw, keys);
}

Command HandDriver::looking(const Hands& hands, const Command& ideal) const {
  const int push = ideal.yaw + yaw_of(ideal.forward, static_cast<float>(-ideal.side));
  const int view = with(ideal, hands, ideal.yaw, {}).yaw;
  const Keys keys = cheapest_keys(hands, ideal.forward != 0 || ideal.side != 0, [&](const Keys& choice) {
    return std::abs(turn_between(view + choice.turn, push));
  });
  return with(ideal, hands, ideal.yaw, keys);
}

}  // namespace strafeopt::goldsrc
