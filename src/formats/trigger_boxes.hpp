#pragma once

#include "formats/value.hpp"
#include "goldsrc/game/world/scene.hpp"

// Bunnymod XT's trigger boxes in a scenario. A value names one as "bxt_triggers_add X Y Z X Y Z", or as
// { trigger = FILE, number = N } for a file of such commands.
namespace strafeopt::goldsrc {

bool names_trigger(const Value& value);
bool is_trigger_file(const Value& value);

// The centres at which a player touches it, standing or ducked.
Box trigger_as_goal(const Value& value);
// Where a player stands on the floor under its middle.
Vec3f trigger_as_start(const Value& value, const Scene& scene, Hull hull);

// The files that a scenario's triggers come from.
std::vector<std::filesystem::path> trigger_files(const Value& root);

}  // namespace strafeopt::goldsrc
