#pragma once

#include "goldsrc/search/steering/control.hpp"

namespace strafeopt::goldsrc {

// What an agent does for one step. Each part runs from -1 to 1, and a key is down above a half.
struct Action {
  // In half turns to the left of the facing.
  float turn = 0;
  // From straight up to straight down, in water and on ladders.
  float pitch = 0;
  float jump = 0;
  float duck = 0;
  float ducktap = 0;
  float use = 0;
  // Lets go of the forward key.
  float coast = 0;

  static bool is_down(float key) { return key > 0.5F; }
};

// Whether `turn` is where the push points, so that strafing must be learnt, or where the best strafes lead.
enum class Steering : std::uint8_t { angle, heading };

// The yaw of the player's travel. At rest and on a ladder it stays as it was.
std::uint16_t facing_of(const Player& player, std::uint16_t before);

Control control_for(const Driver& driver, const Player& player, std::uint16_t facing, const Action& action,
                    Steering steering);

}  // namespace strafeopt::goldsrc
