#include "goldsrc/game/entities/loading.hpp"

#include <filesystem>
#include <utility>

#include "core/text.hpp"
#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kMostInputs = 32;

void list_inputs(const WorldFrame& frame, Blueprint& source) {
  const auto add_all = [&](auto is_input) {
    for (const EntityState& entity : frame.level.entities) {
      if (source.name != 0 && source.inputs.size() < kMostInputs && is_input(frame.get(entity.slot)))
        source.inputs.push_back(entity.slot);
    }
  };
  add_all([&](const EntityState& entity) { return entity.target == source.name; });
  add_all([&](const EntityState& entity) {
    const auto& plan = frame.keys(entity).plan;
    return std::any_of(plan.begin(), plan.end(),
                       [&](const Blueprint::Cue& cue) { return cue.name == source.name; });
  });
}

void place_at_spawn(WorldFrame& frame, Level& level, EntityState& entity) {
  Blueprint& keys = level.blueprints[entity.slot];
  if (keys.is_brush()) place(frame, entity);
  if (keys.turns) set_angles(frame, entity, entity.phase == Phase::away ? keys.top_angles : Vec3f{});
  if (keys.kind == EntityKind::item && !is_weapon(entity)) drop_pickup(frame, entity);
  // A rotating door that starts open turns only after it is placed, and then has one end.
  if (keys.kind == EntityKind::door && keys.rotates && keys.has_flag(1))
    set_angles(frame, entity, std::exchange(keys.away, keys.home));
}

void run_until_start(Level& level, const Scene& scene) {
  WorldState state{.clock = 1};
  Events unused;
  WorldFrame frame{level, scene, {&scene}, ruleset_of(level.build), state, nullptr, unused, 1};
  const bool is_cs = frame.rules.has_cs_entities;
  place_spawned(frame, level);
  wire_up(frame, level);
  drop_the_rest(frame, level.entities);
  adopt_state(level, state);
  const auto pass = [&](double dt) {
    frame.firings = 0;
    give_turns(frame, dt);
  };
  const Hosting& hosting = level.source->hosting;
  const bool is_multiplayer = is_cs && hosting.server == Server::multiplayer;
  for (int count = 0; count < (is_multiplayer ? 16 : 2); ++count) pass(is_multiplayer ? 0.8 : 0.1);
  for (int weapon = 0; is_cs && weapon < hosting.weapon_count; ++weapon)
    create(frame, EntityKind::inert, level.entities[0]);
  for (const Tool tool : hosting.tools)
    carry(frame, create(frame, EntityKind::carried, level.entities[0]), tool);
  const double start_time = level.source->start_time;
  while (state.clock < start_time - 1e-7) {
    const double dt = std::min(0.01, start_time - state.clock);
    pass(dt);
    state.clock += dt;
  }
  state.clock = start_time;
  adopt_state(level, state);
  level.start = state;
}

// What a frozen scene makes of a trigger: estimates, bounds and pictures go by this.
Trigger frozen_trigger(const WorldFrame& frame, const EntityState& entity, int& one_time_pushes) {
  const Blueprint& keys = frame.keys(entity);
  Trigger trigger{Trigger::Kind::event, body_of(frame.level, entity, nullptr),
                  bounds_of(frame.level, entity).grown({-1, -1, -1}).moved(entity.origin)};
  trigger.is_healer = entity.kind == EntityKind::hurt && keys.is_healer();
  const EntityState* target = first_named(frame, entity.target);
  if (entity.kind == EntityKind::push && !(keys.has_flag(1) && one_time_pushes == 32)) {
    trigger.kind = keys.has_flag(1) ? Trigger::Kind::push_once : Trigger::Kind::push;
    trigger.vector = r(keys.speed * keys.direction);
    if (keys.has_flag(1)) trigger.once_bit = 1U << one_time_pushes++;
  } else if (entity.kind == EntityKind::gravity || entity.kind == EntityKind::friction) {
    trigger.kind = entity.kind == EntityKind::gravity ? Trigger::Kind::gravity : Trigger::Kind::friction;
    trigger.scale = keys.amount;
  } else if (entity.kind == EntityKind::teleport && target != nullptr && !keys.has_flag(2) &&
             !is_locked(frame, entity)) {
    trigger.kind = Trigger::Kind::teleport;
    trigger.vector = target->origin;
  } else if (entity.kind == EntityKind::hurt && keys.damage > 0 && !keys.has_flag(8)) {
    trigger.kind = Trigger::Kind::hurt;
  }
  return trigger;
}

// The level's entities, in filing order.
Scene entity_scene(const Level& level, int& one_time_pushes) {
  WorldState state = level.start;
  Events unused;
  Scene scene;
  const WorldFrame frame{level, scene, {&scene}, ruleset_of(level.build), state, nullptr, unused};
  std::vector<const EntityState*> filed;
  for (const EntityState& entity : level.entities) {
    if (entity.solidity != Solidity::absent) filed.push_back(&entity);
  }
  std::sort(filed.begin(), filed.end(), [](const auto* a, const auto* b) { return a->filed < b->filed; });
  for (const EntityState* entity : filed) {
    const Blueprint& keys = level.blueprint(*entity);
    add_to_scene(scene, level, *entity, nullptr);
    if (entity->solidity == Solidity::trigger)
      scene.triggers.push_back(frozen_trigger(frame, *entity, one_time_pushes));
    if (entity->kind == EntityKind::conveyor && entity->solidity == Solidity::solid && !keys.has_flag(1))
      scene.conveyors.push_back({entity->slot, entity->speed, keys.direction});
  }
  return scene;
}

auto& entity_of(Body& solid) { return solid.entity; }
auto& entity_of(Conveyor& belt) { return belt.entity; }
auto& entity_of(auto& item) { return item.body.entity; }

// Replaces the items of the first `count` entities but the world, and keeps the shapes after them, whose
// numbers move on by `growth`.
template <class Item>
void replace_entities(std::vector<Item>& items, int count, int growth, const std::vector<Item>& fresh) {
  std::erase_if(items, [&](Item item) { return entity_of(item) > 0 && entity_of(item) < count; });
  for (Item& item : items) {
    if (entity_of(item) > 0) entity_of(item) = static_cast<std::int16_t>(entity_of(item) + growth);
  }
  const bool has_world = !items.empty() && entity_of(items[0]) == 0;
  items.insert(items.begin() + (has_world ? 1 : 0), fresh.begin(), fresh.end());
}

void load_with_player(World& world, const LevelSource& source, Build build) {
  auto early = std::make_shared<LevelSource>(source);
  WaitingPlayer waiting = std::exchange(early->waiting, std::nullopt).value_or(WaitingPlayer{});
  early->start_time = waiting.since;
  load_level(world, std::move(early), build);
  waiting.settings.build = build;
  WorldState state = world.level->start;
  Command idle;
  for (auto left = std::llround((source.start_time - waiting.since) * 1000); left > 0; left -= idle.msec) {
    idle.msec = static_cast<std::uint8_t>(std::min<long long>(left, 10));
    step(world, waiting.settings, waiting.player, state, idle);
  }
  restart_level(world, state, waiting.player, source.waiting);
}

}  // namespace

void add_box_trees(Scene& scene, Level& level) {
  for (Blueprint& keys : level.blueprints) {
    if (!keys.is_box() || keys.heads[0] >= 0) continue;
    for (const Hull hull : {Hull::point, Hull::standing, Hull::ducked})
      keys.heads[static_cast<std::size_t>(hull)] =
          add_box_tree(scene.nodes, {keys.mins, keys.maxs}, {-half_size(hull), half_size(hull)});
    const Vec3 half = half_size(Hull::ducked);
    if (keys.kind == EntityKind::cycler && level.tall_cycler_head == 0)
      level.tall_cycler_head = add_box_tree(scene.nodes, kCyclerBox, {-half, with_z(half, kTallHead)});
  }
}

void list_slots(Level& level) {
  level.usable = level.brushes = level.crates = level.liquids = level.healers = {};
  for (Slot slot = 1; slot < static_cast<Slot>(level.entities.size()); ++slot) {
    const EntityState& entity = level.entities[slot];
    if (entity.kind == EntityKind::item && entity.blueprint != slot) level.brushes.push_back(slot);
    const Blueprint& keys = level.blueprint(entity);
    if (entity.blueprint != slot || !keys.is_brush()) continue;
    level.brushes.push_back(slot);
    if (keys.is_usable) level.usable.push_back(slot);
    if (keys.kind == EntityKind::crate) level.crates.push_back(slot);
    if (is_wet(keys.skin)) level.liquids.push_back(slot);
    if (keys.is_healer() && entity.solidity == Solidity::trigger) level.healers.push_back(slot);
  }
}

void place_spawned(WorldFrame& frame, Level& level) {
  for (EntityState& entity : level.entities) place_at_spawn(frame, level, entity);
}

void wire_up(WorldFrame& frame, Level& level) {
  for (EntityState& entity : level.entities) {
    if (entity.kind == EntityKind::train && !entity.listens && !entity.is_asleep) start_train(frame, entity);
  }
  link_tracks(frame, level);
  for (Blueprint& keys : level.blueprints) {
    if (keys.kind == EntityKind::multisource && keys.inputs.empty()) list_inputs(frame, keys);
    if (keys.kind == EntityKind::wheel) list_gang(level, keys);
  }
}

void adopt_state(Level& level, WorldState& state) {
  const Registers registers = registers_in(level, state);
  std::vector<EntityState> entities;
  entities.reserve(registers.slot_count);
  for (int slot = 0; slot < registers.slot_count; ++slot) {
    entities.push_back(entity_in(level, state, slot));
    entities.back().slot = static_cast<Slot>(slot);
  }
  const int retouch = edit_changes(level, state).retouch;
  level.placings = state.changes->placings;
  level.entities = std::move(entities);
  level.registers = registers;
  state.changes.reset();
  if (retouch > 0) edit_changes(level, state).retouch = retouch;
  for (const EntityState& entity : level.entities) {
    if (entity.is_pending()) edit_entity(level, state, entity.slot);
  }
}

void install_level(World& world, const std::shared_ptr<Level>& level) {
  Scene& scene = world.scene;
  list_slots(*level);
  level->is_bystander = find_bystanders(*level);
  level->hull_extents.clear();
  for (const EntityState& entity : level->entities)
    level->hull_extents.push_back(extent_of_hulls(scene, {level->blueprint(entity).heads}));
  int one_time_pushes = 0;
  const Scene fresh = entity_scene(*level, one_time_pushes);
  // On a second load the shapes are there already.
  const int old_count = world.level ? static_cast<int>(world.level->entities.size()) : world.entity_count;
  const int growth = static_cast<int>(level->entities.size()) - old_count;
  replace_entities(scene.solids, old_count, growth, fresh.solids);
  replace_entities(scene.volumes, old_count, growth, fresh.volumes);
  replace_entities(scene.ladders, old_count, growth, fresh.ladders);
  replace_entities(scene.conveyors, old_count, growth, fresh.conveyors);
  replace_entities(scene.triggers, old_count, growth, fresh.triggers);
  scene.has_entities = !fresh.solids.empty() || !fresh.volumes.empty() || !fresh.ladders.empty();
  world.entity_count = static_cast<std::int16_t>(world.entity_count + growth);
  if (!world.level) world.one_time_pushes = one_time_pushes;
  world.level = level;
}

void load_level(World& world, std::shared_ptr<const LevelSource> source, Build build) {
  if (source->waiting && source->waiting->since < source->start_time)
    return load_with_player(world, *source, build);
  const auto level = std::make_shared<Level>(spawn_level(std::move(source), build));
  add_box_trees(world.scene, *level);
  run_until_start(*level, world.scene);
  install_level(world, level);
}

void restart_level(World& world, WorldState state, Player& player,
                   const std::optional<WaitingPlayer>& waiting) {
  const auto level = std::make_shared<Level>(*world.level);
  auto source = std::make_shared<LevelSource>(*level->source);
  source->start_time = std::round(state.clock * 1000) / 1000;
  source->waiting = waiting;
  level->source = std::move(source);
  adopt_state(*level, state);
  level->start = {state.clock, state.changes};
  const auto old_count = std::ssize(world.level->entities);
  if (player.ground >= old_count)
    player.ground = static_cast<std::int16_t>(player.ground + std::ssize(level->entities) - old_count);
  install_level(world, level);
}

void expect_rest(World& world, WorldState& state, int msec) {
  constexpr int kSettlingMs = 1000;
  WorldState later = state;
  for (int passed = 0; passed < kSettlingMs; passed += msec) pass_time(world, later, msec);
  const auto level = std::make_shared<Level>(*world.level);
  adopt_state(*level, state);
  for (const EntityHandle& settled : awake_in(later)) {
    const bool comes_to_rest = settled->kind == EntityKind::crate || settled->kind == EntityKind::track_train;
    if (!comes_to_rest || settled->is_pending()) continue;
    edit_entity(*level, state, settled->slot);
    level->entities[settled->slot] = *settled;
  }
  level->start = {state.clock, state.changes};
  install_level(world, level);
}

void pass_time(const World& first, WorldState& state, int msec) {
  const World& world = world_in(first, state);
  if (!world.level) return;
  Events unused;
  WorldFrame frame{*world.level, world.scene, {&world.scene}, ruleset_of(world.level->build),
                   state,        nullptr,     unused};
  give_turns(frame, msec * 0.001);
  state.clock += msec * 0.001;
}

World parse_moving_map(std::string_view bytes, const std::string& file, Build build, double start_time,
                       const Hosting& hosting) {
  auto source =
      std::make_shared<LevelSource>(LevelSource{.file = file, .start_time = start_time, .hosting = hosting});
  Bsp bsp = parse_bsp(bytes, file);
  source->entities = parse_entities(bsp.entities, file);
  source->models = bsp.models;
  source->name = lower_case(std::filesystem::path(file).stem().string());
  source->visibility = std::make_shared<Visibility>(std::move(bsp.visibility));
  World world = bare_world(std::move(bsp), source->entities);

  load_level(world, std::move(source), build);
  for (const Blueprint& keys : world.level->blueprints) {
    if (keys.kind == EntityKind::unmodelled) ++world.left_out[keys.classname];
  }
  return world;
}

World empty_moving_world(Build build, double start_time) {
  Level level{std::make_shared<LevelSource>(LevelSource{.start_time = start_time}), build};
  level.start.clock = start_time;
  return {.level = std::make_shared<Level>(std::move(level))};
}

}  // namespace strafeopt::goldsrc
