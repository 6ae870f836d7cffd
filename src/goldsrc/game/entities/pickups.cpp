#include "goldsrc/game/entities/pickups.hpp"

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum EquipFlag : int { kOnlyWhenUsed = 1 };
constexpr float kFullCharge = 100;
constexpr int kCellsInClip = 20;

// Of a health kit or a battery.
double dose_at(int skill) { return skill == 3 ? 10 : 15; }

bool give_weapon(WorldFrame& frame, Weapon weapon) {
  if (!frame.player->gear.give(weapon, frame.auto_switch)) return false;
  create(frame, EntityKind::inert, frame.level.entities[0]);
  return true;
}

bool take_item(WorldFrame& frame, Item item) {
  Gear& gear = frame.player->gear;
  const double dose = dose_at(frame.settings->skill);
  switch (item) {
    case Item::suit:
      return !std::exchange(gear.has_suit, true);
    case Item::long_jump:
      return gear.has_suit && !frame.settings->long_jump && !std::exchange(gear.has_long_jump, true);
    case Item::health_kit:
      if (frame.player->health >= kFullCharge) return false;
      heal(frame, dose);
      return true;
    case Item::battery:
      if (!gear.has_suit || gear.armor >= kFullCharge) return false;
      gear.armor = std::min<float>(kFullCharge, r(gear.armor + dose));
      return true;
    default:
      if (gear.cells >= kFullCharge) return false;
      gear.cells = static_cast<std::uint8_t>(std::min<float>(kFullCharge, gear.cells + kCellsInClip));
      return true;
  }
}

void touch_weapon(WorldFrame& frame, int slot) {
  const EntityState& seen = frame.get(slot);
  const auto tool = static_cast<Tool>(seen.count - static_cast<int>(Item::weapon));
  fire_targets(frame, EntityState(seen), kThePlayer);
  if (frame.player->gear.give(tool)) carry(frame, frame.edit(slot), tool);
}

// By `spawnobject`, from 1. Nothing for ammunition that no modelled weapon takes.
std::optional<Item> item_left_by(int number) {
  constexpr auto kClasses = std::to_array<std::string_view>({"item_battery",
                                                             "item_healthkit",
                                                             "weapon_9mmhandgun",
                                                             "",
                                                             "weapon_9mmAR",
                                                             "",
                                                             "",
                                                             "weapon_shotgun",
                                                             "",
                                                             "weapon_crossbow",
                                                             "",
                                                             "weapon_357",
                                                             "",
                                                             "weapon_rpg",
                                                             "",
                                                             "ammo_gaussclip",
                                                             "weapon_handgrenade",
                                                             "weapon_tripmine",
                                                             "weapon_satchel",
                                                             "weapon_snark",
                                                             "weapon_hornetgun"});
  return number <= std::ssize(kClasses) ? item_of({{{"classname", std::string(kClasses[number - 1])}}})
                                        : std::nullopt;
}

}  // namespace

std::optional<Item> item_of(const Entity& entity) {
  const auto name = entity.classname();
  if (name == "item_suit" || (name == "world_items" && entity.number("type") == 45)) return Item::suit;
  if (name == "item_longjump") return Item::long_jump;
  if (name == "item_healthkit") return Item::health_kit;
  if (name == "item_battery" || (name == "world_items" && entity.number("type") == 44)) return Item::battery;
  if (name == "ammo_gaussclip") return Item::cells;
  if (const auto tool = tool_of_class(name)) return item_of(*tool);
  return std::nullopt;
}

std::vector<Weapon> weapons_in(const Entity& entity) {
  // The two blanks are armour.
  constexpr auto kArmoury = std::to_array<std::string_view>(
      {"mp5navy", "tmp", "p90", "mac10", "ak47", "sg552", "m4a1", "aug", "scout", "g3sg1", "awp", "m3",
       "xm1014", "m249", "flashbang", "hegrenade", "", "", "smokegrenade"});
  constexpr std::string_view kPrefix = "weapon_";
  std::vector<Weapon> weapons;
  const auto add = [&](std::string_view name) {
    if (const auto weapon = weapon_named(name)) weapons.push_back(*weapon);
  };
  if (entity.classname() == "armoury_entity") {
    const double item = std::trunc(entity.number("item"));
    if (item >= 0 && item < kArmoury.size()) add(kArmoury[static_cast<std::size_t>(item)]);
    return weapons;
  }
  for (const auto& [key, value] : entity.pairs) {
    const std::string_view name = std::string_view(key).substr(0, key.find('#'));
    if (name.starts_with(kPrefix)) add(name.substr(kPrefix.size()));
  }
  return weapons;
}

std::optional<std::vector<Weapon>> equipment_at_spawn(const Level& level) {
  std::optional<std::vector<Weapon>> given;
  for (const Blueprint& keys : level.blueprints) {
    if (keys.kind != EntityKind::equip) continue;
    auto& weapons = given ? *given : given.emplace();
    if (keys.has_flag(kOnlyWhenUsed)) continue;
    for (const Weapon weapon : keys.weapons) {
      if (std::find(weapons.begin(), weapons.end(), weapon) == weapons.end()) weapons.push_back(weapon);
    }
  }
  return given;
}

// An item falls as its box, and a weapon or an armoury as a point.
void drop_pickup(WorldFrame& frame, EntityState& pickup) {
  const bool is_item = pickup.kind == EntityKind::item && !is_weapon(pickup);
  const Vec3f below = r(pickup.origin - Vec3{0, 0, is_item ? 256.0 : 16384.0});
  const Trace floor =
      sweep_box(frame, {.box = is_item ? bounds_of_item(pickup) : Box{}}, pickup.origin, below);
  if (floor.all_solid) return;
  if (floor.fraction == 1) return doom(frame, pickup);
  pickup.origin = floor.end;
  place(frame, pickup);
}

void drop_the_rest(WorldFrame& frame, std::span<EntityState> entities) {
  for (EntityState& entity : entities) {
    if (entity.kind == EntityKind::armoury || (entity.kind == EntityKind::item && is_weapon(entity)))
      drop_pickup(frame, entity);
    if (entity.kind == EntityKind::monster && frame.keys(entity).amount != 0) stand_on_floor(frame, entity);
  }
}

void leave_item(WorldFrame& frame, const EntityState& breakable) {
  const Blueprint& keys = frame.keys(breakable);
  const auto item = item_left_by(keys.spawn_object);
  EntityState& left = create(frame, item ? EntityKind::item : EntityKind::inert, breakable);
  if (!item) return;
  left.count = static_cast<int>(*item);
  left.origin = r(breakable.box.min + keys.size() * 0.5);
  left.solidity = Solidity::trigger;
  place(frame, left);
  drop_pickup(frame, left);
}

void carry(WorldFrame& frame, EntityState& weapon, Tool tool) {
  weapon = {.slot = weapon.slot,
            .blueprint = weapon.blueprint,
            .kind = EntityKind::carried,
            .count = static_cast<int>(tool)};
  if (tool == Tool::crowbar) edit_registers(frame).crowbar = weapon.slot;
}

void use_charger(WorldFrame& frame, EntityState& charger, const Message& message) {
  if (message.activator != kThePlayer || frame.player == nullptr) return;
  frame.has_seen_player = true;
  Player& player = *frame.player;
  if (!player.gear.has_suit || charger.count <= 0 || charger.ready >= frame.now) return;
  float& store = frame.keys(charger).classname == "func_recharge" ? player.gear.armor : player.health;
  if (store < kFullCharge) {
    store = std::min(kFullCharge, store + 1);
    --charger.count;
  }
  charger.ready = r(frame.now + 0.1);
}

void touch_armoury(WorldFrame& frame, int slot) {
  const auto& weapons = frame.level.blueprints[slot].weapons;
  if (weapons.empty() || frame.get(slot).count <= 0) return;
  if (spec_of(weapons[0]).is_primary() && frame.player->gear.has_had_primary) return;
  if (give_weapon(frame, weapons[0])) --frame.edit(slot).count;
}

void touch_item(WorldFrame& frame, int slot) {
  if (is_weapon(frame.get(slot))) return touch_weapon(frame, slot);
  if (!take_item(frame, item_in(frame.get(slot)))) return;
  EntityState& item = frame.edit(slot);
  fire_targets(frame, item, kThePlayer);
  doom(frame, item);
}

void use_outfitter(WorldFrame& frame, const EntityState& entity, const Message& message) {
  const bool strips = entity.kind == EntityKind::strip;
  const bool is_cs = frame.rules.has_cs_entities;
  const bool takes_anyone = strips && (!is_cs || frame.level.source->hosting.server == Server::training);
  if (frame.player == nullptr || (message.activator != kThePlayer && !takes_anyone)) return;
  frame.has_seen_player = true;
  if (Gear& gear = frame.player->gear; strips && !is_cs) {
    gear.tools = gear.cells = 0;
    gear.tool = Tool::none;
    gear.slash_wait = gear.last_blow = gear.last_wait = 0;
    gear.set(kCharging, false);
  } else if (strips) {
    gear.strip();
  }
  for (const Weapon weapon : frame.keys(entity).weapons) give_weapon(frame, weapon);
}

}  // namespace strafeopt::goldsrc
