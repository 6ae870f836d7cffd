#pragma once

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The command with use held and the view on a button, if that may be in reach after it. The push keeps its
// direction: other keys give it from a view that is turned by eighths.
std::optional<Command> pressing(const Scenario& scenario, const Player& player, const WorldState& world,
                                Command command, Slot button);

// The same with a blow of the knife at a brush.
std::optional<Command> knifing(const Scenario& scenario, const Player& player, const WorldState& world,
                               Command command, Slot brush);

}  // namespace strafeopt::goldsrc
