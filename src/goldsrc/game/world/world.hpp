#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/world/bsp.hpp"
#include "goldsrc/game/world/entity_text.hpp"
#include "goldsrc/game/world/scene.hpp"

namespace strafeopt::goldsrc {

struct Level;

struct Spawn {
  std::string classname;
  Vec3f position;
  double yaw = 0;
};

// A scene, and what is known about it beyond what the simulator needs.
struct World {
  Scene scene;
  // Around the map and every shape that has an end. Nothing for empty space or planes alone.
  std::optional<Box> bounds;
  // Whether a map's walls close the world at `bounds`.
  bool from_map = false;
  std::vector<Spawn> spawns;
  // Entities that move in the game, counted by class.
  std::map<std::string, int> held_still;
  std::map<std::string, int> left_out;
  std::int16_t entity_count = 0;
  int one_time_pushes = 0;
  // The entities of a world that moves; null in a frozen one.
  std::shared_ptr<const Level> level;

  // The next entity's number, and the next one-time push's bit. Both throw past their limits.
  std::int16_t new_entity(const Location& where);
  std::uint32_t new_push_bit(const Location& where);
};

// The world's own solid, its bounds and its spawn points, with no other entity.
World bare_world(Bsp bsp, const std::vector<Entity>& entities);
// Null for an entity without a brush model. Throws InputError if the map lacks the model.
const BspModel* model_of(const Entity& entity, const std::vector<BspModel>& models, const std::string& file);
// The direction that an entity's angles give it.
Vec3f entity_direction(const Vec3f& angles, Build build);

// A frozen world.
World parse_map(std::string_view bytes, const std::string& file, Build build);
World load_map(const std::filesystem::path& path, Build build);

// One sentence on the entities that move in the game but not here, if there are any.
std::optional<std::string> moving_entity_warning(const World& world);

}  // namespace strafeopt::goldsrc
