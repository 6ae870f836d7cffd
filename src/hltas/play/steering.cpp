#include "hltas/play/steering.hpp"

#include "hltas/play/angles.hpp"
#include "hltas/play/move_vector.hpp"
#include "hltas/play/strafe_angle.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

constexpr std::array<std::uint16_t, 8> kKeysOfEighth{
    kForwardKey, kForwardKey | kLeftKey, kLeftKey,  kBackKey | kLeftKey,
    kBackKey,    kBackKey | kRightKey,   kRightKey, kForwardKey | kRightKey};

// Every yaw of a wide window gives the same push to within 1e-9, so only so many are tried.
constexpr int kMostYawsTried = 512;

// One way to strafe on this frame, and the velocity that it gives.
struct Choice {
  std::uint16_t yaw = 0;
  std::uint16_t keys = 0;
  std::optional<MoveVector> move;
  Vec3f velocity;
};

int axis_of(std::uint16_t keys, Key positive, Key negative) {
  return ((keys & positive) != 0 ? 1 : 0) - ((keys & negative) != 0 ? 1 : 0);
}

Vec3 direction_at(double radians) { return {std::cos(radians), std::sin(radians), 0}; }

// The direction of a push as the game rounds it.
Vec3 rounded_wish(std::uint16_t yaw, double forward, double side) {
  const Vec3 ahead = r(direction_at(yaw * kDegreesPerStep * kRadiansPerDegree));
  const Vec3 wish = r(r(ahead * r(forward)) + r(Vec3{ahead.y, -ahead.x, 0} * r(side)));
  const double size = float_speed(wish);
  return size == 0 ? Vec3{} : r(Vec3{wish.x / size, wish.y / size, 0});
}

MoveVector move_toward(double radians) { return nearest_move_vector(std::cos(radians), -std::sin(radians)); }
double angle_of(const MoveVector& move) { return within_turn(std::atan2(-move.side, move.forward)); }

class Strafer {
 public:
  using Type = Strafe::Type;
  using Direction = Strafe::Direction;

  // `resting_heading` stands in for the heading of a player who is still.
  Strafer(Steering& steering, const Strafe& strafe, const Forecast& forecast, double resting_heading)
      : steering_(steering),
        strafe_(strafe),
        forecast_(forecast),
        velocity_(forecast.body.velocity),
        resting_heading_(resting_heading),
        heading_(is_still(velocity_) ? resting_heading : heading_of(velocity_)) {}

  std::optional<Choice> choose() {
    const auto theta = strafe_angle(strafe_.type, forecast_);
    const bool right = strafe_.alternates() ? alternate() : strafe_.direction == Direction::right;
    if (!theta || strafe_.direction == Direction::line) return std::nullopt;
    if (strafe_.direction == Direction::yaw) return toward(strafe_.yaw * kRadiansPerDegree, *theta);
    if (strafe_.direction == Direction::point) {
      const Vec3 way = Vec3{strafe_.x, strafe_.y, 0} - forecast_.body.position;
      if (horizontal_length(way) <= 2) return std::nullopt;
      return toward(heading_of(way), *theta);
    }
    steering_.camera.unlock();
    const double kept = forecast_.speed_before_friction * forecast_.speed_before_friction;
    if (strafe_.direction != Direction::best) return to_side(*theta, right, kept);
    if (strafe_.type == Type::const_yaw_speed) return std::nullopt;
    const Choice other = to_side(*theta, true, kept);
    Choice best = better(to_side(*theta, false, kept), other, float_dot(velocity_, velocity_));
    // Whichever side wins, Bunnymod XT keeps the sizes of the right one.
    best.move = other.move;
    return best;
  }

 private:
  bool alternate() {
    std::uint64_t& frames = steering_.frames_alternated;
    if (frames >= 2ULL * strafe_.period) frames = 0;
    return (frames++ >= strafe_.period) == (strafe_.direction == Direction::left_right);
  }

  Choice toward(double target, double theta) {
    if (steering_.vectorial) steering_.camera.strafe_toward(target, velocity_);
    // At constant speed Bunnymod XT picks the side without looking at the velocity.
    const double from = strafe_.type == Type::const_speed ? resting_heading_ : heading_;
    double turn = std::copysign(theta, centred(target - from));
    const bool accelerates = strafe_.type == Type::max_accel || strafe_.type == Type::yaw_offset;
    if (accelerates && (theta == 0 || theta == kHalfTurn)) turn = centred(target - heading_ + theta);
    return to_side(std::abs(turn), turn < 0, float_dot(velocity_, velocity_));
  }

  // `kept` is the squared speed that a strafe at constant speed aims for.
  Choice better(const Choice& first, const Choice& second, double kept) const {
    const auto merit = [&](const Vec3f& v) {
      if (strafe_.type == Type::max_turn) {
        return -float_dot(v, velocity_) / (float_speed(velocity_) * float_speed(v));
      }
      if (strafe_.type == Type::const_speed) return -std::abs(float_dot(v, v) - kept);
      return strafe_.type == Type::max_decel ? -float_dot(v, v) : float_dot(v, v);
    };
    const double lead = merit(first.velocity) - merit(second.velocity);
    return lead > 0 || (lead == 0 && strafe_.type == Type::const_speed) ? first : second;
  }

  Choice to_side(double theta, bool right, double kept) const {
    const double sign = right ? -1 : 1;
    if (steering_.vectorial) return by_move_vector(theta * sign, sign);
    const int eighth = eighth_for(theta, right);
    const double key_angle = (eighth < 4 ? eighth : eighth - 8) * kHalfTurn / 4;
    double yaw = heading_ - key_angle + theta * sign;
    if (strafe_.type == Type::const_yaw_speed) yaw = turned(centred(steering_.view.yaw, 180), sign);
    if (strafe_.type == Type::yaw_offset) yaw += sign * steering_.yaw_offset * kRadiansPerDegree;
    // The game holds only whole steps, so the steps on either side compete.
    const std::uint16_t inner = whole_steps(yaw * kStepsPerRadian);
    const std::uint16_t outer = inner + (std::signbit(yaw) ? -1 : 1);
    return better(by_keys(inner, eighth, key_angle), by_keys(outer, eighth, key_angle), kept);
  }

  double turned(double degrees, double sign) const {
    return r(degrees + sign * r(strafe_.yaw_speed * forecast_.seconds())) * kRadiansPerDegree;
  }

  int eighth_for(double theta, bool right) const {
    if (const auto& given = steering_.strafe_keys.eighths) {
      return (*given)[(forecast_.on_ground() ? 2 : 0) + (right ? 1 : 0)];
    }
    if (steering_.version >= 2 && is_still(velocity_)) return 0;
    const auto eighth = static_cast<int>(std::lround(theta / (kHalfTurn / 4)));
    return right ? (8 - eighth) % 8 : eighth;
  }

  Choice by_keys(std::uint16_t yaw, int eighth, double key_angle) const {
    const std::uint16_t keys = kKeysOfEighth[eighth];
    const double size = forecast_.wish_speed() / (eighth % 2 == 0 ? 1 : std::numbers::sqrt2);
    const Vec3 direction = steering_.version < 2
                               ? direction_at(yaw * kRadiansPerStep + key_angle)
                               : rounded_wish(yaw, size * axis_of(keys, kForwardKey, kBackKey),
                                              size * axis_of(keys, kRightKey, kLeftKey));
    return {yaw, keys, std::nullopt, forecast_.pushed(direction)};
  }

  // Bunnymod XT's table of move vectors stops short of a half turn to the right. Before version 3, a
  // look-up past that end gave no move at all.
  MoveVector move_in_fixed_view(double angle) const {
    if (centred(angle) > std::atan2(-1, -kMaxMove)) return move_toward(angle);
    return steering_.version < 3 ? MoveVector{} : MoveVector{-kMaxMove, 1};
  }

  static MoveVector move_in_window(const YawWindow& window, double target) {
    const int tried = window.width <= kMostYawsTried ? window.width : kMostYawsTried / 8;
    const int first = window.lowest + (window.width - tried) / 2;
    MoveVector best{.error = 1};
    for (int yaw = first; yaw <= first + tried; ++yaw) {
      const MoveVector move = move_toward(target - yaw * kRadiansPerStep);
      if (move.error < best.error) best = move;
    }
    return best;
  }

  Choice by_move_vector(double turn, double sign) const {
    const double target = within_turn(heading_ + turn);
    const YawWindow window = steering_.camera.window(velocity_, heading_);
    MoveVector move = window.exact ? move_in_fixed_view(target - *window.exact * kRadiansPerStep)
                                   : move_in_window(window, target);
    std::uint16_t yaw =
        window.nearest(whole_steps(target * kStepsPerRadian) - whole_steps(angle_of(move) * kStepsPerRadian));
    if (window.exact && steering_.version >= 4) yaw = *window.exact;
    if (strafe_.type == Type::const_yaw_speed) {
      yaw = whole_steps(turned(steering_.view.yaw, sign) * kStepsPerRadian);
      move = move_toward(sign * kHalfTurn / (forecast_.on_ground() ? 4 : 2));
    }
    if (strafe_.type == Type::yaw_offset) {
      yaw += whole_steps(sign * steering_.yaw_offset * kRadiansPerDegree * kStepsPerRadian);
    }
    const int ahead = move.forward > 0 ? kForwardKey : move.forward < 0 ? kBackKey : 0;
    const int aside = move.side < 0 ? kLeftKey : move.side > 0 || ahead == 0 ? kRightKey : 0;
    return {yaw, static_cast<std::uint16_t>(ahead | aside), move,
            forecast_.pushed(direction_at(yaw * kRadiansPerStep + angle_of(move)))};
  }

  Steering& steering_;
  const Strafe& strafe_;
  const Forecast& forecast_;
  Vec3f velocity_;
  double resting_heading_;
  double heading_;
};

}  // namespace

Input Steering::begin_frame(const Bulk& bulk, const Forecast& forecast) {
  const std::optional<Strafe>& strafe = bulk.strafe;
  if (!strafe || !strafe->alternates()) frames_alternated = 0;
  if (!vectorial) camera.unlock();
  if (strafe && strafe->type == Strafe::Type::yaw_offset) {
    const auto [start, target, step] = strafe->offset;
    const bool continues = offset_strafe && offset_strafe->offset == strafe->offset &&
                           offset_strafe->direction == strafe->direction;
    yaw_offset = continues ? std::min(std::max(yaw_offset + step, start), target) : step < 0 ? target : start;
    offset_strafe = strafe;
  }
  const auto full = static_cast<float>(forecast.max_speed());
  return {camera.begin_frame(view, bulk, forecast.seconds()), bulk.keys, full, full, full, full};
}

void Steering::steer(const std::optional<Strafe>& strafe, Forecast& forecast, Input& input) {
  // The sign of a half turn picks between two steps that tie. The game's recordings, on Windows and on Linux,
  // show it negative.
  const double view_yaw = input.view.yaw == 180 ? -180 : input.view.yaw;
  const double resting_heading = version >= 2 ? 0 : view_yaw * kRadiansPerDegree;
  const auto choice = strafe ? Strafer(*this, *strafe, forecast, resting_heading).choose() : std::nullopt;
  if (!choice) {
    if ((input.keys & kWalkKeys) == 0) return;
    forecast.body.velocity = forecast.pushed(rounded_wish(whole_steps(input.view.yaw * kStepsPerDegree),
                                                          axis_of(input.keys, kForwardKey, kBackKey),
                                                          axis_of(input.keys, kRightKey, kLeftKey)));
    return;
  }
  forecast.body.velocity = choice->velocity;
  input.view.yaw = static_cast<float>(choice->yaw * kDegreesPerStep);
  input.keys = (input.keys & ~kWalkKeys) | choice->keys;
  if (const auto& move = choice->move) {
    input.forward = static_cast<float>(std::max(0, move->forward));
    input.back = static_cast<float>(std::max(0, -move->forward));
    input.side = static_cast<float>(std::abs(move->side));
  }
}

}  // namespace strafeopt::goldsrc::hltas
