#include "goldsrc/theory/policies/surfaces.hpp"

#include <fmt/core.h>

#include <numbers>

#include "core/error.hpp"
#include "frame/balance.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kSurfaceReach = 64;
// How far below the start a ramp may lie.
constexpr double kLongestDrop = 8192;
constexpr double kTouching = 1;
// Each unit of height lost asks for this much upward speed, up to the most.
constexpr double kHeightGain = 5;
constexpr double kMostClimb = 20;

bool is_ramp_normal(const Vec3& normal) { return normal.z >= 0.01 && normal.z < kFloorNormal; }
bool is_wall_normal(const Vec3& normal) { return std::abs(normal.z) < 0.01; }

// A face, with the two horizontal directions that matter on it.
struct Surface {
  Vec3 normal;
  double distance = 0;
  Vec3 inward;
  Vec3 along;
};

std::optional<Surface> nearest_surface(const PolicyView& view, bool (*wanted)(const Vec3&), double reach,
                                       double drop) {
  const Player& player = view.player();
  std::optional<Surface> nearest;
  for (const Vec3& probe :
       {Vec3{0, 0, -drop}, {reach, 0, 0}, {-reach, 0, 0}, {0, reach, 0}, {0, -reach, 0}}) {
    const Trace hit =
        trace(view.scenario().scene(), player.hull(), player.position, r(player.position + probe));
    if (hit.fraction == 1 || hit.normal == Vec3f{} || !wanted(hit.normal)) continue;
    const Vec3 inward = horizontal(hit.normal) * (-1 / horizontal_length(hit.normal));
    const double ahead = dot(to_the_left(inward), view.heading());
    const Surface surface{hit.normal, -hit.fraction * dot(probe, hit.normal), inward,
                          to_the_left(inward) * (ahead < 0 ? -1 : 1)};
    // Of two walls, follow the one beside the path before the one across it.
    const auto rank = [&](const Surface& s) { return s.distance - reach * dot(s.along, view.heading()); };
    if (!nearest || rank(surface) < rank(*nearest)) nearest = surface;
  }
  return nearest;
}

Surface first_ramp(const PolicyView& start, const std::string& solver) {
  if (const auto ramp = nearest_surface(start, is_ramp_normal, kSurfaceReach, kLongestDrop)) return *ramp;
  throw InputError({"--solver " + solver}, "there is no ramp beside or below the start",
                   "start on a slope too steep to stand on, or choose another solver");
}

// Rounding stops a surfer dead on a few yaws, and the next one usually goes through.
Command first_that_moves(PolicyView& view, int yaw) {
  for (int offset = 0; offset<32; offset = offset> 0 ? -offset : 1 - offset) {
    const Command command = view.forward(yaw + offset);
    if (!stopped_dead(view.attempt(command))) return command;
  }
  return view.forward(yaw);
}

double gravity_step(const PolicyView& view) {
  return view.player().gravity_scale * view.scenario().settings.gravity * view.tau();
}

// The push into the ramp after which the collision leaves the vertical speed `climb`.
double push_for_climb(const PolicyView& view, const Surface& ramp, double climb) {
  const Vec3 v = view.player().velocity - Vec3{0, 0, gravity_step(view) / 2};
  return (climb - v.z + dot(v, ramp.normal) * ramp.normal.z) /
         (horizontal_length(ramp.normal) * ramp.normal.z);
}

Command hold_height(PolicyView& view, const Surface& ramp, double height) {
  const Player& player = view.player();
  const double climb = std::clamp((height - player.position.z) * kHeightGain, -kMostClimb, kMostClimb);
  const double need = push_for_climb(view, ramp, climb);
  if (need <= 0) return view.no_keys(nearest_yaw(ramp.along));

  // Speed into the ramp uses up the limit as speed along it does, by the sine of the angle sought.
  const frame::Push push = view.push();
  const double speed = dot(player.velocity, ramp.along);
  double cosine = 0;
  for (int round = 0; round < 3; ++round) {
    const frame::Push left{push.limit - dot(player.velocity, ramp.inward) * frame::sine_of(cosine),
                           push.size};
    cosine = frame::balance_cosine(left, speed, need).value_or(frame::strongest_cosine(left, speed));
  }
  return first_that_moves(view, yaw_between(ramp.along, ramp.inward, cosine));
}

Command strafe_along(PolicyView& view, const Surface& wall) {
  const Vec3 velocity = view.velocity_before_push();
  frame::Push push = view.push();
  push.limit -= std::clamp(dot(velocity, wall.inward), 0.0, push.limit);
  const int ideal =
      yaw_between(wall.along, wall.inward, frame::wallstrafe_cosine(push, dot(velocity, wall.along)));
  std::pair best{-kUnlimited, ideal};
  for (int yaw = ideal - 2; yaw <= ideal + 2; ++yaw) {
    best = std::max(best, {dot(view.attempt(view.forward(yaw)).player.velocity, wall.along), yaw});
  }
  return view.forward(best.second);
}

// The fastest strafe that keeps to `course`, for where a wall has ended.
Command strafe_straight(const PolicyView& view, const Vec3& course) {
  const Vec3 ahead = view.heading();
  const Vec3 aside = to_the_left(ahead) * (dot(to_the_left(ahead), course) < 0 ? -1 : 1);
  const double cosine = frame::max_accel_cosine(view.push(), length(view.velocity_before_push()));
  return view.forward(yaw_between(ahead, aside, cosine));
}

}  // namespace

Policy coast_policy(const Scenario& scenario) {
  const auto yaw = static_cast<int>(std::lround(scenario.start_yaw / kDegreesPerStep));
  return [yaw](PolicyView& view) { return view.no_keys(yaw); };
}

Policy balance_policy(const Scenario& scenario) {
  const PolicyView start(scenario, scenario.start);
  const Surface first = first_ramp(start, "balance");
  const double need = gravity_step(start) * horizontal_length(first.normal) / first.normal.z;
  const double speed = dot(scenario.start.velocity, first.along);
  if (!start.on_ground() && !frame::balance_cosine(start.push(), speed, need)) {
    throw InputError(
        {"--solver balance"}, "the ramp cannot be held with these settings",
        fmt::format("`strafeopt angle balance --speed {:.0f} --slope {:.2f}`, with the same settings, "
                    "says what would hold it",
                    speed, std::asin(first.normal.z) * 180 / std::numbers::pi));
  }
  return [height = std::optional<double>()](PolicyView& view) mutable {
    const auto ramp = nearest_surface(view, is_ramp_normal, kSurfaceReach, kSurfaceReach);
    if (!ramp || ramp->distance > kTouching) return view.no_keys(nearest_yaw(view.heading()));
    if (!height) height = view.player().position.z;
    return hold_height(view, *ramp, *height);
  };
}

Policy wallstrafe_policy(const Scenario& scenario) {
  const auto first = nearest_surface({scenario, scenario.start}, is_wall_normal, kSurfaceReach, 1);
  if (!first) {
    throw InputError({"--solver wallstrafe"},
                     fmt::format("there is no wall within {} units of the start", kSurfaceReach),
                     "start beside an upright wall, or choose another solver");
  }
  return [course = first->along](PolicyView& view) mutable {
    const auto wall = nearest_surface(view, is_wall_normal, kSurfaceReach, 1);
    if (!wall) return strafe_straight(view, course);
    course = wall->along;
    return strafe_along(view, *wall);
  };
}

Policy slide_policy(const Scenario& scenario) {
  first_ramp({scenario, scenario.start}, "slide");
  return [](PolicyView& view) {
    const Vec3 ahead = view.heading();
    const Command idle = view.no_keys(nearest_yaw(ahead));
    const Frame coasted = view.attempt(idle);
    if (!stopped_dead(coasted) || !is_ramp_normal(coasted.events.contact)) return idle;
    // The least push there is, away from the ramp.
    const Vec3 aside = to_the_left(ahead) * (dot(to_the_left(ahead), coasted.events.contact) < 0 ? -1 : 1);
    const double speed = horizontal_length(view.player().velocity);
    return first_that_moves(view, yaw_between(ahead, aside, frame::cosine_for(view.push().limit, speed)));
  };
}

}  // namespace strafeopt::goldsrc
