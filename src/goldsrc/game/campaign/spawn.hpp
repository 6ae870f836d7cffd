#pragma once

#include "goldsrc/game/entities/level.hpp"

// What the keys of Half-Life's own classes say.
namespace strafeopt::goldsrc {

// Nothing for a class that Counter-Strike's rules treat alike.
std::optional<EntityKind> campaign_kind_of(const Entity& entity);
// Adds to what both games read of an entity.
void spawn_for_campaign(Level& level, const Entity& text, Blueprint& keys, EntityState& state);
// Gives each train the box of its func_traincontrols, if it has one.
void fit_controls(Level& level);

// monsters.cpp
struct MonsterBox {
  Box box;
  // Whether it stands on the floor, and may be sent elsewhere.
  bool walks = false;
};
// Nothing for a class that roams or fights.
std::optional<MonsterBox> box_of_monster(std::string_view classname);
bool stands_still(const Entity& monster, const LevelSource& source);
void list_cues(Level& level);
// How long after its use a scripted entity of this name fires. Nothing if it never does.
std::optional<double> cue_of(const Level& level, Name name);

}  // namespace strafeopt::goldsrc
