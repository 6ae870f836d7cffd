#pragma once

#include <optional>
#include <string>
#include <vector>

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/player.hpp"

namespace strafeopt::goldsrc {

// Whether every entity is where the world's scene has it, and none is about to act.
bool is_at_rest(const WorldState& state);
// Whether the next command may depend on more than a cut of the scene around the player holds.
bool needs_whole_scene(const Level& level, const WorldState& state, const Player& player);
// Differs between states whose entities differ in what they remember, or by more than a little in where they
// are.
std::uint64_t world_key(const Level& level, const WorldState& state);

struct BrushPose {
  Slot slot = 0;
  // The N of "*N".
  int model = 0;
  Vec3f origin, angles;
  // Solid, or a trigger that is on.
  bool is_solid = false;
};

BrushPose pose_of(const Level& level, const WorldState& state, int slot);
// The brush models that may not be as `level.entities` has them. All the others are.
std::vector<BrushPose> changed_poses(const Level& level, const WorldState& state);

// An entity as a user would look it up.
struct EntityInfo {
  Slot slot = 0;
  // "button", "door", "lift", "train", "rotor", "breakable", "wall", "trigger", "pickup", "crate",
  // "charger", "monster", "blast", "beam", "sequence" or "unmodelled".
  std::string role;
  std::string classname;
  std::string name;
  // "*N", or empty.
  std::string model;
  Box box;
  std::vector<std::string> fires;

  // As in: func_door 'gate' (*3).
  std::string title() const;
};

EntityInfo describe(const Level& level, int slot);
// All that can be pressed, touched or set in motion, and all that is not modelled.
std::vector<EntityInfo> list_entities(const Level& level);

bool can_be_pressed(const Blueprint& keys);
bool can_be_touched(const Blueprint& keys);
// What a goal may call the entity: its name, its target and its model.
std::vector<std::string> labels_of(const Level& level, int slot);
std::vector<Slot> entities_labelled(const Level& level, std::string_view label,
                                    bool (*is_eligible)(const Blueprint&));

// The labels of a kz timer's two buttons.
struct TimerLabels {
  std::string start;
  std::string stop;
};

std::optional<TimerLabels> find_timer(const Level& level);

}  // namespace strafeopt::goldsrc
