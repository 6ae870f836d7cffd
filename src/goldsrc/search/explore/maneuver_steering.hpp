#pragma once

#include "goldsrc/lanes/lagging_world.hpp"
#include "goldsrc/search/explore/maneuver_lanes.hpp"
#include "goldsrc/search/model/transition.hpp"

namespace strafeopt::goldsrc {

// Turns one maneuver into commands, a frame at a time.
class ManeuverSteering {
 public:
  // `rules` are those of the flight's steps; the yaws are multiples of their stride.
  ManeuverSteering(const Transition& transition, const BatchRules& rules, const Maneuver& maneuver,
                   const Player& player);

  Command next(const SearchState& state, LaggingWorld& world);

  bool has_crashed(const Player& player) const;
  // Whether it falls ducked until to stand up would find the floor.
  bool waits_for_floor(const Player& player) const;

  // For at most how many frames from here a lane could steer.
  int plain_frames(const Player& player);
  void hand_to(ManeuverLanes& lanes, std::size_t lane) const;
  void take_from(const ManeuverLanes& lanes, std::size_t lane);

 private:
  struct Direction {
    float x = 1;
    float y = 0;
  };

  Direction turned(Direction from, int steps) const;
  float gravity_on(const Player& player) const;
  void update_bearing(const Player& player);
  double seconds_to_take_off() const;
  bool is_at_edge(const Player& player, LaggingWorld& world) const;
  Command rest(const Player& player) const;
  Command on_ground(const Player& player, LaggingWorld& world);
  Command in_air(const Player& player, int buttons);
  bool is_due_to_aim_at_edge(const Player& player) const;
  bool ducks(const Player& player) const;
  int legs_in_air(const Player& player) const;
  float seconds_to_land(const Player& player, float rising) const;
  Command strafe(const Player& player, Direction heading, float most_speed, int buttons, bool walks);

  const Transition& transition_;
  const BatchRules& rules_;
  const Maneuver& maneuver_;

  float tau_;

  Direction bearing_;
  // That of the frame's strafe, if it is one.
  std::optional<Direction> heading_;
  float least_speed_ = 0;
  float distance_ = 0;
  int run_frames_ = 0;
  int air_frames_ = 0;
};

}  // namespace strafeopt::goldsrc
