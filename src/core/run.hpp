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
  // In a run from map to map: the map that ends here.
  std::string map;
};

// One flight, from its take-off to where it ends, with the figures of a kz server's statistics.
struct Jump {
  std::string kind;
  // "ground", "ladder", "water", "teleport", "jumpbug", or "air" if the run ends first.
  std::string ends_in;
  // The frames that take off and that land.
  int frame = 0;
  int landing_frame = 0;
  // Of the feet.
  Vec3 from;
  Vec3 to;
  double distance = 0;
  double prestrafe = 0;
  double max_speed = 0;
  int strafes = 0;
  // The percentage of its frames that gain speed.
  double sync = 0;
  // The narrowest gap between the two floors, and how hard that is to cross; 1 takes a full jump at a run.
  std::optional<double> gap;
  std::optional<double> difficulty;
  // The floor that was left ahead at the take-off, and around the landing.
  std::optional<double> edge;
  std::optional<double> margin;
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
  // The time of the sample on which a timer last started, whether or not it was stopped.
  std::optional<double> timer_start;
  // Nothing in a model that does not tell jumps apart.
  std::optional<std::vector<Jump>> jumps;
  // What the run takes for granted of monsters, which nobody has measured.
  std::vector<std::string> assumed_cues;

  int frames() const { return static_cast<int>(samples.size()) - 1; }
  // A sample's time on the timer, if one was started: negative during the run-up.
  double clock(std::size_t sample) const { return samples[sample].time - timer_start.value_or(0); }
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
