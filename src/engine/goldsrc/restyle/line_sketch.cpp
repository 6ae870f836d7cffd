#include "engine/goldsrc/restyle/line_plan.hpp"
#include "goldsrc/game/movement/wish.hpp"
#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// The angle from the velocity to the push, positive to the left.
double push_angle(const Player& before, const Command& command) {
  const double wish = command.yaw * kRadiansPerStep - std::atan2(command.side, command.forward);
  return centred(wish - heading_of(before.velocity));
}

class PlanSketcher {
 public:
  PlanSketcher(const Scenario& scenario, const KnownRoute& route, const Span& span, Random& random)
      : scenario_(scenario),
        route_(route),
        span_(span),
        random_(random),
        tolerance_(1U << static_cast<unsigned>(random.below(7))),
        copies_moves_(random.chance(0.35)),
        copies_sides_(random.chance(0.35)),
        sweeps_(random.chance(0.5)),
        aim_(random.chance(0.6) ? Piece::Aim::place : Piece::Aim::heading) {}

  LinePlan sketch() {
    find_corners(span_.first, span_.last);
    for (int frame = span_.first + 1; frame <= span_.last; ++frame) add_frame(frame);
    int end = span_.first;
    for (Piece& piece : plan_.pieces) {
      end += piece.frames;
      if (piece.move == Piece::Move::sweep) piece.aim_frame = end;
    }
    if (random_.chance(0.2)) plan_.pieces.front().aim = Piece::Aim::unchanged;
    if (span_.press != nullptr) plan_.press_delay = span_.press->frame - span_.first - 1 - random_.below(3);
    if (random_.chance(0.7)) limit_speed();
    return plan_;
  }

 private:
  Vec3 place(int frame) const { return route_.place_ahead(span_.first, frame - span_.first); }
  double speed(int frame) const { return horizontal_length(route_.at(frame).player.velocity); }

  // Douglas and Peucker's simplification of the path, as seen from above.
  void find_corners(int from, int to) {
    const Vec3 chord = horizontal(place(to) - place(from));
    int furthest = to;
    double widest = tolerance_;
    for (int frame = from + 1; frame < to; ++frame) {
      const Vec3 offset = horizontal(place(frame) - place(from));
      const double along = std::clamp(dot(offset, chord) / std::max(dot(chord, chord), 1.0), 0.0, 1.0);
      if (const double gap = length(offset - chord * along); gap > widest) {
        widest = gap;
        furthest = frame;
      }
    }
    if (furthest == to) return corners_.push_back(to);
    find_corners(from, furthest);
    find_corners(furthest, to);
  }

  bool is_afloat(int frame) const {
    const auto floats = [](const Player& player) { return player.water_level >= 2 || player.climbing; };
    return floats(route_.at(frame - 1).player) || floats(route_.at(frame).player);
  }

  // Duck is down for this frame alone, and the next one leaves the ground.
  bool begins_ducktap(int frame) const {
    return route_.at(frame + 1).events.has(kDucktapped) &&
           (route_.at(frame - 1).command.buttons & kDuck) == 0;
  }

  Piece::Gait gait_at(int frame) const {
    using Takeoff = Piece::Takeoff;
    const Frame& now = route_.at(frame);
    const bool ducks = (now.command.buttons & kDuck) != 0;
    if (is_afloat(frame))
      return {(now.command.buttons & kJump) != 0 ? Takeoff::jump_key : Takeoff::none, ducks};
    if (now.events.has(kJumped)) return {Takeoff::autojump, ducks};
    // The line of a landing is the one that asks for a 0 ms frame.
    if (begins_ducktap(frame) || (begins_ducktap(frame + 1) && route_.at(frame + 1).command.msec == 0))
      return {Takeoff::ducktap, false};
    // In the air an auto-action does nothing, so it need not cost a line to turn it off.
    const bool keeps_action = !route_.at(frame - 1).player.on_ground() || now.events.has(kDucktapped);
    return {keeps_action && !plan_.pieces.empty() ? plan_.pieces.back().gait.takeoff : Takeoff::none, ducks};
  }

  Piece::Move move_at(int frame) const {
    const Command& command = route_.at(frame).command;
    if (is_afloat(frame)) return Piece::Move::mimic;
    if (sweeps_ && route_.at(frame).events.has(kHitRamp)) return Piece::Move::sweep;
    const bool coasts = command.forward == 0 && command.side == 0;
    if (coasts && (copies_moves_ || speed(frame) < kAirWishSpeed)) return Piece::Move::coast;
    if (!copies_moves_ || speed(frame - 1) < kAirWishSpeed) return Piece::Move::accelerate;
    const double angle = push_angle(route_.at(frame - 1).player, command);
    if (std::abs(angle) > 135 * kRadiansPerDegree) return Piece::Move::brake;
    if (std::abs(angle) > 97 * kRadiansPerDegree) return Piece::Move::turn;
    return Piece::Move::accelerate;
  }

  // A push that keeps to one side, as on a ramp or in a long turn, needs no yaw.
  Piece::Aim aim_at(int frame) const {
    const auto side_at = [&](int each) {
      return push_angle(route_.at(each - 1).player, route_.at(each).command) > 0 ? Piece::Aim::left
                                                                                 : Piece::Aim::right;
    };
    if (!copies_sides_) return aim_;
    int first = frame;
    int last = frame;
    while (first > span_.first + 1 && side_at(first - 1) == side_at(frame)) --first;
    while (last < span_.last && side_at(last + 1) == side_at(frame)) ++last;
    return last - first >= route_.frames_in(30) ? side_at(frame) : aim_;
  }

  bool keys_are_alike(const Command& a, const Command& b) const {
    const int turn = std::max(std::abs(steps_between(a.yaw, b.yaw)), std::abs(a.pitch - b.pitch));
    return a.buttons == b.buttons && a.up == b.up && turn * kDegreesPerStep < tolerance_;
  }

  void add_frame(int frame) {
    const Piece::Move move = move_at(frame);
    Piece next{1, move, gait_at(frame), move == Piece::Move::sweep ? aim_ : aim_at(frame),
               *std::lower_bound(corners_.begin(), corners_.end(), frame)};
    const bool mimics = move == Piece::Move::mimic;
    if (mimics) next.aim_frame = frame;
    if (!plan_.pieces.empty()) {
      Piece& last = plan_.pieces.back();
      const bool same_aim =
          mimics ? keys_are_alike(route_.at(last.aim_frame).command, route_.at(frame).command)
                 : last.aim == next.aim && (last.aim != aim_ || last.aim_frame == next.aim_frame);
      if (same_aim && last.move == next.move && last.gait == next.gait) {
        ++last.frames;
        return;
      }
    }
    plan_.pieces.push_back(next);
  }

  // However the route sheds speed, a few frames of braking at the end shed as much.
  void limit_speed() {
    plan_.final_speed = speed(span_.last);
    const double cap = scenario_.settings.cap_speed();
    // The cap counts the half frame of gravity too.
    if (std::abs(plan_.final_speed - cap) < 0.03 * cap && random_.chance(0.5)) plan_.final_speed = cap - 0.1;
    if (copies_moves_) return;
    double fastest = 0;
    for (int frame = span_.first + 1; frame <= span_.last; ++frame) fastest = std::max(fastest, speed(frame));
    const double frames = (fastest - plan_.final_speed) / std::max(brake_per_frame(scenario_), 1.0);
    Piece braking = plan_.pieces.back();
    braking.move = Piece::Move::brake;
    braking.frames = std::min(static_cast<int>(frames + random_.uniform(0, 1.5)), braking.frames - 1);
    if (braking.frames <= 0) return;
    plan_.pieces.back().frames -= braking.frames;
    plan_.pieces.push_back(braking);
  }

  const Scenario& scenario_;
  const KnownRoute& route_;
  const Span& span_;
  Random& random_;
  // How far it may depart from the route: in units from its path, and in degrees from its view.
  double tolerance_;
  bool copies_moves_;
  bool copies_sides_;
  bool sweeps_;
  Piece::Aim aim_;
  std::vector<int> corners_;
  LinePlan plan_;
};

}  // namespace

LinePlan sketch_plan(const Scenario& scenario, const KnownRoute& route, const Span& span, Random& random) {
  return PlanSketcher(scenario, route, span, random).sketch();
}

}  // namespace strafeopt::goldsrc::hltas
