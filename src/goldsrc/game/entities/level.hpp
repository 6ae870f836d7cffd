#pragma once

#include <map>
#include <memory>
#include <span>

#include "goldsrc/game/entities/entity.hpp"
#include "goldsrc/game/entities/world_state.hpp"
#include "goldsrc/game/player.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "goldsrc/game/world/bsp.hpp"
#include "goldsrc/game/world/entity_text.hpp"
#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {

// When a monster would have done what a name asks of it.
struct MonsterCue {
  std::string name;
  double after = 0;
  // If this is empty, the scripted entities of that name fire their own targets.
  std::string fire;
  // In small letters; empty for every map.
  std::string map;
};

// What stands in for the parts of Half-Life that are not simulated.
struct Cast {
  std::vector<MonsterCue> cues;
  // In seconds, for each scripted entity that has no cue.
  std::optional<double> assumed_cue;
  // The harm of each blast that reaches the player.
  std::vector<double> blasts;
  // Whether the monsters that stand still get their boxes.
  bool has_monsters = true;
};

// What decides how a map loads, beside the clock.
struct Hosting {
  Server server = Server::multiplayer;
  // Each of the player's takes a slot.
  int weapon_count = 2;
  // Half-Life's. The settings are those under which crates move while there is no command.
  std::vector<Tool> tools;
  Settings settings;
  Cast cast;
};

// Between commands, a ducked player of Counter-Strike reaches this far above the centre.
inline constexpr double kTallHead = 32;
inline bool is_tall(const Ruleset& rules, const Player& player) {
  return rules.has_cs_entities && player.ducked;
}

// A command sees the entities whose boxes meet this, about where it starts.
inline SolidExtent sight_from(const Vec3& position) {
  constexpr Vec3 kSight{256, 256, 256};
  return {r(position - kSight), r(position + kSight)};
}

inline constexpr Box kCyclerBox{{-16, -16, 0}, {16, 16, 72}};

// A player who is in the game from this clock until the run starts, and does nothing.
struct WaitingPlayer {
  double since = 0;
  Player player;
  Settings settings;
};

// What a level is made from.
struct LevelSource {
  std::string file;
  // The map's name in small letters, as a level change gives it.
  std::string name;
  std::vector<Entity> entities;
  std::vector<BspModel> models;
  // The clock at a run's first command.
  double start_time = 2;
  Hosting hosting;
  std::shared_ptr<const Visibility> visibility;
  // So that a load for another build or clock still has what this player sets off.
  std::optional<WaitingPlayer> waiting;
};

// What the game keeps beside its entities.
struct Registers {
  struct FreeSlot {
    Slot slot = 0;
    float since = 0;

    bool operator==(const FreeSlot&) const = default;
  };

  int slot_count = 0;
  // In order of slot.
  std::vector<FreeSlot> free_slots;
  // By Name; 0 beyond the end.
  std::vector<std::int8_t> globals;
  // The slot of the player's crowbar, which has a think of its own.
  Slot crowbar = kNobody;

  int global(Name name) const { return name < std::ssize(globals) ? globals[name] : 0; }
  bool operator==(const Registers&) const = default;
};

// A map's entities as a run's first command finds them. It never changes: a WorldState holds what differs.
struct Level {
  std::shared_ptr<const LevelSource> source;
  Build build = Build::steam_windows;
  std::vector<std::string> names{""};
  std::map<std::string, Name, std::less<>> name_index{{"", 0}};
  // For each name, the slots that spawned with it.
  std::vector<std::vector<Slot>> named{{}};
  // By slot.
  std::vector<Blueprint> blueprints;
  std::vector<EntityState> entities;
  // About the origin, for each entity that may be solid; see extent_of_hulls.
  std::vector<SolidExtent> hull_extents;
  // Whether nothing that it does can ever reach the player.
  std::vector<bool> is_bystander;
  std::vector<Slot> usable;
  // Those with a place in the scene; and of them the crates, the volumes that may be wet, and each
  // trigger_hurt that is on and does no harm.
  std::vector<Slot> brushes, crates, liquids, healers;
  struct Cue {
    Name name = 0;
    double after = 0;
    Name fire = 0;
  };
  std::vector<Cue> cues;
  // A cycler's tree for a tall player, among the scene's nodes.
  std::int32_t tall_cycler_head = 0;
  // Whether the player came by a level change, so that loading the map again would not give this level.
  bool was_entered = false;
  Registers registers;
  // What the filing tree divides, and the placings so far.
  Box filing_bounds;
  std::uint64_t placings = 0;
  // With the entities that are already under way.
  WorldState start;

  // Whether a body's number is one of these entities', and not the world's or a shape's.
  bool owns(int entity) const { return entity > 0 && entity < std::ssize(entities); }
  const Blueprint& blueprint(const EntityState& entity) const { return blueprints[entity.blueprint]; }
  Name intern(std::string_view text);
};

EntityKind kind_of_entity(const Entity& entity, const Ruleset& rules);

// Reads the keys and gives each entity its slot and first state. Nothing is placed yet.
Level spawn_level(std::shared_ptr<const LevelSource> source, Build build);

// Loads the level as the game does, up to its start time, and puts its entities in the world's scene as they
// then stand. Throws InputError for a map that would crash the game.
void load_level(World& world, std::shared_ptr<const LevelSource> source, Build build);

// Makes a later state the level's start. `player` is one who stands in it, and `waiting` how they led up to
// it.
void restart_level(World& world, WorldState state, Player& player,
                   const std::optional<WaitingPlayer>& waiting);
// Makes a state the level's start, with the crates and the track trains in the scene where they will soon
// come to rest by themselves. The future is the same, to the bit; but once there, they cost nothing.
void expect_rest(World& world, WorldState& state, int msec);
// A frame with no player in the game.
void pass_time(const World& first, WorldState& state, int msec);

World parse_moving_map(std::string_view bytes, const std::string& file, Build build, double start_time,
                       const Hosting& hosting = {});
// It has no entities, but the player can come to harm in it.
World empty_moving_world(Build build, double start_time);

// For each slot, whether the entity can affect any of these, itself included, by any chain of firings.
std::vector<bool> causes_of(const Level& level, std::span<const Slot> effects);
std::vector<bool> find_bystanders(const Level& level);

// The state with the bystanders stopped for good. The player's future is the same, to the bit, up to a
// level change, which is not followed.
WorldState without_bystanders(const World& world, WorldState state);

// Adds the entity to the list of the scene that its solidity puts it in, if that is a solid, a volume or a
// ladder. `nodes` is as in Body.
void add_to_scene(Scene& scene, const Level& level, const EntityState& entity, const Node* nodes);
Body body_of(const Level& level, const EntityState& entity, const Node* nodes);

}  // namespace strafeopt::goldsrc
