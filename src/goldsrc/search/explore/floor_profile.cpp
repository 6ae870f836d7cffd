#include "goldsrc/search/explore/floor_profile.hpp"

#include <utility>

#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/search/explore/footing.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kProfileStep = 4;
// A plain jump gets out of a hollow this deep, and a run carries over a crack this wide.
constexpr double kJumpableDepth = 45;
constexpr double kLeastGap = 16;

}  // namespace

std::optional<FloorBreak> first_break_in_floor(const Scenario& scenario, const Vec3& from, const Vec3& to) {
  const double lift = half_height(Hull::ducked);
  const double top = std::max(from.z, to.z) + lift + 2;
  const double bottom = std::min(from.z, to.z) + lift - kJumpableDepth;
  const int steps = 1 + static_cast<int>(horizontal_length(to - from) / kProfileStep);
  std::optional<Vec3> last;
  for (int index = 0; index <= steps; ++index) {
    const Vec3 place = from + (to - from) * (1.0 * index / steps);
    const auto trace_from = [&](double height) {
      return trace(scenario.scene(), Hull::ducked, r(with_z(place, height)), r(with_z(place, bottom)));
    };
    Trace down = trace_from(top);
    // What a jump gets over is floor too.
    if (down.started_solid) down = trace_from(top + kJumpableDepth);
    if (down.started_solid) return std::nullopt;
    const Vec3 feet = down.end - Vec3{0, 0, lift};
    if (down.normal.z < kFloorNormal || is_forbidden_footing(scenario, feet)) continue;
    const Vec3 before = std::exchange(last, feet).value_or(feet);
    const Vec3 way = feet - before;
    const double speed = std::sqrt(std::max(0.0, -2 * scenario.settings.gravity * way.z));
    const double damage = std::max(0.0, scenario.settings.rules().fall_damage(speed));
    if (damage >= scenario.start.health || damage > scenario.goal.max_fall_damage)
      return FloorBreak{FloorBreak::Kind::drop, before, feet, damage};
    if (way.z > std::max({kJumpableDepth, scenario.settings.step_size, horizontal_length(way) / 2}))
      return FloorBreak{FloorBreak::Kind::ledge, before, feet};
    if (horizontal_length(way) > kLeastGap) return FloorBreak{FloorBreak::Kind::gap, before, feet};
  }
  return std::nullopt;
}

}  // namespace strafeopt::goldsrc
