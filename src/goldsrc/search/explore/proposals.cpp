// Which maneuvers are worth trying, and how one may be varied.

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "goldsrc/search/explore/errands.hpp"
#include "goldsrc/search/model/menu.hpp"

namespace strafeopt::goldsrc {
namespace {

using TakeOff = Maneuver::TakeOff;
using Duck = Maneuver::Duck;
using Strictness = Maneuver::Strictness;

// Draws the parts of a maneuver. The chances favour what usually works, and rule nothing out.
class Proposer {
 public:
  Proposer(const Transition& transition, Random& random)
      : transition_(transition), settings_(transition.scenario.settings), random_(random) {}

  Maneuver propose(const SearchState& state, const search::Aim& aim) {
    const Player& player = state.player;
    const double scatter = random_.chance(0.4) ? 3 : 20;
    move_.target = r(aim.point + offset(scatter));
    if (aim.is_strict)
      move_.strictness =
          is_up_to_speed(player) && random_.chance(0.8) ? Strictness::falls_and_crashes : Strictness::falls;
    if (random_.chance(0.6)) move_.press_frame = frames(random_.chance(0.4) ? 0 : random_.uniform(0, 400));
    const Medium medium = medium_of(player);
    const bool is_sliding = medium == Medium::air && state.contact_ms > 0 && state.contact[2] > 1;
    const bool is_at_wall = state.contact_ms > 0 && state.contact[2] == 0;
    const double holds = medium == Medium::water || player.water_jump_timer != 0 ? 1
                         : medium == Medium::ladder                              ? 0.9
                         : is_sliding                                            ? 0.7
                         : medium == Medium::air || is_at_wall                   ? 0.15
                                                                                 : 0;
    if (random_.chance(holds)) {
      hold_a_control(state, aim.is_strict);
    } else if (medium == Medium::ground && random_.chance(aim.is_strict ? 0.03 : 0.07)) {
      rest(state, aim.is_strict);
    } else if (medium == Medium::ground && is_up_to_speed(player) &&
               random_.chance(aim.is_strict ? 0.5 : 0.3)) {
      plain_hop(player, move_.target - feet_of(player), aim.onward);
    } else {
      const Vec3 way = move_.target - feet_of(player);
      draw_take_off(player, way);
      draw_flight(way, aim.onward);
      if (medium == Medium::air && random_.chance(0.5)) move_.frames = frames(random_.uniform(150, 600));
      if (random_.chance(0.6 * share_of_health_lost(state, way))) break_fall();
    }
    draw_errand(transition_.scenario, state, random_, move_);
    return move_;
  }

  Maneuver vary(const Maneuver& move) {
    move_ = move;
    // Sizes are spread evenly over a few orders of magnitude.
    const double size = 1.0 / (1 << random_.below(4));
    if (move.kind == Maneuver::Kind::hold) {
      move_.control = vary_control(move.control, Random(random_.bits()));
      move_.frames = std::max<std::uint16_t>(1, nudged(move.frames, 60 * size));
      return move_;
    }
    move_.target = r(move.target + offset(24 * size));
    const auto sometimes = [&] { return random_.chance(0.25); };
    if (sometimes()) move_.run_frames = nudged(move.run_frames, 60 * size + 10);
    if (sometimes()) move_.run_turn = static_cast<std::int16_t>(move.run_turn + steps(spread(30 * size)));
    if (sometimes()) move_.swerve = static_cast<std::int16_t>(move.swerve + steps(spread(40 * size)));
    if (sometimes()) move_.swerve_frames = nudged(move.swerve_frames, 100 * size);
    if (sometimes())
      move_.arc = static_cast<std::int16_t>(
          std::clamp(move.arc + steps(spread(40 * size)), -steps(110), +steps(110)));
    if (sometimes())
      move_.exit_heading = static_cast<std::uint16_t>(move.exit_heading + steps(spread(40 * size)));
    if (sometimes()) move_.exit_frames = nudged(move.exit_frames, 40 * size + 10);
    if (sometimes()) move_.duck_frame = nudged(move.duck_frame, 100 * size);
    if (sometimes() && move.press_frame != UINT16_MAX)
      move_.press_frame = nudged(move.press_frame, 60 * size + 10);
    if (move.errand == Maneuver::Errand::boost && random_.chance(0.5)) {
      move_.errand_size =
          static_cast<std::uint8_t>(std::clamp(move.errand_size + random_.below(7) - 3, 1, UINT8_MAX));
      move_.run_frames = move_.errand_size;
    }
    if (random_.chance(0.08)) move_.duck = move.duck == Duck::never ? Duck::to_reach : Duck::never;
    if (random_.chance(0.08)) move_.stops_at_target = !move.stops_at_target;
    // A flourish that was never needed costs speed.
    if (random_.chance(0.2)) {
      move_.swerve_frames = 0;
      if (random_.chance(0.5)) move_.run_frames = 0;
      if (random_.chance(0.5)) move_.stops_at_target = false;
      move_.exit_frames = std::min<std::uint16_t>(move_.exit_frames, 1);
    }
    return move_;
  }

 private:
  double spread(double most) { return random_.uniform(-most, most); }
  Vec3 offset(double most) {
    const double x = spread(most);
    return {x, spread(most), 0};
  }
  // Mostly small, now and then up to the most.
  double skewed(double most) {
    const double share = random_.uniform();
    return most * share * share;
  }
  static std::int16_t steps(double degrees) { return static_cast<std::int16_t>(degrees / kDegreesPerStep); }
  std::uint16_t frames(double msec) const {
    return static_cast<std::uint16_t>(std::ceil(msec / transition_.scenario.frame_ms));
  }
  std::uint16_t nudged(int count, double msec) {
    return static_cast<std::uint16_t>(
        std::clamp<long>(count + std::lround(spread(msec) / transition_.scenario.frame_ms), 0, 30000));
  }

  bool has_long_jump(const Player& player) const { return settings_.long_jump || player.gear.has_long_jump; }

  bool is_up_to_speed(const Player& player) const {
    return horizontal_length(player.velocity) > 0.85 * settings_.speed_limit();
  }

  // Most of a fast run is hops that lose nothing: at once, straight, and strafing all the way.
  void plain_hop(const Player& player, const Vec3& way, const Vec3f& onward) {
    const bool is_over_cap = settings_.bhop_cap && horizontal_length(player.velocity) > settings_.cap_speed();
    const bool taps = random_.chance(is_over_cap ? 0.9 : 0.4);
    move_.take_off = taps                                           ? TakeOff::ducktap
                     : has_long_jump(player) && random_.chance(0.3) ? TakeOff::long_jump
                                                                    : TakeOff::jump;
    move_.frames = frames(1500);
    move_.duck = random_.chance(way.z > (taps ? 10 : 30) ? 0.8
                                : taps                   ? 0.15
                                                         : 0.35)
                     ? Duck::to_reach
                     : Duck::never;
    move_.duck_distance = static_cast<std::uint16_t>(random_.uniform(24, 140));
    const Vec3f exit = onward != Vec3f{} && !taps ? onward : r(way);
    move_.exit_heading = yaw_of(exit.x, exit.y);
    move_.arc = steps(spread(100));
    move_.stops_at_target = !taps && random_.chance(0.25);
    if (settings_.bhop_cap && random_.chance(taps ? 0.2 : 0.55)) {
      move_.exit_speed = static_cast<std::uint16_t>(std::min(settings_.cap_speed(), 60000.0));
      move_.exit_frames = 1;
    }
  }

  // By the fall, of what the player can afford; at most 1.
  double share_of_health_lost(const SearchState& state, const Vec3& way) const {
    const Player& player = state.player;
    const Ruleset& rules = settings_.rules();
    const double rise = player.on_ground() ? rules.jump_speed() : player.velocity.z;
    const double square = rise * rise - 2 * settings_.gravity * player.gravity_scale * way.z;
    if (square <= rules.safe_fall * rules.safe_fall) return 0;
    const double spare = std::min<double>(
        player.health, transition_.scenario.goal.max_fall_damage - state.progress.fall_damage);
    return std::min(1.0, rules.fall_damage(std::sqrt(square)) / std::max(spare, 0.01));
  }

  void break_fall() {
    const double kind = random_.uniform();
    move_.duck = kind < 0.45 ? Duck::for_jumpbug : kind < 0.65 ? Duck::for_duckbug : Duck::for_edgebug;
    move_.frames = move_.run_frames + frames(3000);
    move_.strictness = Strictness::none;
  }

  void hold_a_control(const SearchState& state, bool is_hurried) {
    static thread_local std::vector<Control> controls;
    const Player& player = state.player;
    move_.kind = Maneuver::Kind::hold;
    // One who crawls through water takes a while to get anywhere new.
    const bool is_long = !is_hurried && player.water_level >= 2 && random_.chance(player.ducked ? 0.5 : 0.2);
    move_.frames = frames(random_.uniform(60, is_long ? 1500 : 260));
    controls.clear();
    list_controls(transition_, move_.target - feet_of(player), state, move_.frames, controls);
    if (player.climbing)
      std::erase_if(controls, [](const Control& control) { return control.steer == Control::Steer::strafe; });
    if (player.climbing) {
      const auto heading = static_cast<std::uint16_t>(random_.bits());
      controls.push_back({heading, 0, static_cast<std::int8_t>(spread(89)), Control::Steer::climb});
    }
    move_.control = controls[random_.below(static_cast<int>(controls.size()))];
    if (random_.chance(0.5)) move_.control = vary_control(move_.control, Random(random_.bits()));
  }

  void rest(const SearchState& state, bool is_hurried) {
    const Player& player = state.player;
    move_.kind = Maneuver::Kind::rest;
    move_.stops_at_target = true;
    move_.strictness = Strictness::none;
    if (random_.chance(0.7) || std::abs(move_.target.z - feet_of(player).z) > 18)
      move_.target = r(feet_of(player) + offset(16));
    move_.frames = frames(player.stamina > 0 && random_.chance(0.5) ? player.stamina * random_.uniform(0.5, 1)
                                                                    : random_.uniform(100, 700));
    // A lift may be a long time coming.
    if (!is_hurried && !is_at_rest(state.world) && random_.chance(0.2))
      move_.frames = frames(500 + skewed(8000));
    if (random_.chance(player.ducked ? 0.5 : 0.15)) move_.duck = Duck::always;
  }

  void draw_take_off(const Player& player, const Vec3& way) {
    const double speed = horizontal_length(player.velocity);
    const bool is_over_cap = settings_.bhop_cap && speed > settings_.cap_speed();
    const double taps = way.z > 40             ? 0.03
                        : is_over_cap          ? (player.stamina > 0 ? 0.4 : 0.7)
                        : player.stamina > 300 ? 0.15
                                               : 0.35;
    const bool is_slow = !is_up_to_speed(player);
    move_.take_off = random_.chance(taps)                           ? TakeOff::ducktap
                     : random_.chance(is_slow ? 0.2 : 0.08)         ? TakeOff::none
                     : has_long_jump(player) && random_.chance(0.5) ? TakeOff::long_jump
                                                                    : TakeOff::jump;
    const double urge = random_.uniform();
    const double run = urge - (is_slow ? 0 : 1.2) * random_.uniform();
    if (move_.take_off == TakeOff::none) {
      move_.run_frames = frames(random_.uniform(60, 350));
    } else if (run > 0.55) {
      move_.run_frames = frames(random_.uniform(200, 900));
      move_.runs_to_edge = true;
    } else if (run > 0.2) {
      move_.run_frames = frames(skewed(is_slow ? 400 : 120));
      move_.runs_to_edge = true;
    }
    if (random_.chance(0.3)) move_.run_turn = steps(spread(100));
    move_.frames = move_.run_frames + frames(1500);
  }

  void draw_flight(const Vec3& way, const Vec3f& onward) {
    const double duck = random_.uniform();
    const double to_reach = way.z > (move_.take_off == TakeOff::ducktap ? 10 : 30) ? 0.8 : 0.3;
    move_.duck = duck < to_reach          ? Duck::to_reach
                 : duck < to_reach + 0.08 ? Duck::from_frame
                 : duck < to_reach + 0.11 ? Duck::always
                                          : Duck::never;
    if (move_.duck == Duck::always && move_.take_off == TakeOff::ducktap) move_.take_off = TakeOff::none;
    if (move_.duck == Duck::always && move_.take_off == TakeOff::none) move_.run_frames += frames(400);
    move_.duck_frame = frames(skewed(600));
    move_.duck_distance = static_cast<std::uint16_t>(random_.uniform(24, 140));
    move_.stops_at_target = random_.chance(0.45);
    move_.arc = random_.chance(0.25) ? std::int16_t{0} : steps(spread(100));
    if (random_.chance(0.3)) {
      move_.swerve = steps(spread(80));
      move_.swerve_frames = frames(random_.uniform(30, 330));
    }
    const Vec3f exit = onward != Vec3f{} && random_.chance(0.85) ? onward : r(way);
    move_.exit_heading =
        static_cast<std::uint16_t>(yaw_of(exit.x, exit.y) + steps(spread(onward != Vec3f{} ? 25 : 60)));
    const double ending = random_.uniform();
    if (settings_.bhop_cap && ending < (move_.take_off == TakeOff::ducktap ? 0.35 : 0.7)) {
      move_.exit_speed = static_cast<std::uint16_t>(std::min(settings_.cap_speed(), 60000.0));
      move_.exit_frames = 1 + frames(skewed(100));
    } else if (ending > 0.95) {
      move_.exit_speed = static_cast<std::uint16_t>(random_.uniform(20, 250));
      move_.exit_frames = 1;
    } else if (ending > 0.8) {
      move_.exit_frames = frames(skewed(250));
    }
  }

  const Transition& transition_;
  const Settings& settings_;
  Random& random_;
  Maneuver move_;
};

}  // namespace

Maneuver CourseModel::propose(const State& state, const search::Aim& aim, Random& random) const {
  return Proposer(transition_, random).propose(state, aim);
}

Maneuver CourseModel::vary(Move move, Random& random) const {
  return Proposer(transition_, random).vary(move);
}

}  // namespace strafeopt::goldsrc
