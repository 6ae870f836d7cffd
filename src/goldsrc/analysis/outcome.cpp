#include "goldsrc/analysis/outcome.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "goldsrc/analysis/jumps.hpp"
#include "goldsrc/analysis/run_notes.hpp"
#include "goldsrc/analysis/techniques.hpp"
#include "goldsrc/analysis/visits.hpp"
#include "goldsrc/game/campaign/tour.hpp"

namespace strafeopt::goldsrc {
namespace {

std::string keys_of(const Command& command) {
  const std::pair<bool, const char*> keys[] = {{command.forward > 0, "forward"},
                                               {command.forward < 0, "back"},
                                               {command.side < 0, "left"},
                                               {command.side > 0, "right"},
                                               {command.up > 0, "up"},
                                               {command.up < 0, "down"},
                                               {(command.buttons & kJump) != 0, "jump"},
                                               {(command.buttons & kDuck) != 0, "duck"},
                                               {(command.buttons & kUse) != 0, "use"},
                                               {(command.buttons & kAttack) != 0, "attack"},
                                               {(command.buttons & kAttack2) != 0, "attack2"}};
  std::string text;
  for (const auto& [down, name] : keys) {
    if (down) text += (text.empty() ? "" : " ") + std::string(name);
  }
  return text;
}

std::string state_of(const Player& player, const Events& events) {
  const char* medium = player.stuck              ? "stuck"
                       : player.climbing         ? "ladder"
                       : player.water_level >= 2 ? "water"
                       : player.on_ground()      ? "ground"
                       : events.has(kHitRamp)    ? "ramp"
                                                 : "air";
  return std::string(medium) + (player.ducked ? ", ducked" : "");
}

Sample sample_of(const Frame& frame, double time) {
  const auto& [command, player, events, world] = frame;
  const int marks = (events.has(kJumped | kWaterJumped) ? kJumpMark : 0) |
                    (player.ducked || events.has(kDucktapped) ? kDuckMark : 0) |
                    (events.has(kHitRamp) ? kRampMark : 0) |
                    (events.has(kTeleported | kArrived) ? kTeleportMark : 0);
  return {time,
          player.position,
          player.velocity,
          command.yaw * kDegreesPerStep,
          keys_of(command),
          state_of(player, events),
          static_cast<std::uint8_t>(marks)};
}

std::string reason_for(Verdict verdict, const Goal& goal, const Progress& progress) {
  const auto on_frame = [&](const std::string& what) {
    return fmt::format("{} on frame {}", what, progress.frame);
  };
  if (const auto reason = trick_miss(goal, progress, verdict)) return *reason;
  if (verdict == Verdict::stuck) return on_frame("the player is stuck in a solid");
  if (verdict == Verdict::dead) return on_frame("the player dies");
  if (verdict == Verdict::left_level) return on_frame("the player leaves the level");
  if (verdict == Verdict::blasted)
    return on_frame("a blast reaches the player, with a random harm that world.blasts does not give,");
  if (verdict == Verdict::reloaded) return on_frame("the map loads the last save");
  if (verdict == Verdict::kept_out) return on_frame("the player enters a keep-out box");
  if (verdict == Verdict::fell)
    return on_frame(fmt::format("fall damage comes to {:.1f}", progress.fall_damage));
  if (goal.is_timed() && progress.timer_start == 0) return "the start button is never pressed";
  if (progress.waypoint < std::ssize(goal.waypoints)) {
    return fmt::format("waypoint {} is not reached", progress.waypoint + 1);
  }
  return verdict == Verdict::unmet ? "the conditions on arrival do not hold" : "the inputs end first";
}

// Follows the closest approach to whichever box is next.
class Approach {
 public:
  void see(const Goal& goal, const Progress& progress, const Vec3& position) {
    const Box* box = next_box(goal, progress);
    const double distance = box != nullptr ? box->distance(position) : 0;
    if (box == box_ && box != nullptr && distance >= closest_.distance) return;
    box_ = box;
    closest_ = {distance, progress.frame, position, {}};
  }

  Miss miss(Verdict verdict, const Goal& goal, const Progress& progress) const {
    const bool was_inside = box_ != nullptr && closest_.distance == 0 && !goal.arrival.asks_nothing();
    Miss result = closest_;
    result.reason =
        reason_for(verdict == Verdict::running && was_inside ? Verdict::unmet : verdict, goal, progress);
    return result;
  }

 private:
  const Box* box_ = nullptr;
  Miss closest_;
};

void note_visit(const Visit& visit, bool names_map, Run& run) {
  const std::string prefix = names_map ? one_line(visit.scenario.world->level->source->name) + ": " : "";
  for (const auto& warnings :
       {entity_warnings(visit.scenario, visit.frames, visit.first), campaign_warnings(visit)}) {
    for (const std::string& warning : warnings) run.warnings.push_back(prefix + warning);
  }
  for (std::string& cue : assumed_cues(visit)) run.assumed_cues.push_back(std::move(cue));
  for (std::string& name : techniques_in(visit.scenario, visit.frames)) {
    if (std::find(run.techniques.begin(), run.techniques.end(), name) == run.techniques.end())
      run.techniques.push_back(std::move(name));
  }
}

}  // namespace

Run judge_run(const Scenario& scenario, std::span<const Frame> frames) {
  // The search keeps out of a trigger_hurt, but a given run may well survive one.
  Goal goal = scenario.goal;
  bool warn_of_hurt = std::exchange(goal.avoid_hurt, false);
  goal.avoid_burns = false;
  if (goal.entity) goal.entity->is_strict = false;
  Run run;
  run.samples.push_back(sample_of({{}, scenario.start, {}}, 0));
  run.samples[0].yaw = scenario.start_yaw;
  Progress progress;
  Approach approach;
  approach.see(goal, progress, scenario.start.position);
  Verdict verdict = Verdict::running;
  std::int64_t msec = 0;
  for (const Frame& frame : frames) {
    const Vec3 before = run.samples.back().position;
    msec += frame.command.msec;
    run.samples.push_back(sample_of(frame, static_cast<double>(msec) / 1000));
    verdict = judge(goal, progress, frame.player, frame.events);
    if (frame.events.has(kArrived) && verdict == Verdict::running && !goal.level.empty()) {
      aim_at_next_map(goal, world_in(*scenario.world, frame.world), frame.world);
      approach = {};
    }
    approach.see(goal, progress, frame.player.position);
    if (frame.events.has(kHurt) && !frame.events.has(kHurtCounted) && std::exchange(warn_of_hurt, false)) {
      run.warnings.push_back(fmt::format(
          "the player touches a trigger_hurt on frame {}; its damage is not modelled", progress.frame));
    }
    if (verdict == Verdict::reached)
      run.score = score_of(goal, scenario.settings, progress, before, frame.player);
    if (verdict != Verdict::running) break;
  }
  run.reached = verdict == Verdict::reached;
  if (!run.reached && (goal.is_set() || verdict == Verdict::stuck || verdict == Verdict::dead ||
                       verdict == Verdict::blasted || verdict == Verdict::reloaded))
    run.miss = approach.miss(verdict, goal, progress);
  if (run.reached && goal.is_timed()) run.timer = progress.timer_ms / 1000.0;
  if (verdict == Verdict::left_level && !run.miss)
    run.warnings.push_back(reason_for(verdict, goal, progress));
  frames = frames.first(run.frames());
  for (const Visit& visit : visits_of(scenario, frames))
    note_visit(visit, scenario.start_world.tour != nullptr, run);
  for (std::string& warning : landmark_warnings(frames)) run.warnings.push_back(std::move(warning));
  if (scenario.start_world.tour) run.splits = splits_by_map(frames);
  if (run.reached && run.splits.empty()) run.splits = splits_of(scenario, frames, progress.timer_start);
  if (progress.timer_start > 0) run.timer_start = run.samples[progress.timer_start].time;
  run.jumps = jumps_in(scenario, frames);
  return run;
}

}  // namespace strafeopt::goldsrc
