#include "goldsrc/game/world/world.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/files.hpp"
#include "core/text.hpp"
#include "goldsrc/game/view.hpp"

namespace strafeopt::goldsrc {
namespace {

std::string list_classes(const std::map<std::string, int>& counts) {
  std::string text;
  for (const auto& [name, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, one_line(name));
  }
  return text;
}

}  // namespace

Vec3f entity_direction(const Vec3f& angles, Build build) {
  if (angles == Vec3f{0, -1, 0}) return {0, 0, 1};
  if (angles == Vec3f{0, -2, 0}) return {0, 0, -1};
  return forward_vector(entity_sincos(build, angles.x), entity_sincos(build, angles.y));
}

std::int16_t World::new_entity(const Location& where) {
  if (entity_count == std::numeric_limits<std::int16_t>::max()) {
    throw InputError(where, "the world has more than 32,767 brush entities and shapes", "use fewer");
  }
  return entity_count++;
}

std::uint32_t World::new_push_bit(const Location& where) {
  if (one_time_pushes == std::numeric_limits<std::uint32_t>::digits) {
    throw InputError(where, "the world has more than 32 one-time pushes", "remove those far from the route");
  }
  return 1U << one_time_pushes++;
}

World load_map(const std::filesystem::path& path, Build build) {
  return parse_map(read_bytes(path), path.string(), build);
}

std::optional<std::string> moving_entity_warning(const World& world) {
  if (world.level || (world.held_still.empty() && world.left_out.empty())) return std::nullopt;
  std::string text = "the map has entities that move in the game, and this world is frozen";
  if (!world.held_still.empty()) text += "; held still: " + list_classes(world.held_still);
  if (!world.left_out.empty()) text += "; left out: " + list_classes(world.left_out);
  return text + ". A route that passes near one may play differently";
}

}  // namespace strafeopt::goldsrc
