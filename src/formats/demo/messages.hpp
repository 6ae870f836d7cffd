#pragma once

#include <string>

#include "formats/demo/film.hpp"

// The server's messages that a client needs to draw a map.
namespace strafeopt::goldsrc {

std::string game_folder(const Settings& settings);
// The sixteen floats that begin the movement variables.
std::string movement_bytes(const Settings& settings);

// All that is sent while the map loads.
std::string sign_on_messages(const Film& film);
// Where the brush entities are in this shot.
std::string entities_message(const Film& film, std::size_t shot);

}  // namespace strafeopt::goldsrc
