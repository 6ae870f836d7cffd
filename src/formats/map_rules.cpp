#include "formats/map_rules.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::string_view kCounterStrikeClasses[] = {
    "armoury_entity",   "func_buyzone",        "info_map_parameters", "hostage_entity",
    "func_bomb_target", "func_hostage_rescue", "info_hostage_rescue", "info_bomb_target",
    "info_vip_start",   "func_vip_safetyzone", "func_escapezone",     "func_grencatch"};
// Counter-Strike has kept Half-Life's items and chargers, but not its weapons.
constexpr std::string_view kHalfLifeWeapons[] = {
    "weapon_crowbar", "weapon_9mmhandgun", "weapon_glock",     "weapon_357",         "weapon_python",
    "weapon_9mmar",   "weapon_mp5",        "weapon_shotgun",   "weapon_crossbow",    "weapon_rpg",
    "weapon_gauss",   "weapon_egon",       "weapon_hornetgun", "weapon_handgrenade", "weapon_tripmine",
    "weapon_satchel", "weapon_snark"};

void note_class(GameSigns& signs, std::string_view written) {
  const std::string name = lower_case(written.substr(0, written.find('#')));
  const auto is_in = [&](const auto& names) {
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
  };
  if (signs.counter_strike.empty() && (is_in(kCounterStrikeClasses) || hltas::weapon_of_class(name)))
    signs.counter_strike = "it has " + name;
  if (signs.half_life.empty() && is_in(kHalfLifeWeapons)) signs.half_life = "it has " + name;
}

}  // namespace

GameSigns game_signs(const Level& level, const TimerLabels& timer) {
  GameSigns signs;
  if (timer.start.starts_with("hlkz_") || timer.stop.starts_with("hlkz_"))
    signs.half_life = "its timer is hlkz's";
  int starts = 0;
  int deathmatch_spawns = 0;
  for (const Entity& entity : level.source->entities) {
    note_class(signs, entity.classname());
    starts += entity.classname() == "info_player_start" ? 1 : 0;
    deathmatch_spawns += entity.classname() == "info_player_deathmatch" ? 1 : 0;
    if (entity.classname() != "game_player_equip") continue;
    for (const auto& pair : entity.pairs) note_class(signs, pair.first);
  }
  // A kz server of Counter-Strike puts everyone at an info_player_start, and one of Half-Life nobody.
  if (signs.half_life.empty() && starts <= 1 && deathmatch_spawns > starts)
    signs.half_life = "its players spawn at info_player_deathmatch";
  return signs;
}

}  // namespace strafeopt::goldsrc
