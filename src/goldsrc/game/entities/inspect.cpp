#include "goldsrc/game/entities/inspect.hpp"

#include <fmt/core.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "goldsrc/game/entities/changes.hpp"

namespace strafeopt::goldsrc {
namespace {

// The names that the kz server plugins for AMX Mod X know.
constexpr const char* kStartLabels[] = {"counter_start",     "clockstartbutton",     "firsttimerelay",
                                        "but_start",         "counter_start_button", "multi_start",
                                        "timer_startbutton", "start_timer_emi",      "gogogo",
                                        "hlkz_start",        "startcounter"};
constexpr const char* kStopLabels[] = {
    "counter_off", "clockstopbutton", "clockstop",         "but_stop",    "counter_stop_button",
    "multi_stop",  "stop_counter",    "m_counter_end_emi", "hlkz_finish", "stopcounter"};

std::string role_of(const Blueprint& keys) {
  switch (keys.kind) {
    case EntityKind::button:
    case EntityKind::button_target:
    case EntityKind::wheel:
      return "button";
    case EntityKind::door:
      return keys.classname == "func_water" ? "" : "door";
    case EntityKind::wheel_door:
      return "door";
    case EntityKind::plat:
    case EntityKind::track_change:
      return "lift";
    case EntityKind::train:
    case EntityKind::track_train:
      return "train";
    case EntityKind::rotor:
    case EntityKind::pendulum:
      return "rotor";
    case EntityKind::crate:
      return "crate";
    case EntityKind::charger:
      return "charger";
    case EntityKind::monster:
      return "monster";
    case EntityKind::explosion:
      return keys.has_flag(1) ? "" : "blast";
    case EntityKind::beam:
      return "beam";
    case EntityKind::script:
      return keys.target != 0 ? "sequence" : "";
    case EntityKind::breakable:
      return "breakable";
    case EntityKind::wall_toggle:
    case EntityKind::cycler:
      return "wall";
    case EntityKind::armoury:
    case EntityKind::item:
      return "pickup";
    case EntityKind::unmodelled:
      return "unmodelled";
    default:
      return keys.kind >= EntityKind::trigger_multiple && keys.kind <= EntityKind::change_level ? "trigger"
                                                                                                : "";
  }
}

std::optional<std::string> first_button_label(const Level& level, std::span<const char* const> labels) {
  for (const char* label : labels) {
    if (!entities_labelled(level, label, can_be_pressed).empty()) return label;
  }
  return std::nullopt;
}

}  // namespace

bool is_at_rest(const WorldState& state) {
  return !state.changes || (state.changes->awake.empty() && state.changes->retouch == 0);
}

bool needs_whole_scene(const Level& level, const WorldState& state, const Player& player) {
  // A jump takes along a belt's or a train's speed; and a cut in a dry place leaves out what swimmers probe.
  const EntityKind ground =
      level.owns(player.ground) ? level.entities[player.ground].kind : EntityKind::inert;
  const auto awake = awake_in(state);
  return ground == EntityKind::train || ground == EntityKind::conveyor ||
         std::any_of(awake.begin(), awake.end(), [&](const EntityHandle& entity) {
           return entity->solidity == Solidity::passable && level.blueprint(*entity).skin < kEmpty;
         });
}

std::uint64_t world_key(const Level& level, const WorldState& state) {
  if (!state.changes) return 0;
  std::uint64_t key = state.changes->settled_key;
  for (const EntityHandle& entity : awake_in(state)) {
    key = scramble(key + memory_key(level, *entity));
    const double wait =
        entity->is_pending() ? entity->due - (entity->is_pusher() ? entity->age : state.clock) : 0;
    const Vec3 pose = entity->origin + entity->angles;
    for (const double step : {pose.x / 8, pose.y / 8, pose.z / 8, wait * 20})
      key = scramble(key + (std::abs(step) < 1e9 ? std::llround(step) : 0));
  }
  for (const std::int8_t global : registers_in(level, state).globals) key = key * 3 + global;
  return key;
}

BrushPose pose_of(const Level& level, const WorldState& state, int slot) {
  const EntityState& entity = entity_in(level, state, slot);
  return {entity.slot, level.blueprints[slot].model, entity.origin, entity.angles,
          entity.solidity > Solidity::passable};
}

std::vector<BrushPose> changed_poses(const Level& level, const WorldState& state) {
  std::vector<BrushPose> poses;
  for (const EntityHandle& entity : awake_in(state)) {
    if (entity->slot < std::ssize(level.blueprints) && level.blueprints[entity->slot].model >= 0)
      poses.push_back(pose_of(level, state, entity->slot));
  }
  return poses;
}

std::string EntityInfo::title() const {
  return one_line(classname + (name.empty() ? "" : " '" + name + "'") +
                  (model.empty() ? "" : " (" + model + ")"));
}

EntityInfo describe(const Level& level, int slot) {
  const Blueprint& keys = level.blueprints[slot];
  const Vec3 origin = level.entities[slot].origin;
  // A model's bounds were grown by 1.
  const double margin = keys.model >= 0 ? 1 : 0;
  EntityInfo info{static_cast<Slot>(slot),
                  role_of(keys),
                  keys.classname,
                  level.names[keys.name],
                  keys.model >= 0 ? fmt::format("*{}", keys.model) : "",
                  Box{keys.mins, keys.maxs}.grown({-margin, -margin, -margin}).moved(origin)};
  for (const Name name : {keys.target, keys.net_name}) {
    if (name != 0) info.fires.push_back(level.names[name]);
  }
  return info;
}

std::vector<EntityInfo> list_entities(const Level& level) {
  std::vector<EntityInfo> listed;
  for (int slot = 1; slot < std::ssize(level.blueprints); ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    const bool is_scenery = level.is_bystander[slot] && keys.kind != EntityKind::unmodelled;
    if (!role_of(keys).empty() && !is_scenery) listed.push_back(describe(level, slot));
  }
  return listed;
}

bool can_be_pressed(const Blueprint& keys) {
  return keys.is_usable || (keys.kind == EntityKind::button && keys.has_flag(256));
}

bool can_be_touched(const Blueprint& keys) {
  return keys.model >= 0 && keys.kind != EntityKind::inert && keys.kind != EntityKind::trigger_counter;
}

std::vector<std::string> labels_of(const Level& level, int slot) {
  const Blueprint& keys = level.blueprints[slot];
  std::vector labels{level.names[keys.name], level.names[keys.target], fmt::format("*{}", keys.model)};
  std::erase(labels, "");
  return labels;
}

std::vector<Slot> entities_labelled(const Level& level, std::string_view label,
                                    bool (*is_eligible)(const Blueprint&)) {
  std::vector<Slot> slots;
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    if (!is_eligible(level.blueprints[slot])) continue;
    const auto labels = labels_of(level, slot);
    if (std::find(labels.begin(), labels.end(), label) != labels.end()) slots.push_back(slot);
  }
  return slots;
}

std::optional<TimerLabels> find_timer(const Level& level) {
  const auto start = first_button_label(level, kStartLabels);
  const auto stop = first_button_label(level, kStopLabels);
  if (!start || !stop) return std::nullopt;
  return TimerLabels{*start, *stop};
}

}  // namespace strafeopt::goldsrc
