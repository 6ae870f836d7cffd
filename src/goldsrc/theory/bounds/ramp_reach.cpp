// Up to its first touch of anything else, a run keeps to the limits for the ramp alone. So if nothing else
// lies within those limits, there is no such touch.

#include "goldsrc/theory/bounds/ramp_reach.hpp"

#include "goldsrc/game/world/region.hpp"
#include "goldsrc/theory/bounds/ramp.hpp"
#include "goldsrc/theory/bounds/survey.hpp"

namespace strafeopt::goldsrc {
namespace {

// The probe for the ground reaches 2 units down.
constexpr double kProbeMargin = 3;
constexpr int kBarrierTrials = 32;

// The heights that the envelope allows at any time. Sets the run's top speed.
frame::Interval heights_on_ramp(RampRun& run, const Vec3& start) {
  const frame::Rules& rules = run.rules;
  const double fall = rules.gravity * rules.tau;
  frame::Envelope envelope(start, run.start_velocity);
  frame::Interval heights = envelope.height;
  for (int frame = 0; frame < run.frames; ++frame) {
    // Before the envelope's own clamp can hide that the limit on velocity binds.
    run.top_speed = std::max(run.top_speed, envelope.full_speed + std::abs(fall) + rules.air.limit);
    envelope.advance(rules, {.solid = true, .slope = true});
    heights.include(envelope.height.low);
    heights.include(envelope.height.high);
  }
  if (fall <= 0) return heights;
  // Height costs energy. A collision part way through a frame gets less than the square of a frame's gravity
  // for nothing.
  const double energy =
      dot(run.start_velocity, run.start_velocity) + run.frames * (run.most_gain() + fall * fall);
  const double rounding = run.frames * rules.rounding * heights.magnitude();
  heights.high = std::min(heights.high, start.z + energy / (2 * rules.gravity) + rounding);
  return heights;
}

double longest_path(const RampRun& run, const std::vector<double>& speeds, const Vec3& start) {
  double path = 0;
  for (int frame = 1; frame <= run.frames; ++frame) {
    const double pushed = std::sqrt(speeds[frame - 1] * speeds[frame - 1] + run.most_gain());
    path += std::max(pushed, speeds[frame]) * run.rules.tau;
    path += (horizontal_length(start) + path) * run.rules.rounding;
  }
  return path;
}

// No run that stays in the box gets past an upright slab that is solid right across it, as a ramp is behind
// its face.
Box up_to_barriers(const Scene& scene, Box box, const Vec3& start) {
  for (const int axis : {0, 1}) {
    for (Vec3 Box::*side : {&Box::min, &Box::max}) {
      const double stride = ((box.*side)[axis] - start[axis]) / kBarrierTrials;
      for (int trial = 1; trial < kBarrierTrials && std::abs(stride) > 1; ++trial) {
        Box slab = box;
        slab.min[axis] = start[axis] + trial * stride - 0.5;
        slab.max[axis] = slab.min[axis] + 1;
        if (!is_all_solid(scene, Hull::standing, slab) || !is_all_solid(scene, Hull::ducked, slab)) continue;
        (box.*side)[axis] = (slab.*side)[axis];
        break;
      }
    }
  }
  return box;
}

}  // namespace

std::optional<double> most_speed_on_lone_ramp(const Scenario& scenario, const frame::Rules& rules,
                                              const Vec3& normal, int frames) {
  if (normal.z <= 0 || normal.z >= kFloorNormal || scenario.zero_ms || rules.air.size < 0)
    return std::nullopt;
  const Vec3 start = scenario.start.position;
  RampRun run{rules, normal, scenario.start.velocity, frames};
  run.rules.rounding += 4 * std::max(0.0, dot(normal, normal) - 1);
  const frame::Interval heights = heights_on_ramp(run, start);
  if (run.top_speed >= rules.max_velocity) return std::nullopt;

  const std::vector<double> speeds = most_speeds_on_ramp(run);
  const double radius = longest_path(run, speeds, start);
  const Box reach = Box{with_z(start, heights.low), with_z(start, heights.high)}.grown(
      {radius + 1, radius + 1, kProbeMargin});
  const Survey found = survey(scenario.scene(), up_to_barriers(scenario.scene(), reach, start));
  const bool is_alone = !found.lawless && !found.terrain.water && !found.terrain.ladder &&
                        !found.has_several_normals && found.normal == normal;
  return is_alone ? std::optional(speeds.back()) : std::nullopt;
}

}  // namespace strafeopt::goldsrc
