#include "stance/rules.hpp"

#include <numbers>

#include "core/vec3.hpp"

namespace strafeopt::stance {

const std::vector<std::string>& mode_names() {
  static const std::vector<std::string> names{"out_of_combat", "in_combat", "mounted", "swimming", "falling"};
  return names;
}

const std::vector<std::string>& stance_names() {
  static const std::vector<std::string> names{"walk",  "jog",    "sprint", "crouch",
                                              "crawl", "stride", "swim",   "gallop"};
  return names;
}

const std::vector<std::string>& move_names() {
  static const std::vector<std::string> names{"none", "forward", "back"};
  return names;
}

const std::vector<std::string>& action_names() {
  static const std::vector<std::string> names{"none", "jump",   "clamber",    "draw",  "sheathe",
                                              "swap", "attack", "quick_turn", "mount", "dismount"};
  return names;
}

double table_speed(Stance stance, double slope) {
  struct Row {
    double flat, up_20, down_30;
  };
  constexpr Row kTable[] = {{2.4, 1.9, 2.7}, {4.0, 3.2, 4.6}, {6.5, 5.0, 8.0}, {1.6, 1.3, 1.8},
                            {0.8, 0.6, 0.9}, {2.0, 1.6, 2.3}, {1.2, 1.2, 1.2}, {12.0, 9.0, 12.0}};
  const Row& row = kTable[static_cast<int>(stance)];
  const auto between = [](double from, double to, double share) {
    return from + (to - from) * std::min(share, 1.0);
  };
  if (stance == Stance::swim) return row.flat;
  if (slope > 20) return between(row.up_20, 0.55 * row.flat, (slope - 20) / 25);
  if (slope >= 0) return between(row.flat, row.up_20, slope / 20);
  if (slope >= -30) return between(row.flat, row.down_30, -slope / 30);
  return between(row.down_30, kDownhillCap, (-slope - 30) / (kSlideStart - 30));
}

double water_speed(Stance stance) { return stance == Stance::crawl ? 0.7 : 1.2; }

double slope_of(double rise, double run) {
  return rise == 0 ? 0 : r(std::atan2(rise, run) * (180 / std::numbers::pi));
}

}  // namespace strafeopt::stance
