#include "goldsrc/search/steering/edgebug.hpp"

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kDeepestFall = 4096;
constexpr double kGroundSnap = 2;
constexpr double kEdgePrecision = 0.02;

// How far a player at `from` would fall to a level floor.
std::optional<double> drop_to_floor(const Scene& scene, Hull hull, const Vec3& from) {
  const Trace below = trace(scene, hull, r(from), r(from - Vec3{0, 0, kDeepestFall}));
  return below.normal.z == 1 && !below.started_solid ? std::optional(from.z - below.end.z) : std::nullopt;
}

// The first floor found under the way ahead: how far along it was seen, and how far down.
std::optional<std::pair<double, double>> highest_floor_ahead(const Scene& scene, const Player& player,
                                                             const Vec3& direction) {
  std::optional<std::pair<double, double>> found;
  for (const double seconds : {0.0, 0.1, 0.2, 0.4}) {
    const double ahead = horizontal_length(player.velocity) * seconds;
    const auto drop = drop_to_floor(scene, player.hull(), player.position + direction * ahead);
    if (drop && (!found || *drop < found->second - 1)) found = {ahead, *drop};
  }
  return found;
}

}  // namespace

std::optional<EdgeAim> aim_at_edge(const Scene& scene, const Settings& settings, double tau,
                                   const Player& player, const Vec3& direction) {
  const double gravity = settings.gravity * player.gravity_scale;
  if (player.on_ground() || gravity < 1) return std::nullopt;
  const auto floor = highest_floor_ahead(scene, player, direction);
  if (!floor) return std::nullopt;
  const double drop = floor->second;
  const double rise = player.velocity.z;
  const double seconds = (rise + std::sqrt(rise * rise + 2 * gravity * drop)) / gravity;
  const double frames = std::floor(seconds / tau) + 1;
  const double last = (frames - 1) * tau;
  if (drop + rise * last - gravity * last * last / 2 <= kGroundSnap) return std::nullopt;

  const auto is_over_floor = [&](double ahead) {
    const auto there = drop_to_floor(scene, player.hull(), player.position + direction * ahead);
    return there && *there < drop + kGroundSnap;
  };
  double inside = floor->first;
  double outside = inside + (horizontal_length(player.velocity) + 200) * frames * tau;
  if (is_over_floor(outside)) return std::nullopt;
  while (outside - inside > kEdgePrecision) {
    const double middle = (inside + outside) / 2;
    (is_over_floor(middle) ? inside : outside) = middle;
  }
  // Half way between the hit and the end of its frame leaves the most room on both sides.
  return EdgeAim{inside / ((seconds + frames * tau) / 2), static_cast<int>(frames)};
}

double along_for_speed(frame::Push push, double speed, double wanted) {
  double slower = -1;
  double faster = frame::max_accel_cosine(push, speed);
  // Pushing less turns the player less than braking does, so it is preferred.
  const bool speeds_up = wanted >= speed;
  if (speeds_up) slower = frame::cosine_for(push.limit, speed);
  for (int round = 0; round < 20; ++round) {
    const double middle = (slower + faster) / 2;
    (frame::speed_after(push, speed, middle) < wanted ? slower : faster) = middle;
  }
  return speed * faster;
}

}  // namespace strafeopt::goldsrc
