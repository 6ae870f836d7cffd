#include "goldsrc/search/wiring/prices.hpp"

#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

// A blast's harm is a matter of chance, so a search may not stand near one.
bool sets_off_blast(const Level& level, Name name) {
  return soon_fires(level, name, [&](Slot slot) {
    const Blueprint& keys = level.blueprints[slot];
    return keys.kind == EntityKind::explosion ? !keys.has_flag(1) : keys.blast > 0;
  });
}

Price price_of_solid(const Level& level, const SimState& state, const EntityState& entity) {
  const Blueprint& keys = level.blueprint(entity);
  const int yields = WiringRules::fact(entity.slot, WiringRules::kYields);
  const auto health = health_left(level, state.world, entity.slot);
  const bool explodes = health && (keys.blast > 0 || sets_off_blast(level, keys.target));
  const auto blows = static_cast<float>(!health              ? 0
                                        : explodes           ? kBarrierCost / 2
                                        : keys.has_flag(256) ? 0.25
                                                             : *health / 40);
  const bool has_crowbar = state.player.gear.carries(Tool::crowbar);
  if (entity.kind == EntityKind::crate) return {health && has_crowbar ? std::min(blows, 4.0F) : 4};
  if (entity.kind == EntityKind::rotor || entity.kind == EntityKind::pendulum)
    return {keys.name != 0 && entity.spin != Vec3f{} ? 20.0F : 4.0F, yields, 2};
  if (!health) return {2 * kBarrierCost, yields, 1};
  if (keys.has_flag(4) || (keys.has_flag(2) && *health < 5)) return {1};
  if (has_crowbar) return {blows, keys.name != 0 ? yields : -1, 0};
  return {2 * kBarrierCost, keys.name != 0 ? yields : +WiringRules::kHasCrowbar, blows};
}

}  // namespace

std::vector<Price> prices_in(const Level& level, const Props& props, const SimState& state, double spacing) {
  const int count = std::max(1, props.size());
  std::vector<Price> prices(Need{Need::Kind::count}.index(count));
  prices[Need{Need::Kind::long_jump}.index(count)] = {15, WiringRules::kHasLongJump};
  for (int index = 0; index < props.size(); ++index) {
    const Prop& prop = props[index];
    const EntityState& entity = entity_in(level, state.world, prop.slot);
    const auto price = [&](Need::Kind kind) -> Price& {
      return prices[Need{kind, static_cast<std::int16_t>(index)}.index(count)];
    };
    const int acts = WiringRules::fact(prop.slot, WiringRules::kActs);
    const bool is_here = props.present(state.world, prop.slot) == index;
    price(Need::Kind::ride) = {2 * kBarrierCost, acts};
    if (entity.kind != EntityKind::crate || entity.is_doomed) price(Need::Kind::step) = {2 * kBarrierCost};
    if (!is_here || prop.role == Prop::Role::teleport)
      price(Need::Kind::stand) = {2 * kBarrierCost, acts, 0.2F};
    if (is_here && prop.role == Prop::Role::solid)
      price(Need::Kind::pass) = price_of_solid(level, state, entity);
    if (prop.role != Prop::Role::hazard || !(is_here || props.is_armed(state.world, prop.slot))) continue;
    const double harm =
        prop.damage < 2 * state.player.health ? prop.damage * 0.02 * spacing / 16 : kBarrierCost / 2;
    price(Need::Kind::pass) = {static_cast<float>(harm),
                               entity.name != 0 ? WiringRules::fact(prop.slot, WiringRules::kYields) : -1};
  }
  return prices;
}

}  // namespace strafeopt::goldsrc
