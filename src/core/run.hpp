#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace strafeopt {

// What a picture marks on a route.
enum Mark : std::uint8_t { kJumpMark = 1, kDuckMark = 2, kRampMark = 4, kTeleportMark = 8 };

// One frame of a run in terms that every model shares.
struct Sample {
  double time = 0;
  Vec3 position;
  Vec3 velocity;
  double yaw = 0;
  // What was pressed, and what the player was doing, in the model's own words.
  std::string keys;
  std::string state;
  std::uint8_t marks = 0;
};

// How near a run came to a goal that it did not reach.
struct Miss {
  double distance = 0;
  int frame = 0;
  Vec3 position;
  std::string reason;
  // Where a wall is between the two, the distance is by the way round, if one was found.
  enum class Measure : std::uint8_t { straight, by_the_way, through_a_wall };
  Measure measure = Measure::straight;
};

// A moment of a long run, in seconds on its timer if it has one.
struct Split {
  std::string label;
  double time = 0;
  Vec3 position;
};

// The outcome of replaying a script in a model's exact simulator: the source of every reported figure.
struct Run {
  // The start, then one for each frame up to the goal.
  std::vector<Sample> samples;
  bool reached = false;
  std::optional<double> score;
  std::optional<Miss> miss;
  std::vector<std::string> techniques;
  std::vector<std::string> warnings;
  // In seconds, for a timed goal that was reached.
  std::optional<double> timer;
  std::vector<Split> splits;

  int frames() const { return static_cast<int>(samples.size()) - 1; }
};

// A script's result in brief, to set beside a run.
struct Standing {
  std::string name;
  bool reached = false;
  int frames = 0;
  std::optional<double> score;
};

// How a script fares with the game's clock a few frames off, or its start a hair.
struct Margins {
  // Each is named as in "clock +2" or "start -x".
  std::vector<std::string> passed;
  std::vector<std::string> failed;
  // The fastest run found, if it was passed over for failing, and what that cost: in a race, frames.
  std::optional<Standing> fastest;
  double cost = 0;
};

}  // namespace strafeopt
