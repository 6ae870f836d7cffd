#include <map>
#include <set>

#include "goldsrc/game/campaign/spawn.hpp"
#include "goldsrc/game/entities/pickups.hpp"

namespace strafeopt::goldsrc {

EntityKind kind_of_entity(const Entity& entity, const Ruleset& rules) {
  static const std::map<std::string_view, EntityKind> kKinds{
      {"func_door", EntityKind::door},
      {"func_water", EntityKind::door},
      {"func_door_rotating", EntityKind::door},
      {"func_button", EntityKind::button},
      {"func_rot_button", EntityKind::button},
      {"button_target", EntityKind::button_target},
      {"func_plat", EntityKind::plat},
      {"func_train", EntityKind::train},
      {"func_rotating", EntityKind::rotor},
      {"func_breakable", EntityKind::breakable},
      {"func_conveyor", EntityKind::conveyor},
      {"func_wall", EntityKind::wall},
      {"func_illusionary", EntityKind::wall},
      {"func_ladder", EntityKind::wall},
      {"func_wall_toggle", EntityKind::wall_toggle},
      {"trigger_multiple", EntityKind::trigger_multiple},
      {"trigger_once", EntityKind::trigger_multiple},
      {"trigger_counter", EntityKind::trigger_counter},
      {"trigger_gravity", EntityKind::gravity},
      {"func_friction", EntityKind::friction},
      {"trigger_teleport", EntityKind::teleport},
      {"trigger_push", EntityKind::push},
      {"trigger_hurt", EntityKind::hurt},
      {"trigger_changelevel", EntityKind::change_level},
      {"trigger_transition", EntityKind::transition},
      {"trigger_relay", EntityKind::relay},
      {"trigger_auto", EntityKind::automatic},
      {"trigger_changetarget", EntityKind::change_target},
      {"env_global", EntityKind::global},
      {"game_counter", EntityKind::game_counter},
      {"game_counter_set", EntityKind::counter_set},
      {"multi_manager", EntityKind::manager},
      {"multisource", EntityKind::multisource}};
  static const std::set<std::string_view> kUnmodelled{
      "func_tracktrain", "func_pendulum",        "func_platrot",
      "momentary_door",  "func_trackchange",     "func_trackautochange",
      "func_guntarget",  "func_healthcharger",   "func_recharge",
      "func_pushable",   "momentary_rot_button", "hostage_entity",
      "trigger_camera",  "env_explosion",        "env_beam",
      "env_laser"};
  const std::string_view name = entity.classname();
  if (const auto found = kKinds.find(name); found != kKinds.end()) return found->second;
  if (name == "cycler") return entity.text("model").empty() ? EntityKind::inert : EntityKind::cycler;
  if (rules.has_cs_entities) {
    if (name == "armoury_entity") return EntityKind::armoury;
    if (name == "game_player_equip") return EntityKind::equip;
    if (name == "player_weaponstrip") return EntityKind::strip;
    if (name == "func_vehicle" || name.starts_with("weapon_")) return EntityKind::unmodelled;
  } else if (item_of(entity)) {
    return EntityKind::item;
  } else if (const auto kind = campaign_kind_of(entity)) {
    return *kind;
  }
  // A sprite cycler with a studio model has no size.
  const bool is_sizeless = name == "cycler_sprite" && !entity.text("model").ends_with(".spr");
  const bool is_unmodelled = kUnmodelled.contains(name) || name.starts_with("item_") ||
                             (name.starts_with("cycler_") && !is_sizeless) ||
                             (name.starts_with("func_tank") && name != "func_tankcontrols") ||
                             name.starts_with("monster_") || name.starts_with("player_") ||
                             (name.starts_with("game_") && name != "game_text");
  return is_unmodelled ? EntityKind::unmodelled : EntityKind::inert;
}

}  // namespace strafeopt::goldsrc
