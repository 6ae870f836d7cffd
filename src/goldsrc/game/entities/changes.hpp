#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include "goldsrc/game/entities/level.hpp"

namespace strafeopt::goldsrc {

struct SharedEntity : EntityState, boost::intrusive_ref_counter<SharedEntity> {
  explicit SharedEntity(const EntityState& state) : EntityState(state) {}
};
using EntityHandle = boost::intrusive_ptr<SharedEntity>;

// Of a hundred bhop blocks, two or three move at once. Those are awake. One that has come home differs from
// its first state only in what no trace sees, such as its age, and goes on a list whose tail is shared with
// every earlier state of the run.
struct Changes : boost::intrusive_ref_counter<Changes> {
  struct Settled : boost::intrusive_ref_counter<Settled> {
    Settled(EntityHandle first, boost::intrusive_ptr<const Settled> rest)
        : entity(std::move(first)), next(std::move(rest)) {}

    EntityHandle entity;
    boost::intrusive_ptr<const Settled> next;
  };
  static constexpr std::size_t kFilterBits = 512;

  // In order of slot: the entities that are pending, or are not where the level's scene has them.
  boost::container::small_vector<EntityHandle, 6> awake;
  boost::intrusive_ptr<const Settled> settled;
  // Clear for the slots that are surely not on that list.
  std::bitset<kFilterBits> may_be_settled;
  // Null while they are the level's.
  std::shared_ptr<const Registers> registers;
  std::uint64_t placings = 0;
  // The `memory_key`s of the settled entities, combined.
  std::uint64_t settled_key = 0;
  int retouch = 0;
};

inline std::span<const EntityHandle> awake_in(const WorldState& state) {
  if (!state.changes) return {};
  return {state.changes->awake.data(), state.changes->awake.size()};
}

inline bool is_awake(const WorldState& state, int slot) {
  const auto awake = awake_in(state);
  return std::any_of(awake.begin(), awake.end(),
                     [&](const EntityHandle& entity) { return entity->slot == slot; });
}

// Whether they agree in all but the awake entities and the count of placings.
bool are_equal_at_rest(const Changes& a, const Changes& b);

// The reference lasts until the entity is next edited.
const EntityState& entity_in(const Level& level, const WorldState& state, int slot);
// The same for a brush's place and solidity alone, which spares the walk along the settled list.
const EntityState& placed_in(const Level& level, const WorldState& state, int slot);
const Registers& registers_in(const Level& level, const WorldState& state);

// The state's own copy of its changes, or of one entity. Either lasts until the state is settled or copied.
Changes& edit_changes(const Level& level, WorldState& state);
EntityState& edit_entity(const Level& level, WorldState& state, int slot);

// A hash of what the entity remembers, times and positions aside; 0 if that is what it began with.
std::uint64_t memory_key(const Level& level, const EntityState& entity);

// Puts to rest the entities that need not be awake.
void settle(const Level& level, WorldState& state);

}  // namespace strafeopt::goldsrc
