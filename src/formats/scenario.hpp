#pragma once

#include "formats/value.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Reads a Half-Life scenario and loads its map. Throws InputError for anything wrong in either.
Scenario read_scenario(const Value& root);

inline Scenario load_scenario(const std::filesystem::path& path,
                              const std::vector<std::string>& overrides = {}) {
  return read_scenario(Value::load_scenario(path, overrides));
}

// The parts of a scenario: the tables [game], [world] and [goal], and any { min, max }.
// Without a `start_time` the world is frozen.
World read_world(const Value& table, Build build, std::optional<double> start_time = std::nullopt,
                 Hosting hosting = {});
void read_game(const Value& game, Scenario& scenario);
// What the player starts with. It sets the speed in the settings.
Gear read_gear(const Value& root, Settings& settings);
// What decides how this scenario's map loads for a player with that gear.
Hosting hosting_for(const Settings& settings, const Gear& gear);
// A map's name as a level change gives it.
std::string read_map_name(const Value& key);
// Makes the start follow level changes, if the scenario asks for that, and reads the goal.
void read_tour_and_goal(const Value& root, Scenario& scenario);
// Puts the player where one who came from that map would be.
void start_from_map(const Value& key, Scenario& scenario);
Goal read_goal(const Value& table, const World& world, const Settings& settings, int frame_ms);
// The table [player], if it sets limits.
std::optional<PlayerLimits> read_player_limits(const Value& table);
Box read_box(const Value& table);
// Of a [[world.plane]].
Vec3 read_normal(const Value& table);
// Of two keys that say the same in different units, whether the second counts. A file may have only one, but
// --set may replace one with the other.
bool is_given_instead(const Value& usual, const Value& other);

}  // namespace strafeopt::goldsrc
