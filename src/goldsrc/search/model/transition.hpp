#pragma once

#include "goldsrc/lanes/scene_cache.hpp"
#include "goldsrc/search/model/search_state.hpp"
#include "goldsrc/search/routing/sprint.hpp"
#include "goldsrc/search/steering/control.hpp"
#include "goldsrc/search/steering/hand_driver.hpp"

namespace strafeopt::goldsrc {

// What a control does to a state, a frame at a time.
class Transition {
 public:
  // `given_script` holds the commands that Control::scripted refers to.
  explicit Transition(const Scenario& given, std::span<const Command> given_script = {});

  SearchState start() const;
  // One frame in the scalar simulator. Sets the outcome's status, and its cost if the run has finished.
  void step_frame(SearchState& state, const Control& control, Outcome& outcome) const;
  // The commands that the controls give, a frame each, on the whole scene.
  std::vector<Command> commands(std::span<const Control> controls) const;

  // The driver's command, as near as a person could give it if one must.
  Command command_for(const Scene& near, const SearchState& state, const Control& control) const;
  // Under a person's limits, after a frame: moves the hands, and tells whether the feet kept their margins.
  bool follow_by_hand(SearchState& state, const Player& before, const Command& command,
                      const Events& events) const;

  // Where a player is likely to stay for some frames.
  Box path_of(const SearchState& state, int frames) const;
  // A free region within a box, clear also of every box that the goal cares about.
  bool find_region(FreeRegion& region, const SearchState& state, bool ducked, const Box& within) const;
  void exclude_goal(FreeRegion& region, const SearchState& state) const;

  const Scenario scenario;
  const std::vector<Command> script;
  const Sprint sprint;
  const Driver driver;
  const LocalStepper stepper;
  // Under a person's limits.
  const std::optional<HandDriver> hand_driver;

 private:
  // The command, with a press added if that would end the run.
  Command with_last_press(const SearchState& state, const Command& command) const;
  void run_command(SearchState& state, const Command& command, Outcome& outcome, bool is_plain = false) const;
};

}  // namespace strafeopt::goldsrc
