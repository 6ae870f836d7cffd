#include "goldsrc/game/entities/pickups.hpp"

#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum EquipFlag : int { kOnlyWhenUsed = 1 };
// At the game's default skill.
constexpr double kHealthKitDose = 15;

bool give_weapon(WorldFrame& frame, Weapon weapon) {
  if (!frame.player->gear.give(weapon, frame.auto_switch)) return false;
  create(frame, EntityKind::inert, frame.level.entities[0]);
  return true;
}

// An item falls as a ducked player would, and an armoury as a point.
void drop_pickup(WorldFrame& frame, const Scene& solids, EntityState& pickup) {
  const bool is_item = pickup.kind == EntityKind::item;
  const Hull hull = is_item ? Hull::ducked : Hull::point;
  const Vec3 lift{0, 0, half_height(hull)};
  const Vec3f start = r(pickup.origin + lift);
  const Trace floor = sweep(solids, hull, start, r(start - Vec3{0, 0, is_item ? 256.0 : 16384.0}));
  if (floor.all_solid) return;
  if (floor.fraction == 1) return doom(frame, pickup);
  pickup.origin = r(floor.end - lift);
  place(frame, pickup);
}

}  // namespace

std::optional<Item> item_of(const Entity& entity) {
  const auto name = entity.classname();
  if (name == "item_suit" || (name == "world_items" && entity.number("type") == 45)) return Item::suit;
  if (name == "item_longjump") return Item::long_jump;
  if (name == "item_healthkit") return Item::health_kit;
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

void drop_pickups(WorldFrame& frame, std::span<EntityState> entities) {
  Scene solids{.borrowed_nodes = frame.whole.node_data()};
  if (!frame.whole.solids.empty()) solids.solids.push_back(frame.whole.solids[0]);
  // An item falls as it spawns, so it meets only the entities before it.
  for (EntityState& entity : entities) {
    if (entity.kind == EntityKind::item) drop_pickup(frame, solids, entity);
    add_to_scene(solids, frame.level, entity, nullptr);
  }
  for (EntityState& entity : entities) {
    if (entity.kind == EntityKind::armoury) drop_pickup(frame, solids, entity);
  }
}

void touch_armoury(WorldFrame& frame, int slot) {
  const auto& weapons = frame.level.blueprints[slot].weapons;
  if (weapons.empty() || frame.get(slot).count <= 0) return;
  if (spec_of(weapons[0]).is_primary() && frame.player->gear.has_had_primary) return;
  if (give_weapon(frame, weapons[0])) --frame.edit(slot).count;
}

void touch_item(WorldFrame& frame, int slot) {
  Gear& gear = frame.player->gear;
  switch (static_cast<Item>(frame.level.blueprints[slot].amount)) {
    case Item::suit:
      if (std::exchange(gear.has_suit, true)) return;
      break;
    case Item::long_jump:
      if (!gear.has_suit || std::exchange(gear.has_long_jump, true)) return;
      break;
    case Item::health_kit:
      if (frame.player->health >= 100) return;
      heal(frame, kHealthKitDose);
      break;
  }
  EntityState& item = frame.edit(slot);
  fire_targets(frame, item, kThePlayer);
  doom(frame, item);
}

void use_outfitter(WorldFrame& frame, const EntityState& entity, const Message& message) {
  const bool strips = entity.kind == EntityKind::strip;
  const bool takes_anyone = strips && frame.level.source->hosting.server == Server::training;
  if (frame.player == nullptr || (message.activator != kThePlayer && !takes_anyone)) return;
  frame.has_seen_player = true;
  if (strips) frame.player->gear.strip();
  for (const Weapon weapon : frame.keys(entity).weapons) give_weapon(frame, weapon);
}

}  // namespace strafeopt::goldsrc
