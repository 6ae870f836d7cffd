#pragma once

#include "formats/value.hpp"
#include "goldsrc/task/scenario.hpp"
#include "hltas/script.hpp"

// Scenarios that begin where a script's header leaves the game. `root` is the file that `asked` was read
// from.
namespace strafeopt::goldsrc {

// Whether [start] has spawn = "game".
bool is_game_spawn(const Value& start);
// Puts such a scenario's player at the spawn, before any header has run.
void start_at_game_spawn(const Value& root, Scenario& scenario);

// For a script that loads the scenario's map: the server that it makes, and the world and the player as its
// first counted frame finds them. For any other, `asked` itself.
Scenario as_loaded_by(const Value& root, const Scenario& asked, const hltas::Script& script);

// The same for the header that comes nearest to the start asked for, which becomes the result's `opening`.
// Throws InputError if no header will do.
Scenario with_header(const Value& root, const Scenario& asked);

}  // namespace strafeopt::goldsrc
