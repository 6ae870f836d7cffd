#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/run.hpp"
#include "formats/value.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

struct Playback {
  std::vector<Frame> frames;
  std::vector<std::string> warnings;
};

// Plays a script, or the input columns of a trace, from the scenario's start in the exact simulator.
Playback play_inputs(const Scenario& scenario, std::string_view saved, const std::string& file);

// How the inputs fare against the goal, without keeping their frames.
Standing standing_of(const Scenario& scenario, std::string_view saved, const std::string& file);
Standing standing_of(const Scenario& scenario, std::span<const Command> commands);

// A replay only warns of a `trigger_hurt`; the search may have to keep out of it.
enum class Hurt : std::uint8_t { is_ignored, as_the_goal_says };
Standing standing_of(const Scenario& scenario, std::span<const Command> commands, Hurt hurt);

// The scenario that these inputs play in: see `as_loaded_by`. `root` is its file.
Scenario scenario_for(const Value& root, const Scenario& scenario, std::string_view saved,
                      const std::string& file);

// A script as it is, or a trace's inputs as a script.
std::string as_script(const Scenario& scenario, std::string_view saved, const std::string& file);

// Holds frames against the goal one by one, as a replay does.
class Referee {
 public:
  explicit Referee(const Scenario& scenario, Hurt hurt = Hurt::is_ignored);

  // Returns whether the run goes on.
  bool see(const Frame& frame);
  Verdict verdict() const { return verdict_; }
  const Progress& progress() const { return progress_; }
  Standing standing() const { return {{}, verdict_ == Verdict::reached, progress_.frame, score_}; }

 private:
  Goal goal_;
  Settings settings_;
  Vec3 position_;
  Progress progress_;
  Verdict verdict_ = Verdict::running;
  std::optional<double> score_;
};

}  // namespace strafeopt::goldsrc
