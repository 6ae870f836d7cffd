#pragma once

#include <optional>
#include <vector>

#include "goldsrc/game/entities/level.hpp"

// What a map hands to the player, or takes away.
namespace strafeopt::goldsrc {

// An item's `count`. Past the last, it is `weapon` plus a Tool.
enum class Item : std::uint8_t { suit, long_jump, health_kit, battery, cells, weapon };

constexpr Item item_of(Tool tool) {
  return static_cast<Item>(static_cast<int>(Item::weapon) + static_cast<int>(tool));
}
inline Item item_in(const EntityState& item) { return static_cast<Item>(item.count); }
inline bool is_weapon(const EntityState& item) { return item_in(item) >= Item::weapon; }
inline Box bounds_of_item(const EntityState& item) {
  // A weapon's box is not grown as it is placed.
  return is_weapon(item) ? Box{{-23, -23, 1}, {23, 23, 15}} : Box{{-16, -16, 0}, {16, 16, 16}};
}

// Half-Life's item that an entity is, if any.
std::optional<Item> item_of(const Entity& entity);
// What an armoury_entity or a game_player_equip gives, in order.
std::vector<Weapon> weapons_in(const Entity& entity);

// The weapons that the map's game_player_equip entities give at the spawn, in order. Nothing if the map has
// no such entity, so that the server's own hold.
std::optional<std::vector<Weapon>> equipment_at_spawn(const Level& level);

}  // namespace strafeopt::goldsrc
