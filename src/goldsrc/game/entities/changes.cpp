#include "goldsrc/game/entities/changes.hpp"

#include <bit>

#include "core/random.hpp"

namespace strafeopt::goldsrc {
namespace {

using SettledList = boost::intrusive_ptr<const Changes::Settled>;

auto awake_from(auto& awake, int slot) {
  return std::partition_point(awake.begin(), awake.end(),
                              [&](const EntityHandle& entity) { return entity->slot < slot; });
}

SettledList prepended(EntityHandle entity, SettledList rest) {
  return new Changes::Settled(std::move(entity), std::move(rest));
}

// The part after the slot stays shared.
SettledList without(const Level& level, const SettledList& list, int slot, std::uint64_t& key) {
  std::vector<const Changes::Settled*> before;
  const Changes::Settled* link = list.get();
  for (; link != nullptr && link->entity->slot != slot; link = link->next.get()) before.push_back(link);
  if (link == nullptr) return list;
  key ^= memory_key(level, *link->entity);
  SettledList rest = link->next;
  for (; !before.empty(); before.pop_back()) rest = prepended(before.back()->entity, rest);
  return rest;
}

bool is_displaced(const Level& level, const EntityState& entity) {
  // An item that a breakable has left is in the scene only if the level has adopted it.
  const bool was_item = level.owns(entity.slot) && level.entities[entity.slot].kind == EntityKind::item;
  if (was_item || entity.kind == EntityKind::item)
    return !was_item || entity.kind != EntityKind::item || entity.box != level.entities[entity.slot].box;
  if (!level.owns(entity.slot) || !level.blueprint(level.entities[entity.slot]).is_brush()) return false;
  const EntityState& first = level.entities[entity.slot];
  return entity.solidity != first.solidity || entity.origin != first.origin ||
         entity.angles != first.angles || entity.box != first.box;
}

bool are_equal(const EntityHandle& a, const EntityHandle& b) {
  return a == b || static_cast<const EntityState&>(*a) == static_cast<const EntityState&>(*b);
}

}  // namespace

void intrusive_ptr_add_ref(const Changes* changes) { boost::sp_adl_block::intrusive_ptr_add_ref(changes); }
void intrusive_ptr_release(const Changes* changes) { boost::sp_adl_block::intrusive_ptr_release(changes); }

bool are_equal_at_rest(const Changes& a, const Changes& b) {
  const Changes::Settled* ours = a.settled.get();
  const Changes::Settled* theirs = b.settled.get();
  for (; ours != theirs; ours = ours->next.get(), theirs = theirs->next.get()) {
    if (ours == nullptr || theirs == nullptr || !are_equal(ours->entity, theirs->entity)) return false;
  }
  return a.retouch == b.retouch &&
         (a.registers == b.registers || (a.registers && b.registers && *a.registers == *b.registers));
}

bool WorldState::operator==(const WorldState& other) const {
  if (clock != other.clock || !changes || !other.changes)
    return clock == other.clock && changes == other.changes;
  return are_equal_at_rest(*changes, *other.changes) &&
         std::equal(changes->awake.begin(), changes->awake.end(), other.changes->awake.begin(),
                    other.changes->awake.end(), are_equal);
}

const EntityState& entity_in(const Level& level, const WorldState& state, int slot) {
  if (const Changes* changes = state.changes.get()) {
    const auto found = awake_from(changes->awake, slot);
    if (found != changes->awake.end() && (*found)->slot == slot) return **found;
    const auto* link =
        changes->may_be_settled[slot % Changes::kFilterBits] ? changes->settled.get() : nullptr;
    for (; link != nullptr; link = link->next.get()) {
      if (link->entity->slot == slot) return *link->entity;
    }
  }
  static const EntityState kUnused;
  return slot < std::ssize(level.entities) ? level.entities[slot] : kUnused;
}

const EntityState& placed_in(const Level& level, const WorldState& state, int slot) {
  if (const Changes* changes = state.changes.get()) {
    const auto found = awake_from(changes->awake, slot);
    if (found != changes->awake.end() && (*found)->slot == slot) return **found;
  }
  return level.entities[slot];
}

const Registers& registers_in(const Level& level, const WorldState& state) {
  return state.changes && state.changes->registers ? *state.changes->registers : level.registers;
}

Changes& edit_changes(const Level& level, WorldState& state) {
  if (!state.changes) {
    state.changes = new Changes;
    state.changes->placings = level.placings;
  } else if (state.changes->use_count() > 1) {
    state.changes = new Changes(*state.changes);
  }
  return *state.changes;
}

EntityState& edit_entity(const Level& level, WorldState& state, int slot) {
  auto& awake = edit_changes(level, state).awake;
  auto found = awake_from(awake, slot);
  if (found == awake.end() || (*found)->slot != slot) {
    const EntityHandle woken = new SharedEntity(entity_in(level, state, slot));
    woken->slot = static_cast<Slot>(slot);
    found = awake.insert(found, woken);
  } else if ((*found)->use_count() > 1) {
    *found = new SharedEntity(static_cast<const EntityState&>(**found));
  }
  return **found;
}

std::uint64_t memory_key(const Level& level, const EntityState& entity) {
  const auto hash = [](const EntityState& state) {
    // A manager at rest starts its plan afresh.
    const bool counts = state.kind != EntityKind::manager || state.phase == Phase::away;
    const int switches = static_cast<int>(state.phase) | static_cast<int>(state.solidity) << 2 |
                         (state.listens ? 16 : 0) | (state.is_halted ? 32 : 0) | (state.has_acted ? 64 : 0) |
                         (state.speed < 0 ? 128 : 0) | (state.spin != Vec3f{} ? 256 : 0);
    const std::uint64_t names =
        scramble(static_cast<std::uint64_t>(state.target) << 32U | (state.name ^ state.message << 12)) +
        scramble(std::bit_cast<std::uint32_t>(state.health));
    return scramble(names + (static_cast<std::uint64_t>(counts ? state.count : 0) << 26U) +
                    (state.slot << 10) + switches);
  };
  if (entity.kind == EntityKind::inert && entity.slot != entity.blueprint) return 0;
  return hash(entity) ^ (level.owns(entity.slot) ? hash(level.entities[entity.slot]) : 0);
}

void settle(const Level& level, WorldState& state) {
  for (std::size_t index = 0; index < awake_in(state).size();) {
    if (const EntityState& entity = *awake_in(state)[index];
        entity.is_pending() || is_displaced(level, entity)) {
      ++index;
      continue;
    }
    Changes& changes = edit_changes(level, state);
    const int slot = changes.awake[index]->slot;
    auto bit = changes.may_be_settled[slot % Changes::kFilterBits];
    changes.settled =
        prepended(changes.awake[index],
                  bit ? without(level, changes.settled, slot, changes.settled_key) : changes.settled);
    changes.settled_key ^= memory_key(level, *changes.awake[index]);
    bit = true;
    changes.awake.erase(changes.awake.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

}  // namespace strafeopt::goldsrc
