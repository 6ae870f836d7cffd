#pragma once

#include <span>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The part of a run that lies in one map.
struct Visit {
  // It starts in that map, as the player arrives.
  Scenario scenario;
  // Without the frame that leaves, whose state is in the next map; and the number of frames before them.
  std::span<const Frame> frames;
  int first = 0;
};

// A map that the run only comes to has none.
std::vector<Visit> visits_of(const Scenario& scenario, std::span<const Frame> frames);

// What the real game may do otherwise on a visit to one of Half-Life's maps.
std::vector<std::string> campaign_warnings(const Visit& visit);
// The scripted entities that fired on an assumed cue.
std::vector<std::string> assumed_cues(const Visit& visit);
// The table that would give a scripted entity its cue, on one line.
std::string cue_to_fill_in(std::string_view name, std::string_view fire = {});

}  // namespace strafeopt::goldsrc
