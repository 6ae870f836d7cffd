#pragma once

#include <span>

#include "goldsrc/game/entities/entity.hpp"
#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// What a timer's start sets going for good: the entities that fire in a circle, and all that those fire.
std::vector<Slot> stopwatch_of(const Level& level, std::span<const Slot> start_buttons);

// The world with two more kinds of bystander: entities that matter only by the slots they take, and the
// stopwatch of these buttons, whose digits may be solid. Without them a delay may act one frame sooner or
// later, and a digit stays where it is, so a run must be checked in the true world. That world must outlive
// this one. Null if there is no such entity.
std::shared_ptr<const World> with_more_bystanders(const World& world, std::span<const Slot> start_buttons,
                                                  std::span<const Slot> finish_buttons);

}  // namespace strafeopt::goldsrc
