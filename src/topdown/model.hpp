#pragma once

#include <memory>

#include "core/model.hpp"
#include "core/travel_field.hpp"
#include "topdown/scenario.hpp"

namespace strafeopt::topdown {

// The game as the search sees it. Every frame runs in a new Box2D world: a reused one would keep impulses,
// sleep timers and an order of contacts from whatever state its thread had stepped before.
class TopDown {
 public:
  using State = Snapshot;
  using Control = Keys;

  // The scenario must outlive the model.
  explicit TopDown(const Scenario& scenario);

  State start() const { return start_; }
  Pace pace() const;
  void controls(const State& state, int frames, std::vector<Control>& controls) const;
  Outcome advance(State& state, Control keys, int frames) const;
  Place place(const State& state) const;
  Control vary(Control keys, Random random) const;

  TopDown starting_from(const State& state) const;

 private:
  State stepped(const State& state, Keys keys) const;
  double seconds_left(const State& state) const;
  double seconds_to_run(const Motion& player, const Vec3& aim, double distance) const;
  double seconds_to_deliver(const State& state) const;

  const Scenario* scenario_;
  State start_;
  // The way round the walls to the box to reach, if there is one.
  std::shared_ptr<const TravelField> way_;
};

}  // namespace strafeopt::topdown
