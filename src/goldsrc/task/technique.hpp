#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "goldsrc/game/events.hpp"

// The techniques that a goal can forbid or require: those that show in a frame's events and the one before.
namespace strafeopt::goldsrc {

enum class Technique : std::uint8_t {
  jump,
  bunnyhop,
  capped_jump,
  long_jump,
  ducktap,
  jumpbug,
  edgebug,
  ground_strafe,
  air_strafe,
  wallstrafe,
  surf,
  swim,
  sharking,
  water_jump,
  ladder,
  fast_ladder,
  push,
  conveyor,
  teleport,
};

// A bit for each technique.
using TechniqueSet = std::uint32_t;

constexpr TechniqueSet bit_of(Technique technique) { return 1U << static_cast<unsigned>(technique); }

// In the order of the enumeration.
std::vector<std::string> technique_names();

// The frame hit a floor on the way down and ended past its edge: the fall is gone, with no landing.
bool is_edgebug(const Player& player, const Events& events);

// The techniques of a run so far. It is part of every search state, hence the bits.
struct TechniqueLog {
  TechniqueSet used : 24 = 0;
  // About the last frame, and whether the player has ever taken off or surfaced.
  std::uint32_t memory : 8 = 0;
  // Negative before the first frame.
  float speed = -1;

  void see(const Player& player, const Events& events, double speed_limit);
  bool operator==(const TechniqueLog&) const = default;
};

}  // namespace strafeopt::goldsrc
