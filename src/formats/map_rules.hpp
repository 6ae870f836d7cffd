#pragma once

#include <string>

#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {

// What a kz map shows of the game that it was made for: a clause for each, or nothing.
struct GameSigns {
  std::string half_life;
  std::string counter_strike;

  bool is_ambiguous() const { return !half_life.empty() && !counter_strike.empty(); }
  // Every timer but Half-Life's own comes from Counter-Strike, so that is the game of a map with no sign.
  bool says_half_life() const { return !half_life.empty() && counter_strike.empty(); }
};

GameSigns game_signs(const Level& level, const TimerLabels& timer);

}  // namespace strafeopt::goldsrc
