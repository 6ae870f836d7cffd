#pragma once

#include <span>
#include <vector>

#include "goldsrc/game/command.hpp"
#include "goldsrc/game/events.hpp"
#include "goldsrc/game/player.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// All that one frame leaves for the next.
struct SimState {
  Player player;
  WorldState world;

  bool operator==(const SimState&) const = default;
};

// Runs one frame exactly as the game does: the command, and then the entities. A stuck player is left as it
// is. Throws InputError if the map's entities would crash the game.
// `first` is the map in which the run began; the state knows if it has left that since.
Events step(const World& first, const Settings& settings, Player& player, WorldState& state,
            const Command& command);

inline Events step(const World& world, const Settings& settings, SimState& state, const Command& command) {
  return step(world, settings, state.player, state.world, command);
}

std::vector<Frame> simulate(const World& world, const Settings& settings, SimState state,
                            std::span<const Command> commands);

// The same in a world that moves, given a cut of its scene that holds for all that the command can reach.
Events step(const World& world, const Surroundings& near, const Settings& settings, Player& player,
            WorldState& state, const Command& command);

// What the player's next command will meet. It may be `scratch`, and lasts as long as that and the state do.
const Scene& scene_around(const World& first, const Player& player, WorldState state, Scene& scratch);
// The same within a cut of the scene of a world that moves.
const Scene& scene_around(const World& world, const Scene& cut, const Player& player, WorldState state,
                          Scene& scratch);

// Sets off a button, a trigger or a named level change, wherever the player is and whatever locks it. It is
// for setting up a start.
void set_off_from_afar(const World& world, const Settings& settings, SimState& state, int slot);

// The movement code alone, in a scene that is frozen and harmless.
Events step(const Scene& scene, const Settings& settings, Player& player, const Command& command);

// The player with ground and water brought up to date, as the next command will first find them.
Player categorised(const Scene& scene, Player player);

}  // namespace strafeopt::goldsrc
