#include "engine/goldsrc/builds.hpp"

#include "goldsrc/game/campaign/tour.hpp"

namespace strafeopt::goldsrc {

std::vector<Scenario> under_each_build(const Scenario& scenario) {
  std::vector builds{scenario};
  if (scenario.settings.build == Build::counter_strike) return builds;
  for (const Build build : kBuilds) {
    if (build == scenario.settings.build) continue;
    Scenario& other = builds.emplace_back(scenario);
    other.settings.build = build;
    if (!scenario.world->level || !scenario.world->from_map || scenario.world->level->was_entered) continue;
    auto world = std::make_shared<World>(*scenario.world);
    load_level(*world, world->level->source, build);
    // The middle of a run keeps its entities as they are.
    if (scenario.start_world == scenario.world->level->start) other.start_world = world->level->start;
    if (scenario.start_world.tour && !other.start_world.tour)
      follow_changes(*world, scenario.map, other.start_world);
    other.world = std::move(world);
  }
  return builds;
}

}  // namespace strafeopt::goldsrc
