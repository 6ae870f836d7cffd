#pragma once

#include <optional>
#include <vector>

#include "goldsrc/game/entities/level.hpp"

// What a map hands to the player, or takes away.
namespace strafeopt::goldsrc {

// A Blueprint::amount.
enum class Item : std::uint8_t { suit, long_jump, health_kit };

// Half-Life's item that an entity is, if any.
std::optional<Item> item_of(const Entity& entity);
// What an armoury_entity or a game_player_equip gives, in order.
std::vector<Weapon> weapons_in(const Entity& entity);

// The weapons that the map's game_player_equip entities give at the spawn, in order. Nothing if the map has
// no such entity, so that the server's own hold.
std::optional<std::vector<Weapon>> equipment_at_spawn(const Level& level);

}  // namespace strafeopt::goldsrc
