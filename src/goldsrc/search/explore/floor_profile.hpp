#pragma once

#include <optional>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Where a walk cannot go on. Both points are of the feet, with the hull as far out as it is still held.
struct FloorBreak {
  enum class Kind : std::uint8_t { gap, ledge, drop };

  Kind kind = Kind::gap;
  Vec3 from;
  Vec3 to;
  // Of a drop: one counts only if it kills, or costs more than the goal allows.
  double damage = 0;

  // Between the two floors, as a map numbers its blocks.
  double gap() const { return horizontal_length(to - from) + kPlayerWidth; }
};

// Traces down to the floor all along the line between two places of the feet. A floor that the goal forbids,
// or that teleports, is none. Nothing if the floor is unbroken, or a wall is in the way.
std::optional<FloorBreak> first_break_in_floor(const Scenario& scenario, const Vec3& from, const Vec3& to);

}  // namespace strafeopt::goldsrc
