#include "goldsrc/game/simulator.hpp"

#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

Events step(const Scene& scene, const Settings& settings, Player& player, const Command& command) {
  const FrameSplit split = split_frame(command.msec);
  Events events;
  for (int part = 0; part < split.parts; ++part) {
    player.stuck = scene.inside_solid(player.hull(), player.position);
    if (player.stuck) break;
    Move move = begin_move(scene, settings, player, events, command.buttons, split);
    ride_moving_ground(move);
    move_player(move, command);
    touch_triggers(move);
  }
  return events;
}

Events step(const World& first, const Settings& settings, Player& player, WorldState& state,
            const Command& command) {
  const World& world = world_in(first, state);
  return world.level ? step(world, {&world.scene}, settings, player, state, command)
                     : step(world.scene, settings, player, command);
}

std::vector<Frame> simulate(const World& world, const Settings& settings, SimState state,
                            std::span<const Command> commands) {
  std::vector<Frame> frames;
  frames.reserve(commands.size());
  for (const Command& command : commands) {
    const Events events = step(world, settings, state, command);
    frames.push_back({command, state.player, events, state.world});
  }
  return frames;
}

Player categorised(const Scene& scene, Player player) {
  const Settings settings;
  Events events;
  Move move{scene, settings, player, events};
  categorise(move);
  return player;
}

}  // namespace strafeopt::goldsrc
