#pragma once

#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <filesystem>
#include <map>
#include <mutex>

#include "goldsrc/game/entities/level.hpp"

// A run from map to map.
namespace strafeopt::goldsrc {

// The maps of one folder, each read when it is first asked for. Names are in small letters.
class MapFolder {
 public:
  // `first` stands for its own name, with whatever shapes it has.
  MapFolder(std::filesystem::path folder, const World& first);

  // Empty if there is no such map.
  std::filesystem::path file_of(const std::string& name) const;
  // Throws InputError if it is missing or damaged.
  const World& map(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  Hosting hosting_;
  Build build_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, World> maps_;
};

// A map that the player has left, with every entity as it then stood.
struct StoredMap {
  std::shared_ptr<const World> world;
  Level level;
  float clock = 0;
};

struct Tour : boost::intrusive_ref_counter<Tour> {
  struct Global {
    std::int8_t state = 0;
    // Of a globalname: the map in which its entity is awake.
    std::string owner;
  };

  std::shared_ptr<const MapFolder> folder;
  // Null while the player is still in the map in which the run began.
  std::shared_ptr<const World> here;
  // The map before, to which the events of the change refer.
  std::shared_ptr<const Level> left;
  std::map<std::string, std::shared_ptr<const StoredMap>> stored;
  std::map<std::string, Global> globals;
};

// The map that a state is in.
inline const World& world_in(const World& first, const WorldState& state) {
  return state.tour && state.tour->here ? *state.tour->here : first;
}

// Makes a run from this state follow level changes to the maps beside `file`.
void follow_changes(const World& world, const std::filesystem::path& file, WorldState& state);
// The state as the start of a run of its own, in the map that it is in. Returns that map.
std::shared_ptr<const World> begin_here(const std::shared_ptr<const World>& first, WorldState& state);

// Where the map has this landmark. Nothing if it lacks it, or none of its own changes names it.
std::optional<Vec3f> landmark_in(const Level& level, const std::string& name);
// The slots of the changes that lead to a map.
std::vector<Slot> exits_to(const Level& level, const std::string& map);

}  // namespace strafeopt::goldsrc
