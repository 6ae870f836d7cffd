#pragma once

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc::hltas {

// What a header does beside loading the map, joining and giving the settings.
struct HeaderPlan {
  // The clock at the run's first command.
  int start_ms = 0;
  // Classes to give by a cheat, and the weapon to draw after that.
  std::vector<std::string> gifts;
  Weapon draws = Weapon::none;
  // Whether cheats set the start's position and velocity, and its health.
  bool sets_place = false;
  bool sets_health = false;
  bool sets_yaw = false;
};

// The earliest clock at which a header for this server is done.
int earliest_start_ms(const Settings& settings);

// Loads the scenario's map, if it has one, on the scenario's server.
Opening write_header(const Scenario& scenario, const HeaderPlan& plan);

// The scenario's own opening, if it has one. Otherwise one that only states the settings or, if `standalone`,
// also sets the start by cheats.
Opening open_script(const Scenario& scenario, bool standalone);

}  // namespace strafeopt::goldsrc::hltas
