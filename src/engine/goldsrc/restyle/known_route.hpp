#pragma once

#include <span>
#include <vector>

#include "goldsrc/task/scenario.hpp"
#include "hltas/script.hpp"

namespace strafeopt::goldsrc::hltas {

// The frames of a route that other runs are to follow. Frame 0 is the start.
class KnownRoute {
 public:
  // A button that the route presses, or a blow of its knife, which has no button.
  struct Press {
    int frame = 0;
    int button = kNoEntity;
    // What to look at.
    Vec3 target;
    // None for a button that is pressed by touch.
    std::uint16_t key = 0;
    bool starts_timer = false;
  };

  KnownRoute(const Scenario& scenario, std::span<const Command> route);

  int frames() const { return static_cast<int>(frames_.size()) - 1; }
  const Frame& at(int frame) const { return frames_[std::min(frame, frames())]; }
  int frames_in(int msec) const { return std::max(1, msec / frame_ms_); }
  // How many of the goal's waypoints it has passed by then.
  int waypoints_at(int frame) const { return waypoints_[std::clamp(frame, 0, frames())]; }
  // Where the route is some frames on; past a teleport or its end, where it would have come.
  Vec3 place_ahead(int frame, int later) const;
  // Null past the last.
  const Press* press(std::size_t index) const { return index < presses_.size() ? &presses_[index] : nullptr; }

 private:
  std::vector<Frame> frames_;
  int frame_ms_;
  std::vector<Press> presses_;
  std::vector<int> waypoints_{0};
  // For each frame, the last before the next teleport or the end.
  std::vector<int> stage_ends_;
};

}  // namespace strafeopt::goldsrc::hltas
