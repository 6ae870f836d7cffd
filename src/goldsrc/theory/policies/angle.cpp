#include "goldsrc/theory/policies/angle.hpp"

#include <numbers>

#include "frame/angles.hpp"
#include "goldsrc/game/command.hpp"
#include "goldsrc/theory/pushes.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// A question in the terms of the frame solvers.
class PosedAngle {
 public:
  explicit PosedAngle(const AngleQuestion& asked)
      : tau(split_frame(asked.frame_ms).tau),
        push((asked.ground ? ground_push : air_push)(asked.settings, tau, asked.wish_speed)),
        speed(asked.ground ? frame::speed_after_friction(asked.speed, asked.settings.stop_speed,
                                                         asked.settings.friction * tau)
                           : asked.speed),
        need(frame::balancing_push(asked.settings.gravity * tau, asked.slope * kRadiansPerDegree)),
        asked_(asked) {}

  std::optional<double> closed_form() const {
    switch (asked_.kind) {
      case AngleKind::max_accel:
        return frame::max_accel_cosine(push, speed);
      case AngleKind::max_turn:
        return frame::max_turn_cosine(push, speed);
      case AngleKind::max_decel:
        return frame::max_decel_cosine(push, speed);
      case AngleKind::const_speed:
        return frame::const_speed_cosine(push, speed, asked_.speed);
      case AngleKind::wallstrafe:
        return frame::wallstrafe_cosine(push, speed);
      case AngleKind::balance:
        break;
    }
    return std::nullopt;
  }

  AngleEffect effect(double cosine, double theta) const {
    const bool clipped = asked_.kind == AngleKind::wallstrafe || asked_.kind == AngleKind::balance;
    return {theta, (clipped ? frame::speed_along_wall : frame::speed_after)(push, speed, cosine),
            frame::turn_after(push, speed, cosine) / kRadiansPerDegree,
            frame::sideways_part(push, speed, cosine),
            std::abs(frame::push_length(push, speed, cosine) - push.size) < 1e-9};
  }

  double merit(const AngleEffect& effect) const {
    if (asked_.kind == AngleKind::max_turn) return effect.turn;
    if (asked_.kind == AngleKind::max_decel) return -effect.next_speed;
    if (asked_.kind == AngleKind::const_speed) return -std::abs(effect.next_speed - asked_.speed);
    if (asked_.kind == AngleKind::balance) return -std::abs(effect.sideways_push - need);
    return effect.next_speed;
  }

  // The best of the yaws next to the ideal angle; of equals, the nearest, and to the left.
  void round_to_yaw(AngleAnswer& answer) const {
    const bool one_side = asked_.kind == AngleKind::wallstrafe || asked_.kind == AngleKind::balance;
    std::optional<double> best;
    for (const double side : {1, one_side ? 1 : -1}) {
      const long nearest = std::lround((asked_.heading + side * answer.ideal.theta) / kDegreesPerStep);
      for (const long yaw : {nearest, nearest - 1, nearest + 1}) {
        const double theta = std::abs(std::remainder(yaw * kDegreesPerStep - asked_.heading, 360));
        const AngleEffect sent = effect(std::cos(theta * kRadiansPerDegree), theta);
        if (best && merit(sent) <= *best) continue;
        best = merit(sent);
        answer.yaw = static_cast<std::uint16_t>(yaw);
        answer.sent = sent;
      }
    }
  }

  double tau;
  frame::Push push;
  double speed;
  double need;

 private:
  const AngleQuestion& asked_;
};

}  // namespace

std::optional<AngleAnswer> answer_angle(const AngleQuestion& question) {
  const PosedAngle posed(question);
  AngleAnswer answer;
  if (question.kind == AngleKind::balance) {
    answer.roots = frame::balance_roots(posed.push, posed.speed, posed.need, question.method);
    if (answer.roots.empty()) return std::nullopt;
    answer.ideal = posed.effect(std::cos(answer.roots[0].theta), answer.roots[0].theta / kRadiansPerDegree);
  } else {
    const auto cosine = posed.closed_form();
    if (!cosine) return std::nullopt;
    answer.ideal = posed.effect(*cosine, std::acos(*cosine) / kRadiansPerDegree);
  }
  posed.round_to_yaw(answer);
  return answer;
}

RampRemedies ramp_remedies(const AngleQuestion& question) {
  const PosedAngle posed(question);
  const frame::BalanceRemedies found = frame::balance_remedies(
      posed.push, posed.speed, question.settings.gravity * posed.tau, question.slope * kRadiansPerDegree);
  RampRemedies remedies{.least_speed = found.least_speed};
  if (found.least_slope) remedies.least_slope = *found.least_slope / kRadiansPerDegree;
  if (found.least_push_size)
    remedies.least_air_accelerate = *found.least_push_size / (question.wish_speed * posed.tau);
  if (question.settings.gravity > 0) remedies.most_gravity = found.most_gravity_step / posed.tau;
  return remedies;
}

}  // namespace strafeopt::goldsrc
