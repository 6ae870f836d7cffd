#include "goldsrc/game/campaign/tour.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/campaign/spawn.hpp"
#include "goldsrc/game/campaign/travellers.hpp"
#include "goldsrc/game/entities/loading.hpp"

namespace strafeopt::goldsrc {
namespace {

// One level change in progress.
class Transit {
 public:
  Transit(const World& world, WorldFrame& old)
      : old_(old),
        old_name_(world.level->source->name),
        name_(*old.events.next_map),
        landmark_(old.level.names[old.level.blueprints[old.events.exit].other_name]),
        tour_(new Tour(*old.state.tour)),
        old_clock_(r(old.state.clock)) {
    tour_->left = world.level;
    store(tour_->here ? tour_->here : std::make_shared<World>(world));
  }

  void run() {
    const bool is_return = tour_->stored.contains(name_);
    open();
    WorldFrame frame{*level_, world_->scene, {&world_->scene}, old_.rules,
                     state_,  nullptr,       old_.events,      state_.clock};
    frame.settings = old_.settings;
    is_return ? restore(frame) : spawn(frame);
    obey_globals(frame);
    adopt_state(*level_, state_);
    state_.changes.reset();
    bring_all(frame);
    if (!is_return) fit_controls(*level_);
    if (!is_return && level_->source->entities[0].number("newunit") == 1) tour_->stored.clear();
    add_box_trees(world_->scene, *level_);
    wire_up(frame, *level_);
    adopt_state(*level_, state_);
    level_->start = state_;
    level_->was_entered = true;
    install_level(*world_, level_);

    frame.player = old_.player;
    frame.view = old_.view;
    frame.body_angles = old_.body_angles;
    give_turns(frame, 0.001);
    Events& events = old_.events;
    events.flags |= kArrived;
    events.pressed = events.broken = kNoEntity;
    events.touch_count = 0;
    tour_->here = world_;
    state_.tour = tour_;
    old_.state = state_;
  }

 private:
  // Each pusher keeps its time to run.
  void store(std::shared_ptr<const World> world) {
    auto stored = std::make_shared<StoredMap>(StoredMap{std::move(world), old_.level, old_clock_});
    Level& level = stored->level;
    WorldState state = old_.state;
    adopt_state(level, state);
    for (EntityState& entity : level.entities) {
      if (!entity.is_pusher()) continue;
      const double left = double{entity.due} - entity.age;
      entity.age = r(old_.now);
      entity.due = r(entity.age + left);
    }
    for (std::size_t slot = 0; slot < level.blueprints.size(); ++slot) {
      const Blueprint& keys = level.blueprints[slot];
      const auto note = [&](Name name) -> Tour::Global& {
        Tour::Global& global = tour_->globals[level.names[name]];
        global.state = static_cast<std::int8_t>(level.registers.global(name));
        return global;
      };
      if (keys.kind == EntityKind::global && (keys.has_flag(1) || level.entities[slot].has_acted))
        note(keys.global);
      if (keys.global_name != 0 && note(keys.global_name).owner.empty())
        note(keys.global_name).owner = old_name_;
    }
    tour_->stored[old_name_] = std::move(stored);
  }

  void open() {
    if (const auto stored = tour_->stored.extract(name_)) {
      world_ = std::make_shared<World>(*stored.mapped()->world);
      level_ = std::make_shared<Level>(stored.mapped()->level);
      state_.clock = stored.mapped()->clock;
      return;
    }
    world_ = std::make_shared<World>(tour_->folder->map(name_));
    level_ = std::make_shared<Level>(spawn_level(world_->level->source, old_.level.build));
    state_.clock = 1;
  }

  void spawn(WorldFrame& frame) {
    add_box_trees(world_->scene, *level_);
    place_spawned(frame, *level_);
    drop_the_rest(frame, level_->entities);
  }

  // Slots only order the turns, so to close their gaps it is enough that none is free.
  void restore(WorldFrame& frame) {
    level_->registers.free_slots.clear();
    level_->registers.crowbar = kNobody;
    for (EntityState& entity : level_->entities) {
      restore_times(entity, state_.clock, state_.clock);
      if (entity.solidity != Solidity::absent) place(frame, entity);
      if (entity.kind == EntityKind::automatic) think_at(entity, Think::act, 1.1);
    }
  }

  void obey_globals(WorldFrame& frame) {
    for (const auto& [name, global] : tour_->globals) {
      if (const auto known = level_->name_index.find(name); known != level_->name_index.end())
        set_global(frame, known->second, global.state);
    }
    for (EntityState& entity : level_->entities) {
      const Name name = level_->blueprint(entity).global_name;
      if (name == 0 || entity.slot != entity.blueprint || entity.kind == EntityKind::inert) continue;
      const Tour::Global& global =
          tour_->globals.try_emplace(level_->names[name], Tour::Global{1, name_}).first->second;
      if (global.state == 2) {
        entity = {.slot = entity.slot, .blueprint = entity.blueprint};
      } else if (global.owner != name_) {
        entity.is_asleep = true;
        entity.is_eager = entity.has_acted = false;
        entity.due = 0;
        entity.solidity = std::min(entity.solidity, Solidity::passable);
      }
    }
  }

  Vec3f shift_from(const Level& other) const {
    return r(landmark_in(*level_, landmark_).value_or(Vec3f{}) -
             landmark_in(other, landmark_).value_or(Vec3f{}));
  }

  void bring_all(WorldFrame& frame) {
    bring_player(*old_.player);
    for (auto& [name, stored] : tour_->stored) {
      const auto ways_back = exits_to(*level_, name);
      const auto shares_landmark = [&](Slot exit) {
        return level_->names[level_->blueprints[exit].other_name] == landmark_;
      };
      if (name != old_name_ && std::none_of(ways_back.begin(), ways_back.end(), shares_landmark)) continue;
      auto own = std::make_shared<StoredMap>(*stored);
      bring_travellers(*own, frame, *level_, shift_from(own->level), *tour_);
      stored = std::move(own);
    }
    level_->is_bystander.resize(level_->blueprints.size());
  }

  void bring_player(Player& player) const {
    Gear& gear = player.gear;
    player.position = r(player.position + shift_from(old_.level));
    if (player.on_ground()) player.ground = 0;
    player.ducking = false;
    player.duck_timer = 0;
    gear.held_at_change = std::exchange(player.buttons, std::uint16_t{0});
    gear.drawing = gear.last_blow = gear.last_wait = 0;
    gear.slash_wait = std::max(gear.slash_wait, 0.0F);
    gear.set(kPoisoned, false);
    gear.set(kJustArrived, true);
    for (float* time : {&player.next_gasp, &gear.charge_start, &gear.last_dose})
      restore_time(*time, old_clock_, state_.clock);
    if (player.water_jump_timer != 0) {
      player.water_jump_timer = static_cast<std::int16_t>(
          std::clamp(std::ceil(player.water_jump_timer + state_.clock - old_clock_), 0.0, 32000.0));
    }
  }

  WorldFrame& old_;
  std::string old_name_;
  std::string name_;
  std::string landmark_;
  boost::intrusive_ptr<Tour> tour_;
  float old_clock_;
  std::shared_ptr<World> world_;
  std::shared_ptr<Level> level_;
  WorldState state_;
};

}  // namespace

void intrusive_ptr_add_ref(const Tour* tour) { boost::sp_adl_block::intrusive_ptr_add_ref(tour); }
void intrusive_ptr_release(const Tour* tour) { boost::sp_adl_block::intrusive_ptr_release(tour); }

MapFolder::MapFolder(std::filesystem::path folder, const World& first)
    : folder_(std::move(folder)), hosting_(first.level->source->hosting), build_(first.level->build) {
  maps_.emplace(first.level->source->name, first);
}

// A map's own text gives the name, so it may not lead out of the folder.
std::filesystem::path MapFolder::file_of(const std::string& name) const {
  if (name.empty() || name.find_first_of("/\\:") != std::string::npos) return {};
  const std::filesystem::path file = in_any_case(folder_ / (name + ".bsp"));
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) ? file : std::filesystem::path();
}

const World& MapFolder::map(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = maps_.find(name); known != maps_.end()) return known->second;
  const std::filesystem::path file = file_of(name);
  if (file.empty()) {
    throw InputError({(folder_ / one_line(name + ".bsp")).string()},
                     "the run goes on in this map, and it is not there", "put it beside the first map");
  }
  return maps_.emplace(name, parse_moving_map(read_bytes(file), file.string(), build_, 1, hosting_))
      .first->second;
}

void follow_changes(const World& world, const std::filesystem::path& file, WorldState& state) {
  const boost::intrusive_ptr<Tour> tour = new Tour;
  tour->folder = std::make_shared<MapFolder>(file.parent_path(), world);
  state.tour = tour;
}

std::shared_ptr<const World> begin_here(const std::shared_ptr<const World>& first, WorldState& state) {
  if (!state.tour || !state.tour->here) return first;
  const boost::intrusive_ptr<Tour> tour = new Tour(*state.tour);
  state.tour = tour;
  return std::exchange(tour->here, nullptr);
}

std::optional<Vec3f> landmark_in(const Level& level, const std::string& name) {
  const auto known = level.name_index.find(name);
  if (known == level.name_index.end()) return std::nullopt;
  const auto names_it = [&](const Blueprint& keys) {
    return keys.kind == EntityKind::change_level && keys.other_name == known->second;
  };
  if (std::none_of(level.blueprints.begin(), level.blueprints.end(), names_it)) return std::nullopt;
  for (const Slot slot : level.named[known->second]) {
    if (level.blueprints[slot].classname == "info_landmark") return level.entities[slot].origin;
  }
  return std::nullopt;
}

std::vector<Slot> exits_to(const Level& level, const std::string& map) {
  std::vector<Slot> exits;
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    if (level.blueprints[slot].kind == EntityKind::change_level && level.blueprints[slot].next_map == map)
      exits.push_back(slot);
  }
  return exits;
}

bool is_in_transition(const WorldFrame& frame, Name landmark, const SolidExtent& box) {
  bool has_volume = false;
  for (const Slot slot : frame.level.named[landmark]) {
    const EntityState& volume = frame.get(slot);
    if (volume.kind != EntityKind::transition || volume.name != landmark) continue;
    if (!volume.box.is_apart_from(box)) return true;
    has_volume = true;
  }
  return !has_volume;
}

// It is a delay that is halted until it has travelled.
void send_messenger(WorldFrame& frame, const Blueprint& change) {
  EntityState& messenger = create(frame, EntityKind::delay, frame.level.entities[0]);
  messenger.origin = frame.player->position;
  messenger.target = change.message;
  messenger.delay = change.wait;
  messenger.is_halted = true;
}

// The game needs a change that leads back, to carry anything over.
void follow_change(const World& world, WorldFrame& frame) {
  const std::string& own = world.level->source->name;
  const std::string& next = *frame.events.next_map;
  if (next == own || exits_to(*frame.state.tour->folder->map(next).level, own).empty()) return;
  Transit(world, frame).run();
}

}  // namespace strafeopt::goldsrc
