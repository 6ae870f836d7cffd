#include "goldsrc/analysis/jumps.hpp"

#include <utility>

#include "goldsrc/analysis/floors.hpp"
#include "goldsrc/game/view.hpp"

namespace strafeopt::goldsrc {
namespace {

// A flight that is this long on ramps is a surf.
constexpr int kLeastSurfMs = 200;
// The sine of the least angle between the keys and the velocity that makes a strafe.
constexpr double kLeastStrafeSine = 0.5;
// With these, the floors do not say how hard a flight is.
constexpr std::uint32_t kFlightHelp = kPushed | kConveyed | kLongJumped;

// A jumpbug meets the floor by standing up.
Vec3 soles_of(const Player& player, bool stands_up) {
  return player.position - Vec3{0, 0, half_height(stands_up ? Hull::standing : player.hull())};
}

// What holds the player, or null in the air.
const char* support_of(const Player& player) {
  return player.climbing           ? "ladder"
         : player.water_level >= 2 ? "water"
         : player.on_ground()      ? "ground"
                                   : nullptr;
}

// 1 if the command pushes to the left of the velocity, -1 if to the right, and 0 if to neither side.
int strafe_side(const Command& command, const Vec3& velocity) {
  const SinCos yaw = yaw_table(Build::steam_windows)[command.yaw];
  const Vec3 wish = Vec3{yaw.cos, yaw.sin, 0} * command.forward + right_vector(yaw) * command.side;
  const double turn = cross(velocity, wish).z;
  if (std::abs(turn) <= kLeastStrafeSine * horizontal_length(velocity) * length(wish)) return 0;
  return turn > 0 ? 1 : -1;
}

class JumpSpotter {
 public:
  explicit JumpSpotter(const Scenario& scenario)
      : scenario_(scenario),
        before_{{}, categorised(scenario.scene(), scenario.start), {}, scenario.start_world} {}

  void see(const Frame& frame) {
    const Events& events = frame.events;
    const bool pushes_off = events.has(kJumped | kDucktapped);
    const bool is_teleported = events.has(kTeleported);
    if (is_flying_ && (is_teleported || pushes_off))
      land(is_teleported             ? "teleport"
           : events.has(kJumpbugged) ? "jumpbug"
                                     : "ground",
           before_, before_.player);
    ++frames_;
    const char* support = support_of(frame.player);
    if (!is_flying_ && !is_teleported && support == nullptr &&
        (pushes_off || support_of(before_.player) != nullptr))
      take_off(events);
    if (is_flying_) fly(frame);
    pause_ms_ += frame.command.msec;
    if (is_flying_ && support != nullptr) land(support, frame, before_.player);
    before_ = frame;
  }

  std::vector<Jump> finish() {
    if (is_flying_) land("air", before_, before_.player);
    return std::move(jumps_);
  }

 private:
  struct Flight {
    Jump jump;
    bool leaves_ground = false;
    bool is_pushed_off = false;
    bool is_helped = false;
    int side = 0;
    int timed_frames = 0;
    int gaining_frames = 0;
    int ramp_ms = 0;
  };

  // A jump is named after the flight that it follows at once.
  const char* kind_of_jump() const {
    if (jumps_.empty() || pause_ms_ >= kLongestHopPauseMs || jumps_.back().ends_in != "ground")
      return "long jump";
    if (taps_ > 0) return taps_ == 1 ? "count jump" : taps_ == 2 ? "double count jump" : "multi count jump";
    const std::string& last = jumps_.back().kind;
    return last == "drop" ? "weird jump" : last == "ladder jump" ? "ladder bunnyhop" : "bunnyhop";
  }

  const char* kind_of_take_off(const Events& events) const {
    if (events.has(kJumpbugged)) return "jumpbug";
    if (events.has(kLongJumped)) return "module jump";
    if (events.has(kJumped)) return kind_of_jump();
    if (events.has(kDucktapped)) return "ducktap";
    return before_.player.climbing ? "ladder jump" : before_.player.water_level >= 2 ? "water jump" : "drop";
  }

  void take_off(const Events& events) {
    const Player& player = before_.player;
    const double speed = horizontal_length(player.velocity);
    const bool is_pushed_off = events.has(kJumped | kDucktapped);
    flight_ = {{.kind = kind_of_take_off(events),
                .frame = frames_,
                .from = soles_of(player, events.has(kJumpbugged)),
                .prestrafe = speed,
                .max_speed = speed},
               is_pushed_off || (!player.climbing && player.water_level < 2),
               is_pushed_off};
    taps_ = flight_.jump.kind != "ducktap" ? 0 : pause_ms_ < kLongestHopPauseMs ? taps_ + 1 : 1;
    is_flying_ = true;
  }

  void fly(const Frame& frame) {
    flight_.is_helped = flight_.is_helped || frame.events.has(kFlightHelp);
    if (frame.command.msec == 0) return;
    const double speed = horizontal_length(frame.player.velocity);
    flight_.jump.max_speed = std::max(flight_.jump.max_speed, speed);
    ++flight_.timed_frames;
    if (speed > horizontal_length(before_.player.velocity)) ++flight_.gaining_frames;
    if (frame.events.has(kHitRamp)) flight_.ramp_ms += frame.command.msec;
    const int side = strafe_side(frame.command, before_.player.velocity);
    if (side != 0 && std::exchange(flight_.side, side) != side) ++flight_.jump.strafes;
  }

  // `last` is the frame that ends the flight, and `airborne` the player before it.
  void land(const char* place, const Frame& last, const Player& airborne) {
    is_flying_ = false;
    Jump& jump = flight_.jump;
    jump.ends_in = place;
    jump.landing_frame = frames_;
    jump.to = soles_of(last.player, jump.ends_in == "jumpbug");
    jump.sync = 100.0 * flight_.gaining_frames / std::max(flight_.timed_frames, 1);
    jump.distance = kPlayerWidth + horizontal_length(jump.to - jump.from);
    if (jump.ends_in == "ground") {
      const JumpLog log{r(jump.from), last.events.landing_speed};
      jump.distance = log.distance(airborne.position, last.player,
                                   scenario_.settings.gravity * last.player.gravity_scale);
    }
    // With no edge to hang over, the player's width gains nothing.
    if (!flight_.leaves_ground) jump.distance -= kPlayerWidth;
    if (flight_.ramp_ms >= kLeastSurfMs) jump.kind = "surf";
    measure_floors(last);
    if (!flight_.is_pushed_off && !goes_somewhere(jump)) return;
    jumps_.push_back(jump);
    pause_ms_ = 0;
  }

  bool goes_somewhere(const Jump& jump) const {
    if (jump.kind == "water jump") return jump.ends_in != "water";
    if (jump.kind == "ladder jump") return jump.distance > kPlayerWidth;
    return jump.gap.value_or(0) > 0 || std::abs(jump.to.z - jump.from.z) > scenario_.settings.step_size + 1;
  }

  void measure_floors(const Frame& last) {
    Jump& jump = flight_.jump;
    const bool meets_floor = jump.ends_in == "ground" || jump.ends_in == "jumpbug";
    if (!meets_floor && jump.ends_in != "ladder") return;
    if (meets_floor) {
      Scene scratch;
      jump.margin =
          room_around(scenario_, scene_around(*scenario_.world, last.player, last.world, scratch), jump.to);
    }
    // A lift or a train is elsewhere at the start.
    if ((flight_.leaves_ground && !has_floor(scenario_, jump.from)) ||
        (meets_floor && !has_floor(scenario_, jump.to)))
      return;
    const Crossing crossing = narrowest_crossing(scenario_, jump.from, jump.to);
    jump.gap = crossing.gap();
    if (!flight_.is_helped && jump.kind != "surf") jump.difficulty = crossing.difficulty(scenario_.settings);
    if (crossing.gap() > 0 && flight_.leaves_ground)
      jump.edge =
          room_ahead(scenario_, scenario_.scene(), jump.from, unit(horizontal(crossing.to - crossing.from)));
  }

  const Scenario& scenario_;
  Frame before_;
  int frames_ = 0;
  bool is_flying_ = false;
  Flight flight_;
  // The time since the last landing, and the ducktaps in a row before it.
  std::int64_t pause_ms_ = 0;
  int taps_ = 0;
  std::vector<Jump> jumps_;
};

}  // namespace

std::vector<Jump> jumps_in(const Scenario& scenario, std::span<const Frame> frames) {
  JumpSpotter spotter(scenario);
  for (const Frame& frame : frames) spotter.see(frame);
  return spotter.finish();
}

}  // namespace strafeopt::goldsrc
