// The keys of a scenario that name other maps.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/task/arrival.hpp"

namespace strafeopt::goldsrc {
namespace {

void require_campaign(const Value& key, const Scenario& scenario) {
  if (scenario.settings.rules().has_cs_entities)
    key.fail("only Half-Life goes from map to map", "use rules = \"half-life\", or remove this");
  if (scenario.map.empty() || !scenario.world->level)
    key.fail(fmt::format("'{}' needs a map whose entities move", key.name()),
             "name a map under [world], and remove any 'moving = false'");
}

std::string neighbours_of(const Level& level) {
  std::set<std::string> maps;
  for (const Exit& exit : list_exits(level)) maps.insert(one_line(exit.map));
  const std::string own = one_line(level.source->name);
  return maps.empty() ? own + " has no level change"
                      : fmt::format("{} leads to {}", own, fmt::join(maps, ", "));
}

std::string existing_map(const Value& key, const Scenario& scenario) {
  std::string name = read_map_name(key);
  if (scenario.start_world.tour->folder->file_of(name).empty()) {
    key.fail(fmt::format("there is no {}.bsp beside the first map", one_line(name)),
             "put it there, or name another: " + neighbours_of(*scenario.world->level));
  }
  return name;
}

void read_itinerary(const Value& table, Scenario& scenario) {
  std::vector<Value> stops = table["via"].items();
  stops.push_back(table["level"]);
  const MapFolder& folder = *scenario.start_world.tour->folder;
  std::string from = scenario.world->level->source->name;
  auto& itinerary = scenario.goal.itinerary;
  for (const Value& stop : stops) {
    const std::string to = existing_map(stop, scenario);
    const std::vector<std::string> maps = maps_between(folder, from, to);
    if (maps.empty()) {
      stop.fail(fmt::format("no level changes lead from {} to {}", one_line(from), one_line(to)),
                "put the maps between them in the same folder, or name another: " +
                    neighbours_of(*folder.map(from).level));
    }
    itinerary.insert(itinerary.end(), maps.begin(), maps.end());
    from = to;
  }
  if (std::count(itinerary.begin(), itinerary.end(), scenario.goal.level) > 1)
    table["via"].fail("this way comes to the goal's map before its end",
                      "end the run there, and go on with --after");
  aim_at_next_map(scenario.goal, *scenario.world, scenario.start_world);
}

}  // namespace

std::string read_map_name(const Value& key) {
  std::string name = lower_case(trim(key.text()));
  if (name.ends_with(".bsp")) name.resize(name.size() - 4);
  name.erase(0, name.find_last_of("/\\") + 1);
  if (name.empty()) key.fail(fmt::format("'{}' is empty", key.name()), "give a map's name, as in \"c1a1\"");
  return name;
}

void read_tour_and_goal(const Value& root, Scenario& scenario) {
  const Value table = root["goal"];
  const Value follow = root["world"]["follow"];
  scenario.goal = read_goal(table, *scenario.world, scenario.settings, scenario.frame_ms);
  if (table["via"] && !table["level"])
    table["via"].fail("'via' goes with 'level'", "name the last map as 'level'");
  if (table["level"] && !follow.boolean_or(true))
    follow.fail("a goal that names a map needs 'follow'", "remove this line");
  if (!table["level"] && !follow.boolean_or(false)) return scenario.start_world.tour.reset();
  require_campaign(table["level"] ? table["level"] : follow, scenario);
  if (scenario.goal.entity) follow.fail("a goal that names an entity belongs to one map", "remove this line");
  if (!scenario.start_world.tour) follow_changes(*scenario.world, scenario.map, scenario.start_world);
  if (table["level"]) read_itinerary(table, scenario);
}

void start_from_map(const Value& key, Scenario& scenario) {
  require_campaign(key, scenario);
  follow_changes(*scenario.world, scenario.map, scenario.start_world);
  const std::string previous = existing_map(key, scenario);
  const std::string own = scenario.world->level->source->name;
  if (arrive_from(previous, scenario)) return;
  const Level& level = *scenario.start_world.tour->folder->map(previous).level;
  if (exits_to(level, own).empty())
    key.fail(fmt::format("{} has no level change to {}", one_line(previous), one_line(own)),
             "name another: " + neighbours_of(*scenario.world->level));
  key.fail(fmt::format("no place was found in {} from which a player arrives in {} unstuck",
                       one_line(previous), one_line(own)),
           "give a position instead");
}

}  // namespace strafeopt::goldsrc
