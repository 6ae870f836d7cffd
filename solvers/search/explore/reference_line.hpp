#pragma once

#include <vector>

#include "search/explore/transition_graph.hpp"

namespace strafeopt::search {

// A cost-to-go from one run: its time from the nearest place on it. That knows no other way, but it has none
// of the cells' noise, so it tells apart states that are a frame apart.
class ReferenceLine {
 public:
  struct Place {
    // The run's last state before it.
    int index = 0;
    CostToGo way;
  };

  // The run's states while the clock runs, the one that finishes included.
  explicit ReferenceLine(std::vector<Descriptor> states) : states_(std::move(states)) {}

  // `near` is the index of a place not long before, since a run may cross its own path.
  Place locate(const Descriptor& state, int near) const;
  // Where the run was so long after one of its states, or where it was teleported if that is sooner.
  Vec3f point_after(int index, float seconds) const;

 private:
  bool is_teleported_after(int index) const { return is_teleported(states_[index], states_[index + 1]); }

  std::vector<Descriptor> states_;
};

}  // namespace strafeopt::search
