#pragma once

#include "goldsrc/search/steering/control.hpp"

namespace strafeopt::goldsrc {

// One whole move of exploration: a run, a take-off and a flight to a spot, or a control held for a while. It
// steers by the state, so it still makes sense when something earlier in the run has changed. Times are in
// frames.
struct Maneuver {
  enum class Kind : std::uint8_t {
    travel,
    // Walk to the target and stay there, as for a lift or to get one's breath back.
    rest,
    // `control`, on a ramp, on a ladder or in water.
    hold,
  };
  enum class TakeOff : std::uint8_t { none, jump, ducktap, long_jump };
  enum class Duck : std::uint8_t {
    never,
    // When the feet would otherwise be too low for the target, within `duck_distance` of it or on the way
    // down.
    to_reach,
    // From `duck_frame` of the flight on.
    from_frame,
    // All the way, the run too.
    always,
    // These three take the harm out of a fall. The first two stand up on the frame when that finds the floor,
    // to jump at once or to be carried over its edge; the last strafes to clip that edge.
    for_jumpbug,
    for_duckbug,
    for_edgebug,
  };

  // When it is given up, to spare the frames.
  enum class Strictness : std::uint8_t {
    none,
    // Once it has fallen well below the target.
    falls,
    // That, or once a flight has lost much of the speed that the move began with.
    falls_and_crashes,
  };

  // What the hands do meanwhile, in Half-Life's campaign. `errand_size` says how much.
  enum class Errand : std::uint8_t {
    none,
    // Take a train's controls and give it full speed.
    drive,
    // Hold the use key on a crate for so many frames: each multiplies the player's speed.
    boost,
    // Begin to charge the gauss, which then stays held; and fire it away from the target.
    charge,
    recoil,
    // Frames of so many milliseconds.
    long_frames,
  };

  // Where the feet are to land.
  Vec3f target;
  Control control;
  // The longest that it lasts; a flight ends sooner when it lands.
  std::uint16_t frames = 0;
  // The longest run. With `runs_to_edge`, the take-off comes sooner if the ground ends.
  std::uint16_t run_frames = 0;
  // In yaw steps: how far from the target's bearing the run begins, and the flight's first `swerve_frames`
  // go.
  std::int16_t run_turn = 0;
  std::int16_t swerve = 0;
  std::uint16_t swerve_frames = 0;
  // A flight that would go too far takes an arc to this side, of at most this angle, and brakes for the rest.
  std::int16_t arc = 0;
  // In the last `exit_frames`, and as many more as braking takes, it turns to a heading at no more than a
  // speed.
  std::uint16_t exit_heading = 0;
  std::uint16_t exit_speed = UINT16_MAX;
  std::uint16_t exit_frames = 0;
  std::uint16_t duck_frame = 0;
  std::uint16_t duck_distance = 0;
  // Buttons in reach, but for the goal's last, are pressed from this frame on.
  std::uint16_t press_frame = UINT16_MAX;
  Kind kind = Kind::travel;
  TakeOff take_off = TakeOff::jump;
  Duck duck = Duck::never;
  bool runs_to_edge = false;
  // Whether to land on the target, and not merely to pass over it.
  bool stops_at_target = false;
  Strictness strictness = Strictness::none;
  Errand errand = Errand::none;
  std::uint8_t errand_size = 0;

  bool is_strict() const { return strictness != Strictness::none; }
  bool breaks_fall() const { return duck >= Duck::for_jumpbug; }
};

}  // namespace strafeopt::goldsrc
