#include "formats/view/map_parts.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "target.hpp"

void strafeopt::goldsrc::fuzz_one(const std::string& bytes) {
  // The faces, textures and lightmaps, which only the view reads.
  map_view(bytes, "fuzz.bsp");
  const World world = parse_map(bytes, "fuzz.bsp", Build::steam_windows);
  const Vec3 start = world.spawns.empty() ? world.bounds->centre() : Vec3(world.spawns[0].position);
  const Player player = starting_player(start, {900, -700, -500}, false);
  walk_a_little(world.scene, {}, player);

  // A second of the entities' work, under each game's rules, with the player using and hitting what is near.
  for (const Build build : {Build::steam_windows, Build::counter_strike}) {
    const World moving = parse_moving_map(bytes, "fuzz.bsp", build, 1);
    SimState state{player, moving.level->start};
    for (int frame = 0; frame < 20; ++frame) {
      step(moving, Settings::defaults_for(build), state,
           {.msec = 50,
            .yaw = 5000,
            .forward = 400,
            .buttons = static_cast<std::uint16_t>(frame % 2 * (kUse | kSlash.button))});
    }
  }
}
