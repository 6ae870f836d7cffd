#pragma once

#include "formats/scenario.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/simulator.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {

// A floor with the player in its middle, looking along x. Other maps may be written to its folder.
struct Yard {
  static constexpr Box kFloor{{-2048, -2048, -16}, {2048, 2048, 0}};

  test::BspBuilder map{kFloor};
  test::Scratch folder;
  Scenario scenario;
  SimState state;

  void load(const std::vector<std::string>& overrides = {}) {
    folder.write("yard.bsp", map.bytes());
    scenario = load_scenario(
        folder.write("yard.toml",
                     "format = 1\n[world]\nmap = 'yard.bsp'\n[start]\nposition = [0, 0, 36.03125]\n"),
        overrides);
    state = scenario.start_state();
  }

  // Returns on how many of the frames the event came about.
  int hold(Command command, int frames, Event event = kJumped) {
    command.msec = 10;
    int count = 0;
    for (int frame = 0; frame < frames; ++frame)
      count += step(*scenario.world, scenario.settings, state, command).has(event) ? 1 : 0;
    return count;
  }

  const Level& level() const { return *world_in(*scenario.world, state.world).level; }

  const EntityState& last_entity() const {
    return entity_in(level(), state.world, static_cast<int>(level().blueprints.size()) - 1);
  }

  const EntityState& named(const std::string& name) const {
    return entity_in(level(), state.world, level().named.at(level().name_index.at(name)).at(0));
  }
};

}  // namespace strafeopt::goldsrc
