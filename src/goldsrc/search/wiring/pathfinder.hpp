#pragma once

#include <functional>

#include "goldsrc/search/explore/course_model.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

struct Path {
  // After a miss, those to the most promising place.
  std::vector<Maneuver> moves;
  bool is_found = false;
  // The entities that the plans along it depended on.
  std::vector<Slot> gates;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
  // After a miss: why, and the places that were reached.
  std::vector<std::string> notes;
  std::vector<Vec3> explored;
};

struct PathHooks {
  // Has the last word on each way that leaves.
  std::function<bool(const std::vector<Maneuver>&)> accepts;
  // Asked once, when the best plan has a barrier and a short search has found no skip.
  std::function<bool()> gives_up;
  // Whether to go on to look for a faster way, with find_run_up.
  bool runs_up = false;
};

// Finds a first way to the exit that is the scenario's goal. It follows a plan made from the wiring, makes
// another whenever something that the plan depends on changes or the way proves false, and explores
// meanwhile.
Path find_path(const Scenario& scenario, const CourseModel& model, const search::Options& options,
               const PathHooks& hooks);

}  // namespace strafeopt::goldsrc
