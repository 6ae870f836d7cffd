#pragma once

#include "frame/strafe.hpp"
#include "goldsrc/game/view.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Turns a tool's command into the nearest that a person could give. The search steps with these, so every
// state that it keeps is one that a person can get to.
class HandDriver {
 public:
  HandDriver(const Scenario& scenario, const PlayerLimits& limits, std::int16_t key_move);

  // For `ideal`, a push of the forward key that strafes towards `heading`. The push comes first, and the view
  // stays as near to the way of travel as the keys allow.
  Command strafing(const Hands& hands, const Player& player, const Command& ideal,
                   std::uint16_t heading) const;
  // The view comes first, as on a ladder or at a button.
  Command looking(const Hands& hands, const Command& ideal) const;

 private:
  struct Keys {
    int forward = 0;
    int side = 0;
    // From the view to their push, in angle steps.
    int turn = 0;
  };

  int strafe_turn(const Hands& hands, const Player& player, int turn, int to_heading) const;
  template <class Cost>
  Keys cheapest_keys(const Hands& hands, bool pushes, const Cost& cost) const;
  Command with(Command command, const Hands& hands, int yaw, const Keys& keys) const;

  PlayerLimits limits_;
  const SinCos* yaws_;
  std::int16_t key_move_;
  int msec_;
  // In the air and on the ground.
  std::array<frame::Push, 2> pushes_;
};

}  // namespace strafeopt::goldsrc
