#pragma once

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Makes the scenario start as its map is entered from another, which is loaded afresh. The player there
// stands in the level change, or sets off what fires it and waits. The start must follow changes; its
// velocity, health and gear are kept. False if no such player arrives.
bool arrive_from(const std::string& previous, Scenario& scenario);

// The frames of 0 ms that a script has after each level change, beyond those that it expects to lose. They
// change nothing after the first two, so it does not matter how many of the others the client loses.
inline constexpr int kPaddingFrames = 12;
inline Command padding_for(const Player& player, const Command& last) {
  return {.yaw = last.yaw, .buttons = static_cast<std::uint16_t>(player.ducked ? kDuck : 0)};
}

}  // namespace strafeopt::goldsrc
