#pragma once

#include <memory>
#include <span>

#include "topdown/scenario.hpp"

class b2Body;
class b2World;

namespace strafeopt::topdown {

// The game in a Box2D world of its own.
class Game {
 public:
  explicit Game(const Scenario& scenario) : Game(scenario, scenario.start, scenario.walls) {}
  // Bodies restored from a snapshot have no contacts to warm-start from, so they move a little differently.
  Game(const Scenario& scenario, const Snapshot& from, std::span<const Box> walls);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  void step(Keys keys);
  Snapshot snapshot() const;

 private:
  void steer(Keys keys);

  const Scenario& scenario_;
  std::unique_ptr<b2World> world_;
  b2Body* player_ = nullptr;
  std::array<b2Body*, kMaxCrates> crates_{};
  int frame_;
};

// The start, then the state after each frame.
std::vector<Snapshot> play(const Scenario& scenario, std::span<const Keys> script);

}  // namespace strafeopt::topdown
