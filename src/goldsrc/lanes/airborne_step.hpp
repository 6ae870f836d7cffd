#pragma once

#include <optional>

#include "goldsrc/game/simulator.hpp"
#include "goldsrc/lanes/batch.hpp"

namespace strafeopt::goldsrc {

// `step` for a plain frame in the air, to the bit, whatever walls and ramps the player meets. It leaves out
// the probes for ground and water, so the scene must be dry, and it declines where there may be ground. The
// command is one that a batch could give. If it declines, the player is as before.
std::optional<Events> step_airborne(const Scene& scene, const BatchRules& rules, Player& player,
                                    const Command& command);

}  // namespace strafeopt::goldsrc
