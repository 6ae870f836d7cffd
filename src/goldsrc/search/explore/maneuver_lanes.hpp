#pragma once

#include "goldsrc/lanes/batch.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/explore/maneuver.hpp"
#include "goldsrc/search/routing/sprint.hpp"

namespace strafeopt::goldsrc {

// The constants of steering that both its scalar and its vector code use.
inline constexpr float kNoSpeedLimit = 1e9F;

// A strict maneuver is lost this far below its target, when it falls this fast.
inline constexpr float kLostDepth = 72;
inline constexpr float kLostFall = 300;
// For so long before it lands, a fall aims at an edge.
inline constexpr float kEdgeAimSeconds = 0.3F;
// One who rests makes for the target at a speed in proportion to its distance, and pushes when this far off
// that.
inline constexpr float kRestSpeedPerUnit = 8;
inline constexpr float kRestSlack = 40;

// A batch whose lanes steer as ManeuverSteering does. With a floor they all run on it, and otherwise they all
// fly; a lane stops before it would change that, or its stance. Lanes come and go one at a time.
struct ManeuverLanes {
  using Column = Batch::Column;
  static constexpr bool kMixesStances = true;

  Batch batch{};
  // As in Maneuver, but frames are counted from when the lane was taken.
  std::array<Column, 3> target{};
  Column bearing_x{}, bearing_y{}, stops_at_target{};
  // On a floor, whether the input is scaled down as if so.
  Column ducked{};
  Column run_turn{}, run_frames{}, run_frames_left{}, looks_ahead{}, rests{}, pushed_before{};
  Column swerve{}, swerve_frames{}, arc{}, exit_x{}, exit_y{}, exit_speed{}, exit_frames{};
  Column duck{}, duck_frame{}, duck_distance{}, is_strict{}, least_speed{};
};

// Steps every lane that has not stopped by one frame. Returns a bit for each that goes on.
std::uint32_t step_maneuvers(const BatchRules& rules, const Sprint& sprint, ManeuverLanes& lanes);

}  // namespace strafeopt::goldsrc
