#include "goldsrc/search/wiring/props.hpp"

#include <utility>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/world_frame.hpp"
#include "goldsrc/lanes/yaw.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kMostPoses = 32;
// Links hold a prop's number in 16 bits.
constexpr std::size_t kMostProps = 8000;
constexpr double kDoorstep = 80;
constexpr double kPushedAside = 24;

bool is_killed(const Level& level, const Blueprint& keys) {
  const auto kills_it = [&](const Blueprint& other) { return other.kill_target == keys.name; };
  return keys.name != 0 && std::any_of(level.blueprints.begin(), level.blueprints.end(), kills_it);
}

// Where a fall would not kill, a map loads the last save instead.
bool ends_the_run(const Level& level, const Blueprint& keys) {
  const auto reloads = [&](Slot slot) { return level.blueprints[slot].kind == EntityKind::reload; };
  return keys.kind == EntityKind::trigger_multiple && keys.master == 0 && !keys.has_flag(2) &&
         soon_fires(level, keys.target, reloads);
}

}  // namespace

bool soon_fires(const Level& level, Name name, const std::function<bool(Slot)>& is_such, int steps) {
  constexpr float kSoon = 5;
  return steps > 0 && std::any_of(level.named[name].begin(), level.named[name].end(), [&](Slot slot) {
           const Blueprint& keys = level.blueprints[slot];
           if (is_such(slot)) return true;
           if (keys.kind != EntityKind::manager && keys.kind != EntityKind::relay &&
               keys.kind != EntityKind::breakable)
             return false;
           const auto goes_on = [&](const Blueprint::Cue& cue) {
             return cue.offset < kSoon && soon_fires(level, cue.name, is_such, steps - 1);
           };
           return goes_on({keys.target, keys.delay}) ||
                  std::any_of(keys.plan.begin(), keys.plan.end(), goes_on);
         });
}

Props::Props(const Scenario& scenario)
    : level_(*scenario.world->level), spans_(level_.entities.size()), near_triggers_(level_.entities.size()) {
  for (const Slot slot : level_.brushes) {
    const int first = size();
    if (props_.size() < kMostProps && slot == level_.entities[slot].blueprint)
      add_entity(level_.entities[slot]);
    spans_[slot] = {first, size() - first};
  }
  for (const Slot slot : level_.brushes) {
    const Blueprint& keys = level_.blueprint(level_.entities[slot]);
    if (keys.kind != EntityKind::trigger_multiple || keys.wait <= 0 || keys.master != 0 || keys.has_flag(2))
      continue;
    const Box doorstep = describe(level_, slot).box.grown({kDoorstep, kDoorstep, kDoorstep});
    for (const Slot door : level_.named[keys.target]) {
      if (level_.blueprints[door].kind == EntityKind::door && level_.blueprints[door].master == 0 &&
          level_.blueprints[door].wait > 0 && doorstep.overlaps(describe(level_, door).box))
        near_triggers_[door].push_back(doorstep);
    }
  }
  find_tripwires();
  find_restless(scenario);
}

void Props::find_tripwires() {
  for (const Prop& prop : props_) {
    if (level_.blueprints[prop.slot].kind != EntityKind::hurt) continue;
    for (const Slot slot : level_.brushes) {
      const Blueprint& keys = level_.blueprint(level_.entities[slot]);
      if (keys.kind == EntityKind::trigger_multiple && !keys.has_flag(2) &&
          prop.reach.contains(describe(level_, slot).box.centre()) &&
          soon_fires(level_, keys.target, [&](Slot fired) { return fired == prop.slot; }))
        tripwires_.emplace_back(prop.slot, slot);
    }
  }
}

bool Props::is_armed(const WorldState& state, Slot slot) const {
  const auto is_live = [&](const std::pair<Slot, Slot>& wire) {
    if (wire.first != slot) return false;
    const EntityState& trigger = entity_in(level_, state, wire.second);
    return trigger.kind == EntityKind::trigger_multiple && trigger.listens;
  };
  return entity_in(level_, state, slot).kind == EntityKind::hurt &&
         std::any_of(tripwires_.begin(), tripwires_.end(), is_live);
}

void Props::add_pose(const EntityState& entity, Prop::Role role, const Vec3f& origin, const Vec3f& angles) {
  const Blueprint& keys = level_.blueprint(entity);
  Prop prop{entity.slot, role, origin, role == Prop::Role::solid ? angles : Vec3f{}};
  prop.axes = axes_of(level_.build, prop.angles);
  const Box hull = Box{keys.mins, keys.maxs}.grown({17, 17, 19});
  prop.reach = {origin, origin};
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vec3 point{((corner & 1U) != 0 ? hull.max : hull.min).x,
                     ((corner & 2U) != 0 ? hull.max : hull.min).y,
                     ((corner & 4U) != 0 ? hull.max : hull.min).z};
    const Vec3 placed = origin + prop.axes.out(point);
    prop.reach = corner == 0 ? Box{placed, placed} : prop.reach.including(placed);
  }
  prop.damage = keys.kind == EntityKind::hurt ? keys.damage : INFINITY;
  props_.push_back(prop);
}

void Props::add_entity(const EntityState& entity) {
  using Role = Prop::Role;
  const Blueprint& keys = level_.blueprint(entity);
  const auto add_here = [&](Role role) { add_pose(entity, role, entity.origin, entity.angles); };
  if (entity.kind == EntityKind::hurt && keys.damage > 0 && !keys.has_flag(8)) return add_here(Role::hazard);
  if (entity.kind == EntityKind::trigger_multiple && ends_the_run(level_, keys))
    return add_here(Role::hazard);
  if (entity.kind == EntityKind::teleport && !keys.has_flag(2) && !level_.named[keys.target].empty())
    return add_here(Role::teleport);
  if (entity.kind == EntityKind::push && keys.direction.z * keys.speed > 200) return add_here(Role::updraft);
  const bool is_liquid = entity.solidity == Solidity::passable && is_wet(keys.skin);
  if (entity.solidity != Solidity::solid && entity.kind != EntityKind::wall_toggle && !is_liquid) return;
  const Role role = is_liquid ? Role::liquid : Role::solid;
  switch (entity.kind) {
    case EntityKind::door:
    case EntityKind::wheel_door:
    case EntityKind::plat:
    case EntityKind::track_change:
      add_pose(entity, role, keys.rotates ? entity.origin : keys.home, keys.rotates ? keys.home : Vec3f{});
      return add_pose(entity, role, keys.rotates ? entity.origin : keys.away,
                      keys.rotates ? keys.away : keys.top_angles);
    case EntityKind::train:
      add_here(role);
      return add_corners(entity);
    case EntityKind::track_train:
      add_here(role);
      return add_nodes(entity);
    default:
      add_here(role);
  }
  const bool changes = entity.kind == EntityKind::rotor || entity.kind == EntityKind::pendulum || is_liquid ||
                       entity.kind == EntityKind::crate || entity.kind == EntityKind::wall_toggle ||
                       (entity.kind == EntityKind::breakable && keys.amount != kUnbreakableGlass);
  if (changes || is_killed(level_, keys)) return;
  fixed_.push_back(props_.back());
  props_.pop_back();
}

void Props::add_corners(const EntityState& train) {
  const Blueprint& keys = level_.blueprint(train);
  const Prop::Role role = props_.back().role;
  std::vector<Slot> seen;
  Name next =
      train.is_pending() && train.corner != kNobody ? level_.entities[train.corner].name : train.target;
  while (!level_.named[next].empty() && std::ssize(seen) < kMostPoses) {
    const EntityState& corner = level_.entities[level_.named[next][0]];
    if (std::find(seen.begin(), seen.end(), corner.slot) != seen.end()) break;
    seen.push_back(corner.slot);
    const Vec3f origin = r(corner.origin - r(keys.mins + keys.maxs) * 0.5);
    if (length(origin - props_.back().origin) > 8) add_pose(train, role, origin, train.angles);
    next = corner.target;
  }
}

void Props::add_nodes(const EntityState& train) {
  const Blueprint& keys = level_.blueprint(train);
  const Prop::Role role = props_.back().role;
  Slot node = train.corner;
  for (int count = 0; node != kNobody && count < 4 * kMostPoses; ++count) {
    const Slot next = level_.blueprints[node].next;
    if (next == kNobody || next == train.corner) break;
    const Vec3f way = r(level_.entities[next].origin - level_.entities[node].origin);
    const Vec3f origin = r(level_.entities[next].origin + Vec3{0, 0, keys.height});
    const auto yaw = static_cast<float>(yaw_of(way.x, way.y) * kDegreesPerStep + 180);
    if (length(origin - props_.back().origin) > keys.size().x || level_.blueprints[next].next == kNobody)
      add_pose(train, role, origin, {0, yaw, 0});
    node = next;
  }
}

void Props::find_restless(const Scenario& scenario) {
  constexpr int kWatchedMs = 40'000;
  constexpr int kStepMs = 100;
  // A door that opens and shuts again changes four times.
  constexpr int kMostChanges = 6;
  std::vector<int> changes(level_.entities.size());
  std::vector<std::uint64_t> last(level_.entities.size());
  WorldState state = without_bystanders(*scenario.world, scenario.start_world);
  for (int msec = 0; msec < kWatchedMs; msec += kStepMs) {
    for (const EntityState& first : level_.entities) {
      if (first.kind == EntityKind::inert) continue;
      const std::uint64_t status = status_of(*this, state, entity_in(level_, state, first.slot));
      changes[first.slot] += std::exchange(last[first.slot], status) != status ? 1 : 0;
    }
    if (is_at_rest(state)) break;
    pass_time(*scenario.world, state, kStepMs);
  }
  for (const int count : changes) is_restless_.push_back(count > kMostChanges);
}

int Props::present(const WorldState& state, Slot slot) const {
  const EntityState& entity = entity_in(level_, state, slot);
  const int first = first_of(slot);
  if (count_of(slot) == 0 || entity.slot != entity.blueprint || entity.solidity == Solidity::absent)
    return kNone;
  if (entity.solidity == Solidity::passable && props_[first].role != Prop::Role::liquid) return kNone;
  if (entity.kind == EntityKind::door || entity.kind == EntityKind::plat ||
      entity.kind == EntityKind::track_change)
    return first + (entity.phase == Phase::away || entity.phase == Phase::returning ? 1 : 0);
  if (entity.kind == EntityKind::crate)
    return horizontal_length(entity.origin - props_[first].origin) < kPushedAside ? first : kNone;
  const bool is_train = entity.kind == EntityKind::train || entity.kind == EntityKind::track_train;
  if (is_train && entity.is_pending() && entity.velocity != Vec3f{}) return kNone;
  int nearest = first;
  const auto distance = [&](int prop) { return length(props_[prop].origin - entity.origin); };
  for (int prop = first + 1; prop < first + count_of(slot); ++prop) {
    if (distance(prop) < distance(nearest)) nearest = prop;
  }
  return nearest;
}

bool Props::is_worked_from(Slot slot, const Vec3& point) const {
  const Blueprint& keys = level_.blueprints[slot];
  if (keys.kind == EntityKind::door && keys.master == 0 && (keys.name == 0 || keys.is_usable)) return true;
  if (keys.kind == EntityKind::plat && keys.name == 0 && !keys.has_flag(1)) return true;
  const auto& triggers = near_triggers_[slot];
  return std::any_of(triggers.begin(), triggers.end(), [&](const Box& box) { return box.contains(point); });
}

std::uint64_t status_of(const Props& props, const WorldState& state, const EntityState& entity) {
  const bool is_pending = entity.is_pending() && entity.kind != EntityKind::trigger_multiple &&
                          entity.kind != EntityKind::crate && entity.kind != EntityKind::rotor;
  const bool counts = entity.kind == EntityKind::multisource || entity.kind == EntityKind::trigger_counter ||
                      entity.kind == EntityKind::game_counter;
  const bool is_spent = entity.kind == EntityKind::inert || entity.is_doomed ||
                        (entity.kind == EntityKind::trigger_multiple && !entity.listens);
  if (is_spent || entity.slot != entity.blueprint) return 0;
  const bool is_switched =
      (entity.kind == EntityKind::rotor && entity.spin != Vec3f{}) ||
      ((entity.kind == EntityKind::track || entity.kind == EntityKind::global) && entity.has_acted);
  return 1 + (static_cast<std::uint64_t>(entity.phase) << 1U) + (is_pending ? 8 : 0) +
         (is_switched ? 16 : 0) + (static_cast<std::uint64_t>(props.present(state, entity.slot) + 1) << 5U) +
         (static_cast<std::uint64_t>(counts ? entity.count : 0) << 24U);
}

}  // namespace strafeopt::goldsrc
