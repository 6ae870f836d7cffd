#include "engine/goldsrc/run_details.hpp"

#include <cmath>
#include <map>

#include "engine/goldsrc/inputs.hpp"
#include "goldsrc/analysis/gaze.hpp"
#include "goldsrc/analysis/visits.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

// In units and in degrees.
constexpr double kPoseTolerance = 0.05;

// The page knows an entity by its model, so those that share one are left out.
std::map<int, int> slots_by_model(const Level& level) {
  std::map<int, int> slots;
  for (int slot = 1; slot < std::ssize(level.blueprints); ++slot) {
    const auto [entry, is_new] = slots.emplace(level.blueprints[slot].model, slot);
    if (!is_new) entry->second = -1;
  }
  std::erase_if(slots, [](const auto& entry) { return entry.first < 1 || entry.second < 0; });
  return slots;
}

view::Pose drawn_pose(const Level& level, const WorldState& state, int slot) {
  const BrushPose pose = pose_of(level, state, slot);
  // Water and illusions are never solid, yet they are there.
  const bool can_vanish =
      pose_of(level, level.start, slot).is_solid || level.blueprints[slot].kind == EntityKind::wall_toggle;
  return {pose.origin, pose.angles, pose.is_solid || !can_vanish};
}

// Keeps a key only where an entity's speed changes, since a fan or a train may move on every frame.
class MotionRecorder {
 public:
  // The entity has stood at `pose` from the start to this frame.
  MotionRecorder(int model, const view::Pose& pose, int frame, double time)
      : motion_{model, {{0, pose}, {frame, pose}}}, last_time_(time) {}

  void see(int frame, double time, const view::Pose& pose) {
    auto& keys = motion_.keys;
    const view::Pose& from = keys[keys.size() - 2].pose;
    const double span = time - from_time_;
    const bool is_steady = length(from.origin + velocity_ * span - pose.origin) < kPoseTolerance &&
                           length(from.angles + spin_ * span - pose.angles) < kPoseTolerance;
    if (is_steady && pose.solid == from.solid && pose.solid == keys.back().pose.solid) {
      keys.back() = {frame, pose};
    } else {
      const double rate = time > last_time_ ? 1 / (time - last_time_) : 0;
      velocity_ = (pose.origin - keys.back().pose.origin) * rate;
      spin_ = (pose.angles - keys.back().pose.angles) * rate;
      from_time_ = last_time_;
      keys.push_back({frame, pose});
    }
    last_time_ = time;
  }

  const view::Motion& motion() const { return motion_; }

 private:
  view::Motion motion_;
  // Of the last two keys.
  double from_time_ = 0;
  double last_time_ = 0;
  Vec3 velocity_;
  Vec3 spin_;
};

std::vector<view::Motion> motions_in(const Level& level, const WorldState& start,
                                     std::span<const Frame> frames) {
  const auto slots = slots_by_model(level);
  std::map<int, MotionRecorder> recorders;
  int number = 0;
  double time = 0;
  for (const Frame& frame : frames) {
    for (const BrushPose& pose : changed_poses(level, frame.world)) {
      if (!slots.contains(pose.model) || recorders.contains(pose.slot)) continue;
      recorders.try_emplace(pose.slot, pose.model, drawn_pose(level, start, pose.slot), number, time);
    }
    ++number;
    time += frame.command.msec / 1000.0;
    for (auto& [slot, recorder] : recorders) recorder.see(number, time, drawn_pose(level, frame.world, slot));
  }
  std::vector<view::Motion> motions;
  motions.reserve(recorders.size());
  for (const auto& entry : recorders) motions.push_back(entry.second.motion());
  return motions;
}

}  // namespace

void pose_at_start(const Scenario& scenario, std::vector<view::Part>& parts) {
  const Level* level = scenario.world->level.get();
  if (level == nullptr) return;
  const auto slots = slots_by_model(*level);
  for (view::Part& part : parts) {
    if (slots.contains(part.model))
      part.pose = drawn_pose(*level, scenario.start_world, slots.at(part.model));
  }
}

view::RunDetails run_details(const Scenario& scenario, std::span<const Frame> frames) {
  const Player& start = scenario.start;
  view::RunDetails details{.readings = {{0, start.eye, start.stamina, start.health}}};
  Referee referee(scenario);
  for (const Frame& frame : frames) {
    const bool goes_on = referee.see(frame);
    details.readings.push_back({std::remainder(frame.command.pitch * kDegreesPerStep, 360), frame.player.eye,
                                frame.player.stamina, frame.player.health});
    if (referee.progress().timer_start > 0)
      details.readings.back().timer = referee.progress().timer_ms / 1000.0;
    if (!goes_on) break;
  }
  frames = frames.first(details.readings.size() - 1);
  auto reading = details.readings.begin();
  for (const Gaze& gaze : gaze_along_route(scenario, frames)) {
    reading->gaze_pitch = gaze.pitch;
    reading++->gaze_yaw = gaze.yaw;
  }
  if (const Level* level = scenario.world->level.get())
    details.motions = motions_in(*level, scenario.start_world, visits_of(scenario, frames)[0].frames);
  return details;
}

}  // namespace strafeopt::goldsrc
