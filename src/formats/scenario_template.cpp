#include "formats/scenario_template.hpp"

#include <fmt/core.h>

#include "formats/free_position.hpp"

namespace strafeopt::goldsrc {
namespace {

std::string toml_string(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter != 0x7F && letter != '"' && letter != '\\';
    quoted += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\u{:04x}", letter);
  }
  return quoted + '"';
}

std::string toml_point(const Vec3f& p) { return fmt::format("[{}, {}, {}]", p.x, p.y, p.z); }

std::string game_lines() {
  std::string text;
  for (const auto& [name, member] : kConsoleVariables) {
    text += fmt::format("# {} = {}\n", name, Settings{}.*member);
  }
  return text;
}

// A free place near the first spawn point or, in a map without one, near its middle.
Vec3f likely_start(const World& world) {
  const Vec3f guess = world.spawns.empty() ? r(world.bounds->centre()) : world.spawns[0].position;
  if (!world.scene.inside_solid(Hull::standing, guess)) return guess;
  return nearest_free_position(world.scene, Hull::standing, guess).value_or(guess);
}

std::string start_lines(const World& world) {
  std::string position = "position = " + toml_point(likely_start(world)) + '\n';
  for (std::size_t i = 0; i < world.spawns.size(); ++i) {
    if (world.scene.inside_solid(Hull::standing, r(world.spawns[i].position + Vec3{0, 0, 1}))) continue;
    return fmt::format("spawn = {}  # of {}; 'strafeopt map' lists them\n# {}", i + 1, world.spawns.size(),
                       position);
  }
  return position;
}

}  // namespace

std::string scenario_template(const World& world, const std::filesystem::path& map) {
  const Vec3f start = likely_start(world);
  return fmt::format(
      R"(# A scenario for strafeopt. Set the start and the goal, then give this file to 'strafeopt solve'.
format = 1

[game]
# The defaults. Remove a '#' to change one.
# build = "steam-windows"  # or "steam-linux", "anniversary"
# frame_ms = 10
# bhop_cap = true
{}
[world]
# Relative to this file. The map reaches from {} to {}.
map = {}

[start]
# Give either a spawn point or the position of the player's centre, 36 units above the floor.
# A position may be pasted as the game prints it, in quotes: "484 318 -203.97".
{}# velocity = [0, 0, 0]
# yaw = 0
# ducked = false

[goal]
# The most horizontal speed after 100 frames.
maximize = "speed"
frames = 100
# To get somewhere in the least time, put a box for the player's centre in place of those two lines.
# 'strafeopt map FILE --plot map.svg' draws the map under a coordinate grid.
# reach = {{ min = {}, max = {} }}
)",
      game_lines(), toml_point(r(world.bounds->min)), toml_point(r(world.bounds->max)),
      toml_string(map.generic_string()), start_lines(world), toml_point(r(start + Vec3{192, -32, -64})),
      toml_point(r(start + Vec3{256, 32, 64})));
}

}  // namespace strafeopt::goldsrc
