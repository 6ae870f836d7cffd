#pragma once

#include "goldsrc/game/campaign/tour.hpp"

// Where a map's level changes lead, and what fires them.
namespace strafeopt::goldsrc {

struct Exit {
  Slot slot = 0;
  std::string map;
  std::string landmark;
  bool is_touched = false;
  // The entities that fire it by name; and the buttons and triggers from which a chain of firings leads to
  // it.
  std::vector<Slot> firers;
  std::vector<Slot> sources;
};

std::vector<Exit> list_exits(const Level& level);

// Those to a map that can be set off at all. One whose landmark that map lacks would put the player nowhere,
// so it is left out.
std::vector<Slot> usable_exits(const MapFolder& folder, const Level& level, const std::string& map);

// The maps after `first` on a way to `last` with the fewest changes. Empty if there is none.
std::vector<std::string> maps_between(const MapFolder& folder, const std::string& first,
                                      const std::string& last);

// The files of the maps on an itinerary, and then of the other maps that a detour from it may enter.
std::vector<std::filesystem::path> files_on_way(const MapFolder& folder, const Level& first,
                                                std::span<const std::string> itinerary);

}  // namespace strafeopt::goldsrc
