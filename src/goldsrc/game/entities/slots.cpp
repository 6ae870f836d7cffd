#include <fmt/core.h>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

// The game itself stops at 900 entities, unless it is started with room for more.
constexpr int kMostCreated = 2048;

// An entity with a global name that comes to an end does so in every map.
void end_globally(WorldFrame& frame, const EntityState& entity) {
  const Name name = frame.keys(entity).global_name;
  if (name != 0 && entity.slot == entity.blueprint) set_global(frame, name, 2);
}

void give_turn(WorldFrame& frame, const EntityState& seen, double dt) {
  const bool is_due = seen.is_pusher() || seen.due <= frame.state.clock + dt;
  if (!seen.is_doomed && !(seen.is_pending() && is_due)) return;
  EntityState& entity = frame.edit(seen.slot);
  if (entity.is_pusher()) {
    give_pusher_turn(frame, entity, dt);
  } else if (entity.kind == EntityKind::crate) {
    if (!entity.is_doomed) give_crate_turn(frame, entity, dt);
  } else if (!entity.is_doomed) {
    frame.now = std::max<double>(entity.due, r(frame.state.clock));
    entity.due = 0;
    think(frame, entity);
  }
  if (entity.is_doomed) vanish(frame, entity);
}

// Turns may wake other entities, so the next is looked up afresh.
const EntityState* next_awake(const WorldFrame& frame, int after) {
  const auto awake = awake_in(frame.state);
  const auto next = std::partition_point(awake.begin(), awake.end(),
                                         [&](const EntityHandle& entity) { return entity->slot <= after; });
  return next == awake.end() ? nullptr : next->get();
}

}  // namespace

Registers& edit_registers(WorldFrame& frame) {
  const auto own = std::make_shared<Registers>(registers_in(frame.level, frame.state));
  edit_changes(frame.level, frame.state).registers = own;
  return *own;
}

const EntityState* first_named(const WorldFrame& frame, Name name) {
  for (const Slot slot : frame.level.named[name]) {
    if (const EntityState& entity = frame.get(slot); entity.name == name) return &entity;
  }
  return nullptr;
}

void set_global(WorldFrame& frame, Name name, int value) {
  auto& globals = edit_registers(frame).globals;
  globals.resize(std::max<std::size_t>(globals.size(), name + 1));
  globals[name] = static_cast<std::int8_t>(value);
}

EntityState& create(WorldFrame& frame, EntityKind kind, const EntityState& maker) {
  Registers& registers = edit_registers(frame);
  auto& free = registers.free_slots;
  const auto reusable = std::find_if(free.begin(), free.end(), [&](const Registers::FreeSlot& slot) {
    return slot.since <= 2 || frame.state.clock - slot.since >= 0.5;
  });
  const int slot = reusable != free.end() ? reusable->slot : registers.slot_count++;
  if (reusable != free.end()) free.erase(reusable);
  if (slot >= std::ssize(frame.level.blueprints) + kMostCreated) {
    throw InputError(
        {frame.level.source->file},
        fmt::format("the map's entities create over {} more, which would crash the game", kMostCreated),
        "mend the map, or set world.moving = false");
  }
  const Slot blueprint = maker.blueprint;
  return frame.edit(slot) = {.slot = static_cast<Slot>(slot), .blueprint = blueprint, .kind = kind};
}

void doom(WorldFrame& frame, EntityState& entity) {
  end_globally(frame, entity);
  entity.is_doomed = true;
  entity.name = 0;
  if (frame.rules.has_cs_entities && entity.solidity != Solidity::absent)
    entity.solidity = Solidity::passable;
}

void vanish(WorldFrame& frame, EntityState& entity) {
  end_globally(frame, entity);
  entity = {
      .slot = entity.slot, .blueprint = entity.blueprint, .origin = entity.origin, .angles = entity.angles};
  auto& free = edit_registers(frame).free_slots;
  const auto later = std::find_if(free.begin(), free.end(),
                                  [&](const Registers::FreeSlot& other) { return other.slot > entity.slot; });
  free.insert(later, {entity.slot, static_cast<float>(frame.state.clock)});
}

void give_turns(WorldFrame& frame, double dt) {
  if (!frame.state.changes) return;
  frame.now = r(frame.state.clock);
  const auto retouches = [&] { return frame.state.changes->retouch > 0; };
  if (retouches() && frame.player != nullptr) {
    // A tall player may touch what the last command did not.
    frame.has_seen_player = frame.has_seen_player || frame.rules.has_cs_entities;
    touch_triggers(frame);
  }
  for (int slot = 0;;) {
    const EntityState* entity = next_awake(frame, slot);
    if (retouches() && frame.level.owns(slot + 1)) {
      entity = &frame.get(slot + 1);
      if (entity->solidity != Solidity::absent) {
        place(frame, frame.edit(slot + 1));
        if (frame.get(slot + 1).kind == EntityKind::crate) touch_triggers_with(frame, frame.edit(slot + 1));
        entity = &frame.get(slot + 1);
      }
    }
    if (entity == nullptr) break;
    slot = entity->slot;
    give_turn(frame, *entity, dt);
  }
  if (retouches()) --edit_changes(frame.level, frame.state).retouch;
  settle(frame.level, frame.state);
}

}  // namespace strafeopt::goldsrc
