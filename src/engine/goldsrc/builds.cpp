#include "engine/goldsrc/builds.hpp"

namespace strafeopt::goldsrc {

std::vector<Scenario> under_each_build(const Scenario& scenario) {
  std::vector builds{scenario};
  for (const Build build : kBuilds) {
    if (build == scenario.settings.build) continue;
    Scenario& other = builds.emplace_back(scenario);
    other.settings.build = build;
    if (scenario.world->aims.empty()) continue;
    auto world = std::make_shared<World>(*scenario.world);
    world->aim_for(build);
    other.world = std::move(world);
  }
  return builds;
}

}  // namespace strafeopt::goldsrc
