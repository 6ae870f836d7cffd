#pragma once

#include <array>
#include <string_view>

#include "goldsrc/game/view.hpp"
#include "goldsrc/search/model/search_state.hpp"
#include "goldsrc/search/routing/heuristic.hpp"

namespace strafeopt::goldsrc {

// What an agent sees, before the rays. "Ahead" and "left" are from its facing.
inline constexpr auto kObservationNames = std::to_array<std::string_view>({"x",
                                                                           "y",
                                                                           "z",
                                                                           "vx",
                                                                           "vy",
                                                                           "vz",
                                                                           "speed",
                                                                           "on_ground",
                                                                           "ducked",
                                                                           "water_level",
                                                                           "climbing",
                                                                           "health",
                                                                           "stamina",
                                                                           "timer_runs",
                                                                           "seconds_left",
                                                                           "cost_to_go",
                                                                           "aim_ahead",
                                                                           "aim_left",
                                                                           "contact_ahead",
                                                                           "contact_left",
                                                                           "contact_up"});

class Observer {
 public:
  // Each ray is a move of the player's hull: ahead, left and up. The scenario must outlive the observer.
  Observer(const Scenario& scenario, std::vector<Vec3> rays, int max_frames)
      : scenario_(scenario),
        yaws_(yaw_table(scenario.settings.build)),
        rays_(std::move(rays)),
        max_frames_(max_frames) {}

  std::size_t size() const { return kObservationNames.size() + rays_.size(); }
  void observe(const SearchState& state, std::uint16_t facing, const CostToGo& to_go, float* out);

 private:
  const Scenario& scenario_;
  const SinCos* yaws_;
  std::vector<Vec3> rays_;
  int max_frames_;
  Scene scratch_;
};

}  // namespace strafeopt::goldsrc
