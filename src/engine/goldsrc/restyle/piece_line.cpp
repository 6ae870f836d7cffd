#include "engine/goldsrc/restyle/piece_line.hpp"

#include "goldsrc/game/movement/wish.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/client.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// A strafe in the air turns along a circle and then goes straight, so it aims along a tangent of that circle.
double yaw_to_reach(const Scenario& scenario, const Player& player, const Vec3& way) {
  const double direct = heading_of(way);
  const double speed = horizontal_length(player.velocity);
  if (speed < 100) return direct;
  const double side = centred(direct - heading_of(player.velocity)) > 0 ? 1 : -1;
  const double push = std::clamp(brake_per_frame(scenario), 1.0, kAirWishSpeed);
  const double radius = speed * speed * scenario.frame_ms / 1000 / push;
  const Vec3 from_centre = way - Vec3{-player.velocity.y, player.velocity.x, 0} * (side * radius / speed);
  const double distance = horizontal_length(from_centre);
  return distance > 1.2 * radius ? heading_of(from_centre) + side * std::asin(radius / distance) : direct;
}

void add_gait(const Piece::Gait& gait, bool zero_ms, Bulk& line) {
  line.actions[kAutoJump].on = gait.takeoff == Piece::Takeoff::autojump;
  if (gait.takeoff == Piece::Takeoff::ducktap) line.actions[kDucktap] = {true, zero_ms};
  if (gait.takeoff == Piece::Takeoff::jump_key) line.keys |= kJumpKey;
  if (gait.ducks) line.keys |= kDuckKey;
}

}  // namespace

Bulk line_for(const Scenario& scenario, const KnownRoute& route, const Span& span, const Piece& piece,
              const Game& game, const Bulk& before) {
  using Direction = Strafe::Direction;
  using Type = Strafe::Type;
  const Player& player = game.player;
  const Frame& known = route.at(piece.aim_frame);
  const Vec3 way = route.place_ahead(span.first, piece.aim_frame - span.first) - player.position;
  const auto yaw = [&](double radians) {
    return tidy_degrees(centred(radians / kRadiansPerDegree + piece.swerve, 180));
  };
  const auto pitch = [&](double degrees) {
    return tidy_degrees(std::clamp(degrees + piece.tilt, -89.0, 89.0));
  };
  const auto strafe = [&](Type type) -> Strafe {
    if (piece.aim == Piece::Aim::left) return {type, Direction::left};
    if (piece.aim == Piece::Aim::right) return {type, Direction::right};
    if (piece.aim == Piece::Aim::heading)
      return {type, Direction::yaw, yaw(heading_of(known.player.velocity))};
    if (piece.aim == Piece::Aim::unchanged && before.strafe && before.strafe->direction == Direction::yaw)
      return {type, Direction::yaw, before.strafe->yaw};
    return {type, Direction::yaw, yaw(yaw_to_reach(scenario, player, way))};
  };
  Bulk line{.seconds = seconds_of(scenario.frame_ms)};
  // A press, a swim or a climb leaves the view tilted.
  if (game.pilot.steering.view.pitch != 0) line.pitch = 0;
  switch (piece.move) {
    case Piece::Move::accelerate:
      line.strafe = strafe(Type::max_accel);
      break;
    case Piece::Move::turn:
      line.strafe = strafe(Type::max_turn);
      break;
    case Piece::Move::sweep: {
      const double turn = centred(yaw(heading_of(known.player.velocity)) - game.pilot.steering.view.yaw, 180);
      line.strafe = {.type = Type::const_yaw_speed,
                     .direction = turn > 0 ? Direction::left : Direction::right,
                     .yaw_speed = tidy_degrees(std::abs(turn) * 1000 / (piece.frames * scenario.frame_ms))};
      break;
    }
    case Piece::Move::brake:
      line.strafe = {Type::max_decel, Direction::best};
      break;
    case Piece::Move::coast:
      break;
    case Piece::Move::walk:
      line.keys = kForwardKey;
      line.yaw = yaw(heading_of(way));
      line.pitch = pitch(pitch_along(way));
      break;
    case Piece::Move::mimic:
      line.keys = move_keys_of(known.command);
      line.yaw = yaw(known.command.yaw * kRadiansPerStep);
      line.pitch = pitch(known.command.pitch * kDegreesPerStep);
      break;
  }
  add_gait(piece.gait, scenario.zero_ms, line);
  return line;
}

Bulk pressing_line(const KnownRoute::Press& press, const Bulk& line, const Player& player) {
  const Vec3 way = press.target - player.position - Vec3{0, 0, player.eye};
  return {.keys = static_cast<std::uint16_t>(press.key | (line.keys & kDuckKey)),
          .seconds = line.seconds,
          .yaw = tidy_degrees(heading_of(way) / kRadiansPerDegree),
          .pitch = tidy_degrees(pitch_along(way))};
}

}  // namespace strafeopt::goldsrc::hltas
