#include "hltas/play/move_vector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "goldsrc/game/command.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

struct Slope {
  int rise = 0;
  int run = 1;
};

// The two fractions on either side of rise / run, which is at most 1: the last convergent of its continued
// fraction that fits in a command, and the furthest step from the one before toward the next.
std::pair<Slope, Slope> bracket_slope(double rise, double run) {
  Slope older{1, 0};
  Slope newer{0, 1};
  for (;;) {
    const double older_gap = std::abs(older.rise * run - older.run * rise);
    const double newer_gap = std::abs(newer.rise * run - newer.run * rise);
    const int room = (kMaxMove - older.run) / newer.run;
    const bool last = older_gap >= newer_gap * (room + 1) || room == 0;
    const int times = last ? room : std::max(1, static_cast<int>(older_gap / newer_gap));
    const Slope next{older.rise + times * newer.rise, older.run + times * newer.run};
    if (last) return {newer, next};
    older = std::exchange(newer, next);
  }
}

}  // namespace

MoveVector nearest_move_vector(double forward, double right) {
  const double rise = std::min(std::abs(forward), std::abs(right));
  const double run = std::max(std::abs(forward), std::abs(right));
  const auto error = [&](const Slope& slope) {
    return std::abs(slope.rise * run - slope.run * rise) /
           std::sqrt(slope.rise * slope.rise + slope.run * slope.run);
  };
  const auto [one, other] = bracket_slope(rise, run);
  const Slope best = error(one) <= error(other) ? one : other;
  const int scale = kMaxMove / best.run;
  int ahead = best.run * scale;
  int aside = best.rise * scale;
  if (std::abs(right) > std::abs(forward)) std::swap(ahead, aside);
  return {forward < 0 ? -ahead : ahead, right < 0 ? -aside : aside, error(best)};
}

}  // namespace strafeopt::goldsrc::hltas
