#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "formats/scenario.hpp"
#include "goldsrc/game/simulator.hpp"

namespace strafeopt {

// Half-Life or Counter-Strike, exactly, one command at a time. A copy forks the game; copies share the map,
// and may be stepped on different threads.
class Simulator {
 public:
  // At the scenario's start. Overrides have the form KEY=VALUE. Throws InputError for a bad scenario.
  explicit Simulator(const std::filesystem::path& scenario, const std::vector<std::string>& overrides = {})
      : scenario_(std::make_shared<const goldsrc::Scenario>(goldsrc::load_scenario(scenario, overrides))),
        state_(scenario_->start_state()) {}

  goldsrc::Events step(const goldsrc::Command& command) {
    return goldsrc::step(*scenario_->world, scenario_->settings, state_, command);
  }

  const goldsrc::Player& player() const { return state_.player; }

 private:
  std::shared_ptr<const goldsrc::Scenario> scenario_;
  goldsrc::SimState state_;
};

}  // namespace strafeopt
