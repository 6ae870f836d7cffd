#include "goldsrc/game/campaign/exits.hpp"

#include <deque>
#include <set>

namespace strafeopt::goldsrc {
namespace {

bool fires_name(const Blueprint& keys, Name name) {
  const auto is_cue = [&](const Blueprint::Cue& cue) { return cue.name == name; };
  if (name == 0 || keys.kind == EntityKind::teleport || keys.kind == EntityKind::change_target) return false;
  if (keys.kind == EntityKind::track) return keys.message == name || keys.net_name == name;
  if (keys.classname == "path_corner") return keys.message == name;
  return keys.target == name || keys.net_name == name ||
         std::any_of(keys.plan.begin(), keys.plan.end(), is_cue);
}

Exit exit_at(const Level& level, Slot slot) {
  const Blueprint& keys = level.blueprints[slot];
  Exit exit{slot, keys.next_map, level.names[keys.other_name], keys.model >= 0 && !keys.has_flag(2)};
  const std::vector<bool> causes = causes_of(level, {&slot, 1});
  for (Slot other = 1; other < static_cast<Slot>(causes.size()); ++other) {
    const Blueprint& its = level.blueprints[other];
    if (other != slot && fires_name(its, keys.name)) exit.firers.push_back(other);
    if (causes[other] && (its.kind == EntityKind::button || its.kind == EntityKind::trigger_multiple))
      exit.sources.push_back(other);
  }
  return exit;
}

}  // namespace

std::vector<Exit> list_exits(const Level& level) {
  std::vector<Exit> exits;
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    if (level.blueprints[slot].kind == EntityKind::change_level) exits.push_back(exit_at(level, slot));
  }
  return exits;
}

std::vector<Slot> usable_exits(const MapFolder& folder, const Level& level, const std::string& map) {
  std::vector<Slot> usable;
  if (map == level.source->name || folder.file_of(map).empty()) return usable;
  for (const Slot slot : exits_to(level, map)) {
    const Exit exit = exit_at(level, slot);
    if (!exit.is_touched && level.blueprints[slot].name == 0) continue;
    const Level& next = *folder.map(map).level;
    if (landmark_in(next, exit.landmark) && !exits_to(next, level.source->name).empty())
      usable.push_back(slot);
  }
  return usable;
}

std::vector<std::string> maps_between(const MapFolder& folder, const std::string& first,
                                      const std::string& last) {
  std::map<std::string, std::string> before;
  for (std::deque open{first}; !open.empty() && !before.contains(last); open.pop_front()) {
    const Level& level = *folder.map(open.front()).level;
    for (const Exit& exit : list_exits(level)) {
      if (before.contains(exit.map) || (!exit.is_touched && exit.firers.empty()) ||
          usable_exits(folder, level, exit.map).empty())
        continue;
      before[exit.map] = open.front();
      open.push_back(exit.map);
    }
  }
  std::vector<std::string> maps;
  if (!before.contains(last)) return maps;
  for (std::string map = last; maps.empty() || map != first; map = before.at(map)) maps.push_back(map);
  return {maps.rbegin(), maps.rend()};
}

std::vector<std::filesystem::path> files_on_way(const MapFolder& folder, const Level& first,
                                                std::span<const std::string> itinerary) {
  std::vector<std::filesystem::path> files;
  std::set<std::string> listed{first.source->name};
  const auto list = [&](const std::string& map) {
    if (const auto file = folder.file_of(map); !file.empty() && listed.insert(map).second)
      files.push_back(file);
  };
  std::ranges::for_each(itinerary, list);
  for (std::size_t leg = 0; leg < itinerary.size(); ++leg) {
    for (const Exit& exit : list_exits(leg == 0 ? first : *folder.map(itinerary[leg - 1]).level))
      list(exit.map);
  }
  return files;
}

}  // namespace strafeopt::goldsrc
