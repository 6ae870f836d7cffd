#include "goldsrc/search/explore/maneuver_steering.hpp"

#include <climits>

#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/lanes/yaw.hpp"

namespace strafeopt::goldsrc {
namespace {

// A flight has crashed below this share of its first speed, or of the second figure if that is less.
constexpr float kCrashShare = 0.6F;
constexpr float kFastCrash = 400;

float flat_speed(const Player& player) {
  return std::sqrt(player.velocity.x * player.velocity.x + player.velocity.y * player.velocity.y);
}

// The velocity's component along a push in the air that takes the speed down to `wanted`. A push of length m
// at component c adds m² + 2mc to the speed's square, and m is the lesser of `size` and 30 - c.
float along_for_speed(float speed, float wanted, float size) {
  const float change = wanted * wanted - speed * speed;
  const float whole = (change - size * size) / (2 * size);
  const auto limit = static_cast<float>(kAirWishSpeed);
  return whole <= limit - size ? whole : -std::sqrt(std::max(0.0F, limit * limit - change));
}

}  // namespace

ManeuverSteering::ManeuverSteering(const Transition& transition, const BatchRules& rules,
                                   const Maneuver& maneuver, const Player& player)
    : transition_(transition), rules_(rules), maneuver_(maneuver), tau_(static_cast<float>(rules.tau)) {
  const Vec3f way = unit(horizontal(maneuver.target - player.position));
  if (way != Vec3f{}) bearing_ = {way.x, way.y};
  if (maneuver.strictness == Maneuver::Strictness::falls_and_crashes &&
      maneuver.kind == Maneuver::Kind::travel)
    least_speed_ = kCrashShare *
                   std::min<float>({flat_speed(player), static_cast<float>(maneuver.exit_speed), kFastCrash});
}

bool ManeuverSteering::has_crashed(const Player& player) const {
  return least_speed_ > 0 && !player.on_ground() && flat_speed(player) < least_speed_;
}

ManeuverSteering::Direction ManeuverSteering::turned(Direction from, int steps) const {
  const SinCos turn = rules_.turn_by(steps);
  return {from.x * turn.cos - from.y * turn.sin, from.x * turn.sin + from.y * turn.cos};
}

// A trigger may change it on the way.
float ManeuverSteering::gravity_on(const Player& player) const {
  return std::max(1.0F, static_cast<float>(rules_.settings.gravity) * player.gravity_scale);
}

// The bearing stays as it was once the target is close by or, unless it is to be landed on, passed.
void ManeuverSteering::update_bearing(const Player& player) {
  const float x = maneuver_.target.x - player.position.x;
  const float y = maneuver_.target.y - player.position.y;
  distance_ = std::sqrt(x * x + y * y);
  const bool is_ahead = distance_ > 24 && x * bearing_.x + y * bearing_.y > 0;
  if (is_ahead || (maneuver_.stops_at_target && distance_ > 2)) bearing_ = {x / distance_, y / distance_};
}

Command ManeuverSteering::strafe(const Player& player, Direction heading, float most_speed, int buttons,
                                 bool walks) {
  heading_ = heading;
  const Ruleset& game = rules_.settings.rules();
  const bool is_slowed = game.is_slowed(player.ducked, player.ducking || (buttons & kDuck) != 0);
  float along = transition_.driver.best_along(walks, is_slowed);
  float kept = 1;
  if (walks) {
    kept = rules_.friction_share * (player.stamina > 0 ? static_cast<float>(tired_share(player.stamina)) : 1);
  } else if (const float speed = flat_speed(player); speed + 4 > most_speed && speed > 0) {
    const auto size = static_cast<float>(rules_.settings.air_accelerate * rules_.tau *
                                         rules_.pushes[is_slowed ? 1 : 0][0].wish_speed);
    if (size > 0) along = std::max(-speed, std::min(along, along_for_speed(speed, most_speed, size)));
  }
  return {.msec = static_cast<std::uint8_t>(rules_.msec),
          .yaw = strafe_yaw(player.velocity.x * kept, player.velocity.y * kept, heading.x, heading.y, along,
                            rules_.yaw_stride),
          .forward = transition_.driver.key_move(),
          .buttons = static_cast<std::uint16_t>(buttons | kForward)};
}

Command ManeuverSteering::rest(const Player& player) const {
  const float wanted = kRestSpeedPerUnit * distance_;
  const float x = bearing_.x * wanted - player.velocity.x;
  const float y = bearing_.y * wanted - player.velocity.y;
  Command command{
      .msec = static_cast<std::uint8_t>(rules_.msec),
      .yaw = yaw_of(bearing_.x, bearing_.y, rules_.yaw_stride),
      .buttons = static_cast<std::uint16_t>(maneuver_.duck == Maneuver::Duck::always ? kDuck : 0)};
  if (x * x + y * y < kRestSlack * kRestSlack) return command;
  command.yaw = yaw_of(x, y, rules_.yaw_stride);
  command.forward = transition_.driver.key_move();
  command.buttons |= kForward;
  return command;
}

// A little over one frame, or two for a ducktap.
double ManeuverSteering::seconds_to_take_off() const {
  return (maneuver_.take_off == Maneuver::TakeOff::ducktap ? 2.05 : 1.05) * rules_.tau;
}

// Whether to run on for that long would leave nothing underfoot.
bool ManeuverSteering::is_at_edge(const Player& player, LaggingWorld& world) const {
  const Vec3f ahead = r(player.position + horizontal(player.velocity) * seconds_to_take_off());
  const Vec3f below = r(ahead - Vec3{0, 0, 4});
  const Scene& near = world.solids_near(player, {below, ahead});
  return !near.any_solid_near(player.hull(), ahead, below, [&](const Body& solid) {
    return trace(near, solid, player.hull(), ahead, below).fraction < 1;
  });
}

Command ManeuverSteering::on_ground(const Player& player, LaggingWorld& world) {
  using TakeOff = Maneuver::TakeOff;
  const int crouch = maneuver_.duck == Maneuver::Duck::always ? kDuck : 0;
  const int left = maneuver_.run_frames - run_frames_++;
  const bool takes_off = maneuver_.take_off != TakeOff::none &&
                         (left <= 0 || (maneuver_.runs_to_edge && is_at_edge(player, world)));
  if (player.ducking && crouch == 0) return in_air(player, 0);
  if (!takes_off) {
    const float share = static_cast<float>(std::max(left, 0)) / std::max<float>(maneuver_.run_frames, 1);
    return strafe(player, turned(bearing_, static_cast<int>(share * maneuver_.run_turn)), kNoSpeedLimit,
                  crouch, true);
  }
  if (maneuver_.take_off == TakeOff::ducktap) {
    // A player who is down must first stand up.
    Command command = strafe(player, bearing_, kNoSpeedLimit,
                             player.ducked || (player.buttons & kDuck) != 0 ? 0 : kDuck, true);
    if (transition_.scenario.zero_ms) command.msec = 0;
    return command;
  }
  if ((player.buttons & kJump) != 0) return strafe(player, bearing_, kNoSpeedLimit, crouch, true);
  if (maneuver_.take_off == TakeOff::jump) return in_air(player, kJump | crouch);
  Command command = strafe(player, bearing_, kNoSpeedLimit, kJump | kDuck, false);
  heading_.reset();
  command.yaw = yaw_of(bearing_.x, bearing_.y, rules_.yaw_stride);
  return command;
}

// Until the feet come down to the target; or, if they never get so high, until the top of the arc.
float ManeuverSteering::seconds_to_land(const Player& player, float rising) const {
  const float feet = player.position.z - (maneuver_.duck == Maneuver::Duck::never ? 36.0F : 18.0F);
  // The ground takes a player who is within 2 units of it.
  const float drop = feet - maneuver_.target.z - 2;
  const float gravity = gravity_on(player);
  return (rising + std::sqrt(std::max(0.0F, rising * rising + 2 * gravity * drop))) / gravity;
}

bool ManeuverSteering::ducks(const Player& player) const {
  using Duck = Maneuver::Duck;
  if (maneuver_.duck != Duck::to_reach)
    return maneuver_.duck == Duck::always ||
           (maneuver_.duck == Duck::from_frame && air_frames_ > maneuver_.duck_frame);
  const float next_feet = player.position.z - 36 + (player.velocity.z - gravity_on(player) * tau_) * tau_;
  return next_feet < maneuver_.target.z + 2.1F &&
         (player.velocity.z < 0 || distance_ < static_cast<float>(maneuver_.duck_distance));
}

bool ManeuverSteering::waits_for_floor(const Player& player) const {
  return maneuver_.breaks_fall() && maneuver_.duck != Maneuver::Duck::for_edgebug && player.velocity.z <= 0;
}

int ManeuverSteering::legs_in_air(const Player& player) const {
  using Duck = Maneuver::Duck;
  if (!maneuver_.breaks_fall()) return ducks(player) ? kDuck : 0;
  if (!waits_for_floor(player)) return 0;
  if (!standing_up_lands(transition_.stepper.scene_at(player.position), player)) return kDuck;
  return maneuver_.duck == Duck::for_jumpbug ? kJump : 0;
}

// A flight of fixed length D that must end only d away bends into an arc. Its tangent lies at an angle a from
// the chord with sin(a)/a = d/D, which for moderate a is sqrt(6(1 - d/D)).
Command ManeuverSteering::in_air(const Player& player, int buttons) {
  if (!player.on_ground()) buttons |= legs_in_air(player);
  if (air_frames_++ < maneuver_.swerve_frames)
    return strafe(player, turned(bearing_, maneuver_.swerve), kNoSpeedLimit, buttons, false);
  if (!maneuver_.stops_at_target && maneuver_.exit_speed == UINT16_MAX && maneuver_.exit_frames == 0)
    return strafe(player, bearing_, kNoSpeedLimit, buttons, false);

  const Sprint& sprint = transition_.sprint;
  const float speed = flat_speed(player);
  const float seconds =
      std::max(tau_, seconds_to_land(player, (buttons & kJump) != 0 ? sprint.jump_speed : player.velocity.z));
  const float brake_rate = sprint.brake_rate * (maneuver_.duck == Maneuver::Duck::never ? 1 : 0.7F);
  const float braking = std::max(0.0F, speed - static_cast<float>(maneuver_.exit_speed)) / brake_rate;
  if (seconds <= braking + tau_ * static_cast<float>(maneuver_.exit_frames)) {
    const SinCos exit = rules_.turn_by(maneuver_.exit_heading);
    return strafe(player, {exit.cos, exit.sin}, maneuver_.exit_speed - 0.2F, buttons, false);
  }
  const float reach = seconds * (speed + std::sqrt(speed * speed + sprint.air_gain * seconds)) / 2;
  if (!maneuver_.stops_at_target || reach <= distance_)
    return strafe(player, bearing_, kNoSpeedLimit, buttons, false);
  const float widest = static_cast<float>(std::abs(maneuver_.arc)) / kYawStepsPerRadian;
  const float angle = std::sqrt(6 * (1 - distance_ / reach));
  const auto steps = static_cast<int>(std::min(angle, widest) * kYawStepsPerRadian);
  const float most_speed =
      angle <= widest ? kNoSpeedLimit : distance_ / (seconds * (1 - widest * widest / 6));
  return strafe(player, turned(bearing_, maneuver_.arc < 0 ? -steps : steps), most_speed, buttons, false);
}

// Each frame of that costs some dozen long traces.
bool ManeuverSteering::is_due_to_aim_at_edge(const Player& player) const {
  return maneuver_.duck == Maneuver::Duck::for_edgebug && !player.on_ground() &&
         player.velocity.z < -kLostFall && player.position.z > maneuver_.target.z &&
         seconds_to_land(player, player.velocity.z) < kEdgeAimSeconds;
}

Command ManeuverSteering::next(const SearchState& state, LaggingWorld& world) {
  const Player& player = state.player;
  if (maneuver_.kind == Maneuver::Kind::hold)
    return transition_.command_for(transition_.stepper.scene_at(player.position), state, maneuver_.control);
  update_bearing(player);
  if (is_due_to_aim_at_edge(player)) {
    const Control to_edge{.heading = yaw_of(bearing_.x, bearing_.y), .steer = Control::Steer::edgebug};
    return transition_.command_for(transition_.scenario.scene(), state, to_edge);
  }
  heading_.reset();
  const Command ideal = !player.on_ground()                      ? in_air(player, 0)
                        : maneuver_.kind == Maneuver::Kind::rest ? rest(player)
                                                                 : on_ground(player, world);
  const auto& by_hand = transition_.hand_driver;
  if (!by_hand) return ideal;
  return heading_ ? by_hand->strafing(state.hands, player, ideal, yaw_of(heading_->x, heading_->y))
                  : by_hand->looking(state.hands, ideal);
}

int ManeuverSteering::plain_frames(const Player& player) {
  if (maneuver_.kind == Maneuver::Kind::hold) return 0;
  if (!player.on_ground()) {
    if (player.ducking || is_due_to_aim_at_edge(player)) return 0;
    update_bearing(player);
    return (maneuver_.breaks_fall() ? waits_for_floor(player) : ducks(player)) == player.ducked ? INT_MAX : 0;
  }
  if ((player.ducked || player.ducking) != (maneuver_.duck == Maneuver::Duck::always)) return 0;
  const int frames = maneuver_.kind == Maneuver::Kind::rest ? INT_MAX : maneuver_.run_frames - run_frames_;
  return player.ducking ? std::min(frames, (player.duck_timer - kDuckedAtMs - 1) / rules_.msec) : frames;
}

void ManeuverSteering::hand_to(ManeuverLanes& lanes, std::size_t lane) const {
  const auto set = [lane](Batch::Column& column, auto value) { column[lane] = static_cast<float>(value); };
  set(lanes.target[0], maneuver_.target.x);
  set(lanes.target[1], maneuver_.target.y);
  set(lanes.bearing_x, bearing_.x);
  set(lanes.bearing_y, bearing_.y);
  set(lanes.stops_at_target, maneuver_.stops_at_target);
  if (lanes.batch.face == FreeRegion::Face::floor) {
    set(lanes.rests, maneuver_.kind == Maneuver::Kind::rest);
    set(lanes.run_turn, maneuver_.run_turn);
    set(lanes.run_frames, std::max<int>(maneuver_.run_frames, 1));
    set(lanes.run_frames_left, maneuver_.run_frames - run_frames_);
    set(lanes.looks_ahead, maneuver_.runs_to_edge ? seconds_to_take_off() : 0);
    return;
  }
  const SinCos exit = rules_.turn_by(maneuver_.exit_heading);
  set(lanes.target[2], maneuver_.target.z);
  set(lanes.swerve, maneuver_.swerve);
  set(lanes.swerve_frames, maneuver_.swerve_frames - air_frames_);
  set(lanes.arc, maneuver_.arc);
  set(lanes.exit_x, exit.cos);
  set(lanes.exit_y, exit.sin);
  set(lanes.exit_speed, maneuver_.exit_speed);
  set(lanes.exit_frames, maneuver_.exit_frames);
  set(lanes.duck, maneuver_.duck);
  set(lanes.duck_frame, maneuver_.duck_frame - air_frames_);
  set(lanes.duck_distance, maneuver_.duck_distance);
  set(lanes.least_speed, least_speed_);
  set(lanes.is_strict, maneuver_.is_strict());
}

void ManeuverSteering::take_from(const ManeuverLanes& lanes, std::size_t lane) {
  bearing_ = {lanes.bearing_x[lane], lanes.bearing_y[lane]};
  (lanes.batch.face == FreeRegion::Face::floor ? run_frames_ : air_frames_) += lanes.batch.frames_done(lane);
}

}  // namespace strafeopt::goldsrc
