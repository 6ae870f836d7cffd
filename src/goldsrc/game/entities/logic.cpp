#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum LogicFlag : int { kFiresOnceOnly = 1, kCopiesItself = 1, kCounterResets = 2 };

bool global_holds(const WorldFrame& frame, Name name) {
  return name == 0 || registers_in(frame.level, frame.state).global(name) == 1;
}

// A multisource is away once it has listed its inputs.
bool is_satisfied(const WorldFrame& frame, const EntityState& source) {
  const Blueprint& keys = frame.keys(source);
  return source.phase == Phase::away && source.count == (std::int64_t{1} << keys.inputs.size()) - 1 &&
         global_holds(frame, keys.global);
}

void use_multisource(WorldFrame& frame, EntityState& source, const Message& message) {
  const Blueprint& keys = frame.keys(source);
  if (source.phase == Phase::away && !keys.inputs.empty()) {
    const auto input = std::find(keys.inputs.begin(), keys.inputs.end() - 1, message.caller);
    source.count ^= std::int64_t{1} << (input - keys.inputs.begin());
  }
  if (is_satisfied(frame, source))
    fire(frame, source.target, {kNobody, source.slot, keys.global != 0 ? Signal::on : Signal::toggle});
}

void relay(WorldFrame& frame, EntityState& entity) {
  const Blueprint& keys = frame.keys(entity);
  fire_targets(frame, entity, entity.slot,
               keys.amount == 0   ? Signal::off
               : keys.amount == 2 ? Signal::toggle
                                  : Signal::on);
  if (keys.has_flag(kFiresOnceOnly)) doom(frame, entity);
}

void use_global(WorldFrame& frame, const Blueprint& keys) {
  const int old = registers_in(frame.level, frame.state).global(keys.global);
  const bool sets = keys.amount == 0 || keys.amount == 1 || keys.amount == 2;
  set_global(frame, keys.global, sets ? static_cast<int>(keys.amount) : old == 0 ? 1 : old == 1 ? 0 : old);
}

void use_counter(WorldFrame& frame, EntityState& counter, const Message& message) {
  const Blueprint& keys = frame.keys(counter);
  if (is_locked(frame, counter)) return;
  if (counter.kind == EntityKind::counter_set) {
    fire(frame, counter.target, {message.activator, counter.slot, Signal::set, keys.amount});
  } else {
    counter.count = message.signal == Signal::set ? static_cast<std::int64_t>(message.value)
                                                  : counter.count + (message.signal == Signal::off ? -1 : 1);
    if (counter.count != static_cast<std::int64_t>(keys.health)) return;
    fire(frame, counter.target, {message.activator, counter.slot});
    if (keys.has_flag(kCounterResets)) counter.count = static_cast<std::int64_t>(keys.amount);
  }
  if (keys.has_flag(kFiresOnceOnly)) doom(frame, counter);
}

// A manager is away while it is busy, and `last` is when it began.
void use_manager(WorldFrame& frame, EntityState& original, const Message& message) {
  if (original.phase == Phase::away) return;
  EntityState& manager =
      frame.keys(original).has_flag(kCopiesItself) ? create(frame, EntityKind::manager, original) : original;
  manager.phase = Phase::away;
  manager.activator = message.activator;
  manager.count = 0;
  manager.last = r(frame.now);
  think_at(manager, Think::act, frame.now);
}

void follow_plan(WorldFrame& frame, EntityState& manager) {
  const auto& plan = frame.keys(manager).plan;
  const double elapsed = r(frame.now - manager.last);
  for (; manager.count < std::ssize(plan) && plan[manager.count].offset <= elapsed; ++manager.count) {
    fire(frame, plan[manager.count].name, {manager.activator, manager.slot});
  }
  if (manager.count < std::ssize(plan))
    return think_at(manager, Think::act, double{manager.last} + plan[manager.count].offset);
  manager.phase = Phase::home;
  if (manager.slot != manager.blueprint) doom(frame, manager);
}

}  // namespace

bool is_locked(const WorldFrame& frame, const EntityState& entity) {
  const EntityState* master = first_named(frame, frame.keys(entity).master);
  return master != nullptr && master->kind == EntityKind::multisource && !is_satisfied(frame, *master);
}

void use_logic(WorldFrame& frame, EntityState& entity, const Message& message) {
  if (entity.kind == EntityKind::relay) return relay(frame, entity);
  if (entity.kind == EntityKind::global) {
    entity.has_acted = true;
    return use_global(frame, frame.keys(entity));
  }
  if (entity.kind == EntityKind::manager) return use_manager(frame, entity, message);
  if (entity.kind == EntityKind::multisource) return use_multisource(frame, entity, message);
  if (entity.kind == EntityKind::game_counter || entity.kind == EntityKind::counter_set)
    return use_counter(frame, entity, message);
  if (entity.kind != EntityKind::change_target) return;
  if (const EntityState* other = first_named(frame, entity.target))
    frame.edit(other->slot).target = frame.keys(entity).other_name;
}

void logic_acts(WorldFrame& frame, EntityState& entity) {
  if (entity.kind == EntityKind::manager) return follow_plan(frame, entity);
  if (entity.kind == EntityKind::multisource) entity.phase = Phase::away;
  if (entity.kind == EntityKind::automatic && global_holds(frame, frame.keys(entity).global))
    relay(frame, entity);
  if (entity.kind != EntityKind::delay) return;
  fire_targets(frame, entity, entity.activator, entity.signal);
  vanish(frame, entity);
}

}  // namespace strafeopt::goldsrc
