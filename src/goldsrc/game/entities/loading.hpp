#pragma once

#include "goldsrc/game/entities/world_frame.hpp"

// The steps that loading a map and entering it by a level change have in common.
namespace strafeopt::goldsrc {

// Gives each solid box that lacks them its trees, among the scene's nodes.
void add_box_trees(Scene& scene, Level& level);
// Fills in the level's lists of slots.
void list_slots(Level& level);
// Places the entities of a level that has just spawned, and lets its items fall.
void place_spawned(WorldFrame& frame, Level& level);
// Starts the trains that were never started, links the tracks, and lists gangs and inputs.
void wire_up(WorldFrame& frame, Level& level);
// Makes the state the level's own, so that only what is under way differs from it.
void adopt_state(Level& level, WorldState& state);
// Puts the level's entities in the world's scene, in place of any before.
void install_level(World& world, const std::shared_ptr<Level>& level);

}  // namespace strafeopt::goldsrc
