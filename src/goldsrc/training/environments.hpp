#pragma once

#include "goldsrc/search/model/batch_stepper.hpp"
#include "goldsrc/training/action.hpp"
#include "goldsrc/training/compass.hpp"
#include "goldsrc/training/observation.hpp"

namespace strafeopt::goldsrc {

struct EnvironmentOptions {
  std::size_t count = 1;
  // The frames of a step.
  int hold = 1;
  Steering steering = Steering::angle;
  // Where an episode is cut off; 0 leaves that to the search's own limit.
  int max_frames = 0;
  // The most by which a reset changes each horizontal component of the start's velocity.
  double start_noise = 0;
  std::vector<Vec3> rays;
};

// Where a step puts its results: a row or an item for each game.
struct Feedback {
  float* observations;
  double* rewards;
  bool* terminated;
  bool* truncated;
  // NaN unless the game has just reached the goal.
  double* scores;
};

// Many games of one scenario for agents to learn in, stepped side by side in the lanes. A game that has ended
// spends its next step on a reset. docs/learning.md defines the rewards.
class Environments {
 public:
  // The scenario must have a goal.
  Environments(Scenario scenario, EnvironmentOptions options);

  const Scenario& scenario() const { return transition_.scenario; }
  std::size_t count() const { return games_.size(); }
  std::size_t observation_size() const { return observer_.size(); }
  std::uint64_t simulated_frames() const { return simulated_frames_; }

  // A game's starts depend on the seed and its own number alone.
  void reset(std::uint64_t seed, float* observations);
  void step(std::span<const Action> actions, const Feedback& feedback);
  // The lanes' part of `step`, with no rewards and no observations.
  void advance(std::span<const Action> actions);

  // What one game's actions send from the scenario's own start, up to the end of its episode.
  std::vector<Command> commands(std::span<const Action> actions) const;

 private:
  struct Episode {
    Random random{0};
    std::uint16_t facing = 0;
    bool is_over = false;
    // As the step before left them.
    bool is_before_timer = false;
    double cost = 0;
    double seconds_to_go = 0;
    double first_cost = 0;
  };

  std::uint16_t start_facing(const Player& player) const;
  void restart(SearchChild& game, Episode& episode) const;
  // Gives the game its control. If that presses a button, runs that frame and returns its command.
  std::optional<Command> begin_step(SearchChild& game, std::uint16_t facing, const Action& action) const;
  void run_press(SearchChild& game, const Command& command) const;
  void finish_step_alone(SearchChild& game) const;

  double reward(const SearchChild& game, Episode& episode, double seconds_to_go) const;
  double cost_of_failure(const Episode& episode) const;
  double score(const SearchChild& game) const;

  EnvironmentOptions options_;
  Transition transition_;
  Compass compass_;
  int max_frames_;
  Observer observer_;
  SearchState start_;
  std::vector<Slot> buttons_;
  std::vector<SearchChild> games_;
  std::vector<Episode> episodes_;
  BatchStepper<SearchChild> stepper_;
  std::uint64_t simulated_frames_ = 0;
};

}  // namespace strafeopt::goldsrc
