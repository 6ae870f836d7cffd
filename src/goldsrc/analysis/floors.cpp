#include "goldsrc/analysis/floors.hpp"

#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/search/explore/footing.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kLongestStride = 8;
constexpr double kShortestStride = 1.0 / 16;
// What a duck in the air lifts the feet by.
constexpr double kTuck = half_height(Hull::standing) - half_height(Hull::ducked);

struct Underfoot {
  enum class Kind : std::uint8_t { floor, wall, nothing };

  Kind kind = Kind::nothing;
  Vec3 feet;
};

Underfoot underfoot(const Scenario& scenario, const Scene& scene, const Vec3& feet) {
  const Vec3 lift{0, 0, half_height(Hull::ducked)};
  const auto down_from = [&](double height) {
    return trace(scene, Hull::ducked, r(feet + lift + Vec3{0, 0, height}),
                 r(feet + lift - Vec3{0, 0, scenario.settings.step_size + 1}));
  };
  Trace down = down_from(scenario.settings.step_size + 0.5);
  // Under a low roof there is no room for a step.
  if (down.started_solid) down = down_from(0.5);
  if (down.started_solid) return {Underfoot::Kind::wall, feet};
  const Vec3 found = down.end - lift;
  if (down.normal.z < kFloorNormal || is_forbidden_footing(scenario, found)) return {};
  return {Underfoot::Kind::floor, found};
}

// One stride over the floor that ends nearer to the target: straight, along an axis, or along a slanting
// edge.
bool stride_towards(const Scenario& scenario, Vec3& feet, const Vec3& target, double stride) {
  const double apart = horizontal_length(target - feet);
  if (apart < stride) return false;
  const Vec3 ahead = horizontal(target - feet) * (1 / apart);
  const Vec3 left{-ahead.y, ahead.x, 0};
  for (const Vec3& way : {ahead, Vec3{std::copysign(1.0, ahead.x), 0, 0},
                          Vec3{0, std::copysign(1.0, ahead.y), 0}, ahead * 0.6 + left * 0.8,
                          ahead * 0.6 - left * 0.8, ahead * 0.28 + left * 0.96, ahead * 0.28 - left * 0.96}) {
    const Vec3 next = feet + way * stride;
    if (horizontal_length(target - next) > apart - stride / 1024) continue;
    const Underfoot found = underfoot(scenario, scenario.scene(), next);
    if (found.kind != Underfoot::Kind::floor) continue;
    feet = found.feet;
    return true;
  }
  return false;
}

}  // namespace

bool has_floor(const Scenario& scenario, const Vec3& feet) {
  return underfoot(scenario, scenario.scene(), feet).kind == Underfoot::Kind::floor;
}

double room_ahead(const Scenario& scenario, const Scene& scene, const Vec3& feet, const Vec3& direction,
                  double limit) {
  Vec3 place = feet;
  double room = 0;
  for (double stride = kLongestStride; stride >= kShortestStride && room < limit;) {
    const Underfoot found = underfoot(scenario, scene, place + direction * stride);
    if (found.kind == Underfoot::Kind::wall) return limit;
    if (found.kind == Underfoot::Kind::nothing) {
      stride /= 2;
    } else {
      place = found.feet;
      room += stride;
    }
  }
  return std::min(room, limit);
}

double room_around(const Scenario& scenario, const Scene& scene, const Vec3& feet) {
  double room = kWidestMargin;
  for (const double x : {0, -1, 1}) {
    for (const double y : {0, -1, 1}) {
      if (x != 0 || y != 0) room = room_ahead(scenario, scene, feet, unit({x, y, 0}), room);
    }
  }
  return room;
}

double Crossing::gap() const {
  const Vec3 way = horizontal(to - from);
  const double width = length(way);
  return width < 1 ? 0 : width + kPlayerWidth * (std::abs(way.x) + std::abs(way.y)) / width;
}

double jump_reach(const Settings& settings) {
  const double speed = settings.rules().jump_speed();
  return speed * speed / (2 * std::max(settings.gravity, 1.0)) + kTuck;
}

double Crossing::difficulty(const Settings& settings) const {
  const double gravity = std::max(settings.gravity, 1.0);
  const double rise = to.z - from.z;
  const double reach = jump_reach(settings);
  const double seconds =
      settings.rules().jump_speed() / gravity + std::sqrt(2 * std::max(0.0, reach - rise) / gravity);
  return std::max(horizontal_length(to - from) / seconds / std::max(settings.speed_limit(), 1.0),
                  rise / reach);
}

Crossing narrowest_crossing(const Scenario& scenario, const Vec3& from, const Vec3& to) {
  Crossing crossing{from, to};
  for (double stride = kLongestStride; stride >= kShortestStride;) {
    const bool near_moved = stride_towards(scenario, crossing.from, crossing.to, stride);
    const bool far_moved = stride_towards(scenario, crossing.to, crossing.from, stride);
    if (!near_moved && !far_moved) stride /= 2;
  }
  return crossing;
}

}  // namespace strafeopt::goldsrc
