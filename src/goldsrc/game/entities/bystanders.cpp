#include "goldsrc/game/entities/bystanders.hpp"

#include <map>

#include "goldsrc/game/entities/changes.hpp"

namespace strafeopt::goldsrc {
namespace {

// Who can affect whom. The nodes are the slots, then the names, then the global states; an edge leads from an
// effect back to a possible cause.
class CauseGraph {
 public:
  explicit CauseGraph(const Level& level)
      : level_(level), slots_(level.blueprints.size()), causes_(slots_ + 2 * level.names.size()) {
    for (std::size_t slot = 0; slot < slots_; ++slot) add_entity(slot, level.blueprints[slot]);
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      if (level.blueprints[slot].kind == EntityKind::train) add_path(slot);
    }
    for (const Level::Cue& cue : level.cues) {
      if (cue.fire != 0) causes_[slots_ + cue.fire].push_back(slots_ + cue.name);
    }
  }

  std::vector<bool> causes_of(std::span<const Slot> effects) const {
    std::vector<bool> found(causes_.size());
    std::vector<std::size_t> open(effects.begin(), effects.end());
    while (!open.empty()) {
      const std::size_t node = open.back();
      open.pop_back();
      if (found[node]) continue;
      found[node] = true;
      open.insert(open.end(), causes_[node].begin(), causes_[node].end());
    }
    found.resize(slots_);
    return found;
  }

 private:
  void fires(std::size_t slot, Name name) {
    if (name != 0) causes_[slots_ + name].push_back(slot);
  }
  void reads(std::size_t slot, Name name) {
    causes_[slot].insert(causes_[slot].end(), level_.named[name].begin(), level_.named[name].end());
  }

  void add_entity(std::size_t slot, const Blueprint& keys) {
    causes_[slot].push_back(slots_ + keys.name);
    reads(slot, keys.master);
    const std::size_t global = slots_ + level_.names.size() + keys.global;
    if (keys.global != 0)
      keys.kind == EntityKind::global ? causes_[global].push_back(slot) : causes_[slot].push_back(global);
    if (keys.owner != kNobody) causes_[keys.owner].push_back(slot);
    if (keys.kind == EntityKind::teleport) return reads(slot, keys.target);
    if (keys.kind == EntityKind::track) return add_node(slot, keys);
    if (keys.kind == EntityKind::track_train) return reads(slot, keys.target);
    for (const Name end : keys.ends) reads(slot, end);
    if (keys.kind == EntityKind::inert || keys.kind == EntityKind::unmodelled ||
        keys.kind == EntityKind::train)
      return;
    for (const Name name : {keys.target, keys.kill_target, keys.net_name}) fires(slot, name);
    for (const Blueprint::Cue& cue : keys.plan) fires(slot, cue.name);
    if (keys.kind != EntityKind::change_target) return;
    for (const Slot changed : level_.named[keys.target]) {
      const EntityKind kind = level_.blueprints[changed].kind;
      new_targets_.emplace(changed, keys.other_name);
      if (kind == EntityKind::teleport) reads(changed, keys.other_name);
      if (kind != EntityKind::inert && kind != EntityKind::train) fires(changed, keys.other_name);
    }
  }

  // A node stands for whatever train comes to it, so it depends on its neighbours and on the trains that
  // start there.
  void add_node(std::size_t slot, const Blueprint& keys) {
    for (const Name name : {keys.message, keys.net_name}) fires(slot, name);
    for (const Slot other : {keys.next, keys.previous, keys.alt}) {
      if (other != kNobody) causes_[slot].push_back(other);
    }
    for (const Slot train : level_.brushes) {
      const Blueprint& its = level_.blueprint(level_.entities[train]);
      if (its.kind == EntityKind::track_train && its.target == keys.name) causes_[slot].push_back(train);
    }
  }

  // A train depends on every corner that it may come to, and fires their messages.
  void add_path(std::size_t train) {
    std::vector<bool> seen(slots_);
    for (std::vector open{static_cast<Slot>(train)}; !open.empty();) {
      const Slot from = open.back();
      open.pop_back();
      std::vector next{level_.blueprints[from].target};
      for (auto [entry, end] = new_targets_.equal_range(from); entry != end; ++entry)
        next.push_back(entry->second);
      for (const Name name : next) {
        for (const Slot corner : level_.named[name]) {
          if (seen[corner]) continue;
          seen[corner] = true;
          open.push_back(corner);
          causes_[train].push_back(corner);
          fires(train, level_.blueprints[corner].message);
        }
      }
    }
  }

  const Level& level_;
  std::size_t slots_;
  std::vector<std::vector<std::size_t>> causes_;
  std::multimap<Slot, Name> new_targets_;
};

bool meets_the_player(const Blueprint& keys, const EntityState& entity) {
  if (keys.kind == EntityKind::change_level || keys.kind == EntityKind::equip ||
      keys.kind == EntityKind::strip || keys.kind == EntityKind::beam || keys.kind == EntityKind::reload ||
      keys.kind == EntityKind::track || (keys.kind == EntityKind::explosion && !keys.has_flag(1)))
    return true;
  const bool switches =
      keys.kind == EntityKind::wall_toggle || keys.kind == EntityKind::push || keys.kind == EntityKind::hurt;
  return keys.is_brush() &&
         (entity.solidity > Solidity::passable || switches || keys.skin < kEmpty || keys.is_usable);
}

bool creates_entities(const Blueprint& keys) {
  if (keys.kind == EntityKind::manager) return keys.has_flag(1);
  if (keys.spawn_object != 0 || keys.blast > 0) return true;
  const bool may_delay = keys.delay != 0 || (keys.kind == EntityKind::breakable && keys.has_flag(4));
  return may_delay && (keys.target != 0 || keys.kill_target != 0);
}

bool may_free_a_slot(const Blueprint& keys) {
  const bool fires_once =
      keys.kind >= EntityKind::relay && keys.kind <= EntityKind::counter_set && keys.has_flag(1);
  return fires_once || keys.kill_target != 0 || keys.kind == EntityKind::trigger_counter ||
         keys.kind == EntityKind::explosion || keys.kind == EntityKind::script;
}

std::vector<Slot> met_by_the_player(const Level& level) {
  std::vector<Slot> met{0};
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    if (meets_the_player(level.blueprints[slot], level.entities[slot])) met.push_back(slot);
  }
  return met;
}

}  // namespace

std::vector<bool> causes_of(const Level& level, std::span<const Slot> effects) {
  return CauseGraph(level).causes_of(effects);
}

std::vector<bool> find_bystanders(const Level& level) {
  const CauseGraph graph(level);
  const auto count = static_cast<Slot>(level.blueprints.size());
  std::vector<Slot> effects = met_by_the_player(level);
  std::vector<bool> matters = graph.causes_of(effects);
  // The slot that a delay takes decides on which frame it acts, and depends on all that takes or frees one.
  bool slots_matter = false;
  for (Slot slot = 1; slot < count; ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    slots_matter = slots_matter || (matters[slot] && creates_entities(keys));
    if (creates_entities(keys) || may_free_a_slot(keys)) effects.push_back(slot);
  }
  if (slots_matter) matters = graph.causes_of(effects);
  matters.flip();
  return matters;
}

std::shared_ptr<const World> with_more_bystanders(const World& world, std::span<const Slot> start_buttons,
                                                  std::span<const Slot> finish_buttons) {
  if (!world.level) return nullptr;
  auto level = std::make_shared<Level>(*world.level);
  std::vector<Slot> met = met_by_the_player(*level);
  for (const Slot part : stopwatch_of(*level, start_buttons)) std::erase(met, part);
  met.insert(met.end(), finish_buttons.begin(), finish_buttons.end());
  level->is_bystander = causes_of(*level, met);
  level->is_bystander.flip();
  if (level->is_bystander == world.level->is_bystander) return nullptr;
  auto quieter = std::make_shared<World>(world);
  quieter->level = std::move(level);
  return quieter;
}

WorldState without_bystanders(const World& world, WorldState state) {
  if (!world.level) return state;
  const Level& level = *world.level;
  state.skips_bystanders = true;
  state.tour.reset();
  std::vector<Slot> stopped;
  for (const EntityHandle& entity : awake_in(state)) {
    if (level.is_bystander[entity->blueprint] && !entity->is_doomed) stopped.push_back(entity->slot);
  }
  for (const Slot slot : stopped) edit_entity(level, state, slot).due = 0;
  settle(level, state);
  return state;
}

}  // namespace strafeopt::goldsrc
