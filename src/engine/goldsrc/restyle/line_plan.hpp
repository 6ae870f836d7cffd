#pragma once

#include "core/random.hpp"
#include "engine/goldsrc/restyle/spans.hpp"

namespace strafeopt::goldsrc::hltas {

// What becomes a line once it is known where the player is, so that a plan still fits when an earlier one has
// changed.
struct Piece {
  // `turn` is the sharpest turn, and `sweep` an even one, for ramps. `mimic` takes the route's own keys and
  // view, for water, ladders and whatever else no strafe does.
  enum class Move : std::uint8_t { accelerate, turn, sweep, brake, coast, walk, mimic };
  // `unchanged` keeps the yaw of the line before, which may save a line.
  enum class Aim : std::uint8_t { place, heading, unchanged, left, right };
  enum class Takeoff : std::uint8_t { none, autojump, ducktap, jump_key };
  struct Gait {
    Takeoff takeoff = Takeoff::none;
    bool ducks = false;

    bool operator==(const Gait&) const = default;
  };
  static constexpr int kMoves = 7;
  static constexpr int kAims = 5;
  static constexpr int kTakeoffs = 4;

  int frames = 1;
  Move move = Move::accelerate;
  Gait gait;
  Aim aim = Aim::place;
  // The frame of the route whose place, heading or keys it takes.
  int aim_frame = 0;
  // Degrees added to the yaw and the pitch.
  double swerve = 0;
  double tilt = 0;
};

// How to play a span. The last piece goes on until the span ends.
struct LinePlan {
  std::vector<Piece> pieces;
  // The speed is held where, after the braking that is still to come, it will be this. To land just under the
  // bunnyhop cap is worth more than anything else that lines can do.
  double final_speed = kUnlimited;
  // The frames before the span's press is first tried.
  int press_delay = 0;

  int frames() const;
};

// The speed that a frame of braking takes off in the air.
double brake_per_frame(const Scenario& scenario);

// A first guess that follows the route, in more or less detail.
LinePlan sketch_plan(const Scenario& scenario, const KnownRoute& route, const Span& span, Random& random);

// The plan with a small random change.
LinePlan vary_plan(const KnownRoute& route, const Span& span, LinePlan plan, Random& random);

}  // namespace strafeopt::goldsrc::hltas
