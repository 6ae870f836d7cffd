#pragma once

#include <box2d/b2_world.h>

#include <span>

#include "topdown/scenario.hpp"

namespace strafeopt::topdown {

// The game in a Box2D world of its own.
class Game {
 public:
  explicit Game(const Scenario& scenario) : Game(scenario, scenario.start, scenario.walls) {}
  // Bodies restored from a snapshot have no contacts to warm-start from, so they move a little differently.
  Game(const Scenario& scenario, const Snapshot& from, std::span<const Box> walls);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void step(Keys keys);
  Snapshot snapshot() const;

 private:
  void steer(Keys keys);

  const Scenario& scenario_;
  // 100 kB. On the heap, the search's world for each frame would have it grow and shrink by system calls.
  b2World world_{b2Vec2{0, 0}};
  b2Body* player_ = nullptr;
  std::array<b2Body*, kMaxCrates> crates_{};
  int frame_;
};

// The start, then the state after each frame.
std::vector<Snapshot> play(const Scenario& scenario, std::span<const Keys> script);

}  // namespace strafeopt::topdown
