#pragma once

#include <optional>
#include <string>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// The part of a player that a recording shows.
struct RecordedState {
  Vec3f position;
  Vec3f velocity;
  Vec3f base_velocity;
  bool on_ground = false;
  bool ducking = false;
  bool ducked = false;
  int water_level = 0;
};

// One command of a game's log, or a row of a trace.
struct RecordedFrame {
  Command command;
  RecordedState after;
  // The rest is known only from a log, whose states lie just before and after the movement code: conveyors
  // have acted before the one, and triggers act after the other.
  std::optional<RecordedState> before;
  // Yaw, pitch and roll.
  Vec3f punch;
  float friction_scale = 1;
  float gravity_scale = 1;
  // Before the command.
  std::optional<float> health;
  // Console commands run since the last frame.
  std::string console;
};

// Runs the simulator beside a recording.
class Shadow {
 public:
  // With `each_frame`, every frame starts from the recorded state. The first frame of a log always does.
  Shadow(const Scenario& scenario, bool each_frame);

  // Takes in the frame's console commands and, where due, its starting state.
  void prepare(const RecordedFrame& frame);
  // The state that compares with the frame's `after`, were it run with these settings. Needs `prepare`.
  Player attempt(const RecordedFrame& frame, const Settings& with) const;
  // Runs the prepared frame, and returns that state.
  Player advance(const RecordedFrame& frame);

  Settings settings;
  // As the next frame finds it.
  Player player;
  WorldState world;
  // Of the last frame.
  Events events;

 private:
  std::shared_ptr<const World> world_;
  // The world as the movement code alone sees it.
  std::shared_ptr<const Scene> without_triggers_;
  bool each_frame_;
  bool started_ = false;
};

}  // namespace strafeopt::goldsrc
