#pragma once

#include <span>

#include "goldsrc/search/routing/field.hpp"

namespace strafeopt::goldsrc {

// What a unit of missing height costs.
inline constexpr float kSecondsPerHeight = 0.01F;

// The ways to one of a goal's boxes.
struct Leg {
  Field field;
  // What follows the box: as in Way, and the direction in which to leave, if any.
  float run = 0;
  float rest = 0;
  Vec3f onward;
};

// What one way, taken on foot and through the air, is worth to a player who moves as this one does.
struct WayCost {
  const Player* player = nullptr;
  const Way* way = nullptr;
  float seconds = 0;
  // A penalty for lacking the height that the way needs.
  float shortfall = 0;
  float aim_x = 0;
  float aim_y = 0;
};

// How height is valued.
struct HeuristicVariant {
  constexpr HeuristicVariant(float worth = 0, bool times = false)
      : height_worth(worth), times_the_fall(times) {}

  // From 0 to 1: the share of a fall's energy that is expected to become speed.
  float height_worth;
  // Whether to count the wait for that fall, and the climb back to a box from below. That leads a narrow beam
  // well, but has a bias which a wide one does better without.
  bool times_the_fall;
};

// What the way costs of one batch have in common.
struct Terms {
  const Leg& leg;
  const Sprint& sprint;
  float gravity;
  float column_spacing;
  // As in HeuristicVariant.
  float height_worth;
  bool times_the_fall = false;
};

// Fills in each way cost from its player and way, to the same bits on every instruction set.
void cost_ways(const Terms& terms, std::span<WayCost> way_costs);

}  // namespace strafeopt::goldsrc
