#pragma once

#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The way through one map to another.
struct MapCrossing {
  std::string to;
  // The changes that will do, by their landmarks. With none, any will.
  std::vector<std::string> landmarks;
  // The global states to switch on before leaving.
  std::vector<std::string> globals;
};

// Into a neighbouring map and back, to come in beyond a barrier or to throw a switch there.
struct Detour {
  MapCrossing out;
  MapCrossing back;
};

// Those after which nothing bars the plan for the scenario's exit. None enters the map `shunned`.
std::vector<Detour> list_detours(Scenario scenario, const MapFolder& folder, const std::string& shunned);

// Narrows a goal that leads to the crossing's map down to what the crossing asks. What sets its global states
// then ceases to be a bystander in `world`.
void narrow_goal(Goal& goal, World& world, const MapCrossing& crossing);

}  // namespace strafeopt::goldsrc
