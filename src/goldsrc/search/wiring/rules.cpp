#include "goldsrc/search/wiring/rules.hpp"

#include "goldsrc/game/campaign/spawn.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/game/entities/pickups.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kUnderWay = -1;

bool fires_by_plan(const Blueprint& keys, Name name) {
  return std::any_of(keys.plan.begin(), keys.plan.end(),
                     [&](const Blueprint::Cue& cue) { return cue.name == name; });
}

}  // namespace

bool is_source(const Level& level, const EntityState& entity) {
  const Blueprint& keys = level.blueprint(entity);
  if (!keys.is_brush() || entity.slot != entity.blueprint) return false;
  const bool has_output = entity.target != 0 || keys.kill_target != 0;
  switch (entity.kind) {
    case EntityKind::button:
      return entity.phase == Phase::home || keys.wait != -1;
    case EntityKind::button_target:
    case EntityKind::wheel:
      return keys.is_usable;
    case EntityKind::door:
      return (keys.name == 0 || keys.is_usable) &&
             (has_output || keys.master != 0 || keys.net_name != 0 || keys.is_usable);
    case EntityKind::trigger_multiple:
      return entity.listens && !keys.has_flag(2);
    case EntityKind::change_level:
      return !keys.has_flag(2);
    case EntityKind::track_train:
      return !entity.is_halted && !entity.is_asleep;
    case EntityKind::item:
      return has_output || item_in(entity) == Item::suit || item_in(entity) == Item::long_jump ||
             item_in(entity) == item_of(Tool::crowbar);
    case EntityKind::hurt:
    case EntityKind::breakable:
    case EntityKind::crate:
      return has_output;
    default:
      return false;
  }
}

WiringRules::WiringRules(const Scenario& scenario, const SimState& state)
    : level_(*scenario.world->level), state_(state) {
  if (state.player.gear.carries(Tool::crowbar)) add(kHasCrowbar, 0, {});
  if (scenario.settings.long_jump || state.player.gear.has_long_jump) add(kHasLongJump, 0, {});
  for (const Slot exit : scenario.goal.entity->finish.slots) add_exit(exit, scenario);
  for (Slot slot = 1; slot < static_cast<Slot>(level_.blueprints.size()); ++slot) {
    const EntityState& entity = get(slot);
    if (entity.blueprint == slot && entity.kind != EntityKind::inert && !entity.is_asleep &&
        !level_.is_bystander[slot])
      add_entity(entity);
    const Blueprint& keys = level_.blueprints[slot];
    const bool is_foe = keys.classname.starts_with("monster_") || keys.classname == "func_guntarget" ||
                        keys.classname == "info_bigmomma";
    if (!is_foe || keys.message == 0) continue;
    add_barrier(fact(slot, kActs), Barrier::Kind::fight, slot);
    fires(fact(slot, kActs), keys.message, 0);
  }
  for (const EntityHandle& entity : awake_in(state.world)) {
    if (entity->is_pending() && !entity->is_doomed) add_under_way(*entity);
  }
}

void WiringRules::add(int effect, float cost, std::initializer_list<int> causes, Barrier barrier) {
  Rule rule{effect, cost, {}, 0, barrier};
  for (const int cause : causes) {
    if (cause != kUnderWay) rule.causes.push_back(cause);
    rule.is_under_way = rule.is_under_way || cause == kUnderWay;
  }
  rule.wanted = static_cast<int>(rule.causes.size());
  rules_.push_back(std::move(rule));
}

void WiringRules::add_barrier(int effect, Barrier::Kind kind, Slot slot, std::initializer_list<int> causes) {
  // Of two ways that are both barred, the one that a cue would open says more.
  const float factor = kind == Barrier::Kind::sequence ? 1 : 1.25F;
  add(effect, factor * kBarrierCost, causes, {kind, slot});
  rules_.back().causes.push_back(kAnythingGoes);
  ++rules_.back().wanted;
}

// With maps still to come, the suit, the crowbar and the long jump module are worth a detour.
void WiringRules::add_exit(Slot exit, const Scenario& scenario) {
  constexpr float kGearWorth = 150;
  const Gear& gear = state_.player.gear;
  std::vector<Item> lacking;
  if (!gear.has_suit) lacking.push_back(Item::suit);
  if (!gear.carries(Tool::crowbar)) lacking.push_back(item_of(Tool::crowbar));
  if (!gear.has_long_jump && !scenario.settings.long_jump) lacking.push_back(Item::long_jump);
  Rule bare{kLeaves, kGearWorth, {fact(exit, kActs)}};
  for (const Slot gate : scenario.goal.gates) {
    const Blueprint& keys = level_.blueprints[gate];
    if (keys.kind == EntityKind::global && registers_in(level_, state_.world).global(keys.global) != 1)
      bare.causes.push_back(fact(gate, kActs));
  }
  bare.wanted = static_cast<int>(bare.causes.size());
  Rule equipped{kLeaves, 0, bare.causes};
  for (const Slot slot : level_.brushes) {
    const EntityState& entity = get(slot);
    const bool is_gear =
        scenario.goal.itinerary.size() > 1 && entity.kind == EntityKind::item && is_source(level_, entity);
    if (is_gear && std::erase(lacking, item_in(entity)) > 0) equipped.causes.push_back(fact(slot, kActs));
  }
  equipped.wanted = static_cast<int>(equipped.causes.size());
  if (equipped.wanted > bare.wanted) rules_.push_back(bare);
  rules_.push_back(equipped);
}

void WiringRules::fires(int cause, Name name, float cost) {
  for (const Slot slot : level_.named[name]) {
    if (get(slot).name == name) add(fact(slot, kFired), cost, {cause});
  }
  for (const Level::Cue& cue : level_.cues) {
    if (cue.name != name || name == 0) continue;
    for (const Slot slot : level_.named[cue.fire])
      add(fact(slot, kFired), cost + static_cast<float>(cue.after), {cause});
  }
}

bool WiringRules::is_satisfied(const EntityState& source) const {
  const Blueprint& keys = level_.blueprint(source);
  return source.count == (std::int64_t{1} << keys.inputs.size()) - 1 &&
         (keys.global == 0 || registers_in(level_, state_.world).global(keys.global) == 1);
}

void WiringRules::acts_on(int cause, const EntityState& entity, float cost) {
  const auto& masters = level_.named[level_.blueprint(entity).master];
  const bool is_locked =
      !masters.empty() && get(masters[0]).kind == EntityKind::multisource && !is_satisfied(get(masters[0]));
  is_locked ? add(fact(entity.slot, kActs), cost, {cause, fact(masters[0], kActs)})
            : add(fact(entity.slot, kActs), cost, {cause});
}

void WiringRules::add_entity(const EntityState& entity) {
  const Blueprint& keys = level_.blueprint(entity);
  const int fired = fact(entity.slot, kFired);
  const int acts = fact(entity.slot, kActs);
  // To fire a hazard that is off would switch it on, and a plain wall only changes its looks.
  if (entity.kind == EntityKind::hurt ? entity.solidity == Solidity::trigger
                                      : entity.kind != EntityKind::wall)
    add(fact(entity.slot, kYields), 0, {acts});
  if (is_source(level_, entity)) add_source(entity);
  switch (entity.kind) {
    case EntityKind::multisource:
      add_lock(entity);
      break;
    case EntityKind::trigger_counter:
    case EntityKind::game_counter:
      add_counter(entity);
      break;
    case EntityKind::script:
      if (const auto after = cue_of(level_, keys.name)) {
        add(acts, static_cast<float>(*after), {fired});
      } else {
        keys.name == 0 ? add_barrier(acts, Barrier::Kind::sequence, entity.slot)
                       : add_barrier(acts, Barrier::Kind::sequence, entity.slot, {fired});
      }
      break;
    case EntityKind::teleport:
      return keys.master == 0 ? add(acts, 0, {}) : acts_on(kUnderWay, entity, 0);
    case EntityKind::trigger_multiple:
      if (entity.listens && keys.has_flag(2) && !(keys.has_flag(4) && add_hauls(entity)))
        add_barrier(acts, Barrier::Kind::crate, entity.slot);
      break;
    case EntityKind::door:
      if (entity.phase != Phase::away || keys.has_flag(32) || keys.wait > 0) acts_on(fired, entity, 1);
      break;
    case EntityKind::automatic:
      // It acts as the map is entered, so a state that this map sets comes too late.
      if (keys.global != 0 && registers_in(level_, state_.world).global(keys.global) != 1)
        add_barrier(acts, Barrier::Kind::global, entity.slot);
      break;
    case EntityKind::track:
      fires(acts, entity.message, 0);
      return add_track(acts, entity.slot);
    case EntityKind::item:
    case EntityKind::monster:
    case EntityKind::unmodelled:
      break;
    default:
      acts_on(fired, entity, 0.1F);
  }
  add_outputs(entity);
}

void WiringRules::add_outputs(const EntityState& entity) {
  const Blueprint& keys = level_.blueprint(entity);
  const int acts = fact(entity.slot, kActs);
  if (entity.kind == EntityKind::train) return add_path(entity);
  if (entity.kind == EntityKind::track_train) {
    // It finds its first node a moment after the map has begun.
    const bool is_new = entity.corner == kNobody && !level_.named[entity.target].empty();
    return add_track(acts, is_new ? level_.named[entity.target][0] : entity.corner);
  }
  if (entity.kind == EntityKind::explosion && !keys.has_flag(1)) {
    for (const Slot slot : level_.brushes) {
      const SolidExtent& box = get(slot).box;
      const auto health = health_left(level_, state_.world, slot);
      if (health && keys.health - 0.4 * Box{box.min, box.max}.distance(entity.origin) >= *health)
        add(fact(slot, kActs), 0, {acts});
    }
  }
  if (entity.kind >= EntityKind::track && entity.kind != EntityKind::script) return;
  fires(acts, entity.target, entity.delay);
  if (entity.kind == EntityKind::door) fires(acts, keys.net_name, 0);
  for (const Blueprint::Cue& cue : keys.plan) fires(acts, cue.name, cue.offset);
  for (const Slot slot : level_.named[keys.kill_target]) add(fact(slot, kYields), entity.delay, {acts});
}

void WiringRules::add_path(const EntityState& train) {
  Name next = train.is_pending() && train.corner != kNobody ? get(train.corner).name : train.target;
  for (int count = 0; count < 64 && !level_.named[next].empty(); ++count) {
    const EntityState& corner = get(level_.named[next][0]);
    fires(fact(train.slot, kActs), corner.message, 2);
    next = corner.target;
  }
}

// A node acts when a train comes to it, and is fired to throw its points. Whether it is enabled is left out,
// since track changes see to that.
void WiringRules::add_track(int cause, Slot node) {
  constexpr int kBackwardsFlag = 4;
  if (node == kNobody) return;
  const Blueprint& keys = level_.blueprints[node];
  fires(cause, keys.net_name, 0);
  for (const bool is_branch : {false, true}) {
    const Slot next = is_branch ? keys.alt : keys.next;
    if (next == kNobody) continue;
    const bool is_set =
        keys.alt == kNobody || keys.has_flag(kBackwardsFlag) || get(node).has_acted == is_branch;
    is_set ? add(fact(next, kActs), 1, {cause}) : add(fact(next, kActs), 1, {cause, fact(node, kFired)});
  }
}

// False if no crate is near enough.
bool WiringRules::add_hauls(const EntityState& trigger) {
  const std::size_t count = rules_.size();
  const Vec3 centre = Box{trigger.box.min, trigger.box.max}.centre();
  for (const Slot crate : level_.crates) {
    const Haul haul{crate, {centre, centre}};
    if (get(crate).kind != EntityKind::crate || length(haul.way_left(level_, state_.world)) > kLongestHaul)
      continue;
    acts_on(fact(crate, kReached), trigger, 5 + haul.seconds_left(level_, state_.world));
    rules_.back().haul = haul;
  }
  return rules_.size() > count;
}

// A use by what is not listed flips the last input.
void WiringRules::add_lock(const EntityState& source) {
  const Blueprint& keys = level_.blueprint(source);
  const int acts = fact(source.slot, kActs);
  Rule all{acts, 0.1F};
  for (std::size_t index = 0; index < keys.inputs.size(); ++index) {
    if ((source.count >> index & 1) == 0) all.causes.push_back(fact(keys.inputs[index], kActs));
  }
  if (all.causes.size() <= 1) all.causes = {fact(source.slot, kFired)};
  if (keys.global != 0 && registers_in(level_, state_.world).global(keys.global) != 1) {
    if (keys.inputs.empty()) all.causes.clear();
    const int holds = fact(source.slot, kReached);
    all.causes.push_back(holds);
    add_barrier(holds, Barrier::Kind::global, source.slot);
    for (const EntityState& other : level_.entities) {
      if (other.kind == EntityKind::global && level_.blueprint(other).global == keys.global)
        add(holds, 0, {fact(other.slot, kActs)});
    }
  }
  all.wanted = static_cast<int>(all.causes.size());
  rules_.push_back(all);
}

void WiringRules::add_counter(const EntityState& counter) {
  const Blueprint& keys = level_.blueprint(counter);
  Rule enough{fact(counter.slot, kActs), 0.1F};
  for (const EntityState& other : level_.entities) {
    if (keys.name != 0 && get(other.slot).kind != EntityKind::inert &&
        (other.target == keys.name || fires_by_plan(level_.blueprint(other), keys.name)))
      enough.causes.push_back(fact(other.slot, kActs));
  }
  const auto left = counter.kind == EntityKind::game_counter
                        ? static_cast<std::int64_t>(keys.health) - counter.count
                        : counter.count;
  if (left <= 1 || enough.causes.size() <= 1) enough.causes = {fact(counter.slot, kFired)};
  enough.wanted = static_cast<int>(std::clamp<std::int64_t>(left, 1, std::ssize(enough.causes)));
  rules_.push_back(enough);
}

void WiringRules::add_source(const EntityState& entity) {
  const Blueprint& keys = level_.blueprint(entity);
  const int reached = fact(entity.slot, kReached);
  const int acts = fact(entity.slot, kActs);
  if (entity.kind == EntityKind::item && item_in(entity) == Item::long_jump) add(kHasLongJump, 0, {acts});
  if (entity.kind == EntityKind::item && item_in(entity) == item_of(Tool::crowbar))
    add(kHasCrowbar, 0, {acts});
  const bool breaks = entity.kind == EntityKind::breakable || entity.kind == EntityKind::crate;
  if (!breaks) return acts_on(reached, entity, entity.kind == EntityKind::track_train ? 5 : 0.5F);
  const auto health = health_left(level_, state_.world, entity.slot);
  if (health) add(acts, static_cast<float>(*health / 40 + (keys.blast > 0 ? 30 : 0)), {reached, kHasCrowbar});
  if (health && keys.has_flag(2 | 4)) add(acts, 1, {reached});
}

void WiringRules::add_under_way(const EntityState& entity) {
  const Blueprint& keys = level_.blueprint(entity);
  if (entity.kind == EntityKind::delay) {
    for (const Slot slot : level_.named[keys.kill_target]) add(fact(slot, kYields), 0, {kUnderWay});
    return fires(kUnderWay, entity.target, 0);
  }
  if (entity.kind == EntityKind::manager) {
    for (auto cue = keys.plan.begin() + entity.count; cue < keys.plan.end(); ++cue)
      fires(kUnderWay, cue->name, 0);
    return;
  }
  const bool has_acted =
      entity.kind == EntityKind::trigger_multiple || entity.kind == EntityKind::multisource ||
      entity.think == Think::vanish || entity.kind == EntityKind::rotor || entity.kind == EntityKind::crate ||
      (entity.kind == EntityKind::button && entity.phase != Phase::leaving) ||
      (entity.kind == EntityKind::track_train && entity.speed == 0 && keys.start_speed == 0) ||
      (entity.kind == EntityKind::track_change && entity.think == Think::find_track) ||
      (entity.kind == EntityKind::automatic && keys.global != 0 &&
       registers_in(level_, state_.world).global(keys.global) != 1);
  if (!has_acted && entity.slot == entity.blueprint) add(fact(entity.slot, kActs), 0, {kUnderWay});
}

}  // namespace strafeopt::goldsrc
