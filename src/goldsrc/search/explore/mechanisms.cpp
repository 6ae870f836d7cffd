#include "goldsrc/search/explore/mechanisms.hpp"

#include "core/random.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

// A door that shuts by itself, and is opened from no further than this, is as good as opened by touch.
constexpr double kLocalTrigger = 96;
constexpr double kNearDoor = 96;
constexpr double kNearRide = 768;
constexpr double kSmallTeleport = 200;
// A door that goes down further than this is a lift.
constexpr double kDeepestBlock = 200;

bool is_ridden(const EntityState& entity) {
  return entity.kind == EntityKind::plat || entity.kind == EntityKind::train ||
         entity.kind == EntityKind::rotor || entity.kind == EntityKind::track_train;
}

bool may_bar_the_way(const Level& level, const EntityState& entity) {
  const Blueprint& keys = level.blueprint(entity);
  // Maps heal the player by doors that crush for negative damage, or give health.
  const bool heals = keys.damage < 0 || (keys.kind == EntityKind::door && keys.amount > 0);
  if (level.is_bystander[entity.blueprint] || heals || keys.kind == EntityKind::button ||
      keys.kind == EntityKind::wall)
    return false;
  const bool switches = keys.kind == EntityKind::push || keys.kind == EntityKind::hurt;
  return (keys.name != 0 && (entity.is_pusher() || switches)) ||
         (keys.master != 0 && (keys.kind == EntityKind::door || keys.kind == EntityKind::teleport));
}

bool is_worked_from_afar(const Level& level, Slot slot) {
  const Blueprint& keys = level.blueprints[slot];
  const bool shuts_by_itself =
      keys.kind == EntityKind::door && keys.wait > 0 && !keys.has_flag(32) && keys.master == 0;
  const Box near = describe(level, slot).box.grown({kLocalTrigger, kLocalTrigger, kLocalTrigger});
  const std::vector<bool> causes = causes_of(level, {&slot, 1});
  bool has_near = false;
  bool has_far = false;
  for (Slot other = 1; other < static_cast<Slot>(causes.size()); ++other) {
    if (!causes[other] || other == slot || !level.blueprints[other].is_brush() ||
        level.blueprints[other].kind == EntityKind::plat_trigger)
      continue;
    const bool is_local =
        shuts_by_itself && !level.blueprints[other].is_usable && near.overlaps(describe(level, other).box);
    (is_local ? has_near : has_far) = true;
  }
  return has_far && !has_near;
}

// A gate that comes and goes as the player passes a trigger matters only about as far off as that trigger is.
Box zone_of(const Level& level, Slot gate, const std::vector<bool>& causes) {
  constexpr Box kWholeMap{{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
  const Blueprint& keys = level.blueprints[gate];
  const bool comes_back = keys.kind == EntityKind::wall_toggle ||
                          (keys.kind == EntityKind::door && keys.wait > 0 && !keys.has_flag(32));
  if (!comes_back) return kWholeMap;
  const Box box = describe(level, gate).box;
  double furthest = 0;
  for (Slot slot = 1; slot < static_cast<Slot>(causes.size()); ++slot) {
    if (!causes[slot] || !level.blueprints[slot].is_brush()) continue;
    if (level.blueprints[slot].is_usable || level.blueprints[slot].kind == EntityKind::button)
      return kWholeMap;
    furthest = std::max(furthest, describe(level, slot).box.distance(box.centre()));
  }
  const double reach = 2 * furthest + kLocalTrigger;
  return box.grown({reach, reach, reach});
}

}  // namespace

Mechanisms::Mechanisms(const Scenario& scenario) : level_(scenario.world->level.get()) {
  if (level_ == nullptr) return;
  const Level& level = *level_;
  is_gate_.resize(level.entities.size());
  zones_.resize(level.entities.size());
  // A map of the campaign has hundreds of gates, and its planner has said which matter.
  const bool is_planned = !scenario.goal.level.empty();
  const bool breaks_things =
      holds_knife(scenario.settings, scenario.start) || scenario.start.gear.carries(Tool::crowbar) ||
      (is_planned && std::any_of(level.blueprints.begin(), level.blueprints.end(),
                                 [](const Blueprint& keys) { return keys.classname == "weapon_crowbar"; }));
  std::vector<Slot> gates;
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    const std::vector<Slot>& planned = scenario.goal.gates;
    const bool counts = !is_planned || std::binary_search(planned.begin(), planned.end(), slot);
    const bool is_wanted = is_planned && counts && level.blueprints[slot].kind == EntityKind::global;
    if (is_wanted) wanted_globals_.push_back(level.blueprints[slot].global);
    is_gate_[slot] = is_wanted || (counts && may_bar_the_way(level, level.entities[slot]) &&
                                   is_worked_from_afar(level, slot));
    if (!is_gate_[slot]) continue;
    gates.push_back(slot);
    const std::vector<bool> causes = causes_of(level, {&slot, 1});
    const Box zone = zone_of(level, slot, causes);
    for (std::size_t cause = 0; cause < causes.size(); ++cause) {
      if (causes[cause]) zones_[cause] = zones_[cause].value_or(zone).including(zone.min).including(zone.max);
    }
  }
  const std::vector<bool> causes = causes_of(level, gates);
  for (Slot slot = 1; slot < static_cast<Slot>(causes.size()); ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    if (causes[slot] && keys.kind != EntityKind::inert) gate_causes_.push_back(slot);
    const bool is_handle =
        keys.kind == EntityKind::button || keys.kind == EntityKind::wheel || keys.kind == EntityKind::plat;
    const bool works_something = causes[slot] || keys.kind == EntityKind::door || (is_planned && is_handle);
    if (keys.is_usable && works_something) buttons.push_back(slot);
    const bool breaks = breaks_things && health_left(level, scenario.start_world, slot);
    if (breaks) breakables.push_back(slot);
    const bool is_door_in_the_way = breaks || (keys.kind == EntityKind::door && keys.is_usable);
    if (keys.is_brush() && ((causes[slot] && !is_gate_[slot]) || is_door_in_the_way ||
                            keys.kind == EntityKind::teleport || keys.kind == EntityKind::push))
      attractions.push_back(describe(level, slot).box);
    if (keys.kind == EntityKind::teleport && std::max(keys.size().x, keys.size().y) < kSmallTeleport)
      small_teleports.emplace_back(slot, describe(level, slot).box);
  }
}

bool Mechanisms::may_leave(const WorldState& state) const {
  return std::all_of(wanted_globals_.begin(), wanted_globals_.end(),
                     [&](Name global) { return registers_in(*level_, state).global(global) == 1; });
}

std::uint32_t Mechanisms::gate_key(const WorldState& state, const Vec3& place) const {
  if (!state.changes || gate_causes_.empty()) return 0;
  std::uint64_t key = 0;
  bool is_under_way = false;
  const auto matters = [&](Slot slot) { return zones_[slot] && zones_[slot]->contains(place); };
  for (const Slot slot : gate_causes_) {
    if (!matters(slot)) continue;
    const EntityState& entity = entity_in(*level_, state, slot);
    const EntityState& first = level_->entities[slot];
    if (is_gate_[slot]) {
      const bool differs = entity.phase != first.phase || entity.solidity != first.solidity ||
                           entity.is_halted != first.is_halted ||
                           (entity.spin == Vec3f{}) != (first.spin == Vec3f{}) ||
                           (entity.is_halted && entity.origin != first.origin);
      key += differs ? scramble(slot) : 0;
    } else if (entity.kind == EntityKind::multisource || entity.kind == EntityKind::trigger_counter ||
               entity.kind == EntityKind::game_counter) {
      key += entity.count != first.count ? scramble(slot + (entity.count << 16U)) : 0;
    } else {
      is_under_way = is_under_way || entity.phase == Phase::leaving ||
                     (entity.kind == EntityKind::manager && entity.is_pending());
    }
  }
  for (const EntityHandle& entity : awake_in(state)) {
    const bool is_created = entity->slot != entity->blueprint && entity->is_pending();
    is_under_way =
        is_under_way || (is_created && entity->kind != EntityKind::inert && matters(entity->blueprint));
  }
  for (const Slot slot : gate_causes_) {
    const Name global = level_->blueprints[slot].global;
    key += registers_in(*level_, state).global(global) != level_->registers.global(global)
               ? scramble(~std::uint64_t{0} - global)
               : 0;
  }
  return static_cast<std::uint32_t>(key >> 32U) + (is_under_way ? 1 : 0);
}

std::uint32_t Mechanisms::context_key(const WorldState& state, const Vec3& position) const {
  std::uint64_t key = 0;
  for (const Slot slot : breakables) {
    const SolidExtent& box = level_->entities[slot].box;
    if (Box{box.min, box.max}.distance(position) < kNearDoor)
      key += memory_key(*level_, entity_in(*level_, state, slot));
  }
  for (const EntityHandle& entity : awake_in(state)) {
    // A crate that has been pushed may be a step now, or out of the way.
    const bool is_pushed = entity->kind == EntityKind::crate && entity->count == 0;
    if (entity->solidity == Solidity::absent || !(entity->is_pusher() || is_pushed) ||
        entity->kind == EntityKind::button)
      continue;
    const bool is_far_reaching = is_ridden(*entity) || is_gate_[entity->blueprint];
    if (Box{entity->box.min, entity->box.max}.distance(position) > (is_far_reaching ? kNearRide : kNearDoor))
      continue;
    const bool waits = entity->is_pending() && entity->velocity == Vec3f{} && entity->spin == Vec3f{};
    const Vec3 pose = entity->origin * (1.0 / 24) + entity->angles * (1.0 / 12);
    key = scramble(key + memory_key(*level_, *entity));
    for (const double step : {pose.x, pose.y, pose.z, waits ? 3.0 * (entity->due - entity->age) : 0})
      key = scramble(key + (std::abs(step) < 1e9 ? std::llround(step) : 0));
  }
  return static_cast<std::uint32_t>(key);
}

double Mechanisms::sinking_of(const WorldState& state, int slot) const {
  if (level_ == nullptr || !level_->owns(slot) || level_->entities[slot].kind != EntityKind::door) return 0;
  const Blueprint& keys = level_->blueprints[slot];
  const double travel = keys.home.z - keys.away.z;
  const bool is_block = !keys.rotates && keys.wait > 0 && travel > 0 && travel < kDeepestBlock;
  return is_block ? level_->entities[slot].origin.z - entity_in(*level_, state, slot).origin.z : 0;
}

void Mechanisms::add_moving_footing(const WorldState& state, const Vec3& position,
                                    std::vector<Vec3f>& spots) const {
  for (const EntityHandle& entity : awake_in(state)) {
    const Box box = Box{entity->box.min, entity->box.max}.moved(entity->velocity * 0.5);
    if (entity->solidity != Solidity::solid || !(is_ridden(*entity) || is_gate_[entity->blueprint]) ||
        box.distance(position) > kNearRide)
      continue;
    for (const Vec3& point : {box.centre(), box.nearest(position)})
      spots.push_back(r(with_z(point, box.max.z - 1)));
  }
}

}  // namespace strafeopt::goldsrc
