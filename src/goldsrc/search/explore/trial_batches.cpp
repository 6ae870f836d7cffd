#include "goldsrc/search/explore/trial_batches.hpp"

#include <bit>
#include <utility>

#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/search/explore/region_ahead.hpp"

namespace strafeopt::goldsrc {
namespace {

using ManeuverTrial = search::Trial<SearchState, Maneuver>;

struct TrialRun {
  ManeuverTrial* trial = nullptr;
  std::optional<Rollout> rollout;
  std::shared_ptr<WorldForecast> forecast;
  // The rollout's frame at the forecast's start.
  int first_frame = 0;
  // Lanes leave the state's world as it was.
  bool is_world_behind = false;
  // Where one search for a region failed, the next is likely to.
  int failures = 0;
  int scalar_frames = 0;
  bool is_floor_firm = false;
  bool is_near_mover = false;

  int forecast_frame() const { return rollout->outcome().frames - first_frame; }
};

// One batch, and who is in its lanes.
struct LaneGroup {
  ManeuverLanes lanes;
  std::array<TrialRun*, Batch::kLanes> runs{};
  std::array<std::uint8_t, Batch::kLanes> wall_counts{};
  std::uint32_t taken = 0;
};

class TrialBatches {
 public:
  TrialBatches(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms)
      : transition_(transition),
        scenario_(transition.scenario),
        rules_(rules),
        mechanisms_(mechanisms),
        has_lanes_(scenario_.frame_ms <= kLongestCommandMs && !scenario_.watches_frames()) {
    for (std::size_t face = 0; face < groups_.size(); ++face) {
      Batch& batch = groups_[face].lanes.batch;
      batch.reset(rules, scenario_.start, static_cast<FreeRegion::Face>(face), false);
      batch.pushes.fill(1);
    }
    for (TrialRun& run : runs_) idle_.push_back(&run);
  }

  std::uint64_t run_all(const search::TrialSource<SearchState, Maneuver>& next_trials) {
    std::span<ManeuverTrial> waiting = next_trials();
    std::shared_ptr<WorldForecast> forecast;
    while (!waiting.empty() || idle_.size() < runs_.size()) {
      while (!waiting.empty() && !idle_.empty()) {
        if (!forecast) forecast = forecast_from(waiting[0].state);
        begin(waiting[0], forecast);
        waiting = waiting.subspan(1);
        if (!waiting.empty()) continue;
        waiting = next_trials();
        forecast.reset();
      }
      for (LaneGroup& group : groups_) {
        if (group.taken != 0) step(group);
      }
    }
    return lane_frames_;
  }

 private:
  std::shared_ptr<WorldForecast> forecast_from(const SearchState& state) const {
    return std::make_shared<WorldForecast>(*scenario_.world, scenario_.frame_ms, state.world);
  }

  void begin(ManeuverTrial& trial, const std::shared_ptr<WorldForecast>& forecast) {
    TrialRun& run = *idle_.back();
    idle_.pop_back();
    run.trial = &trial;
    run.rollout.emplace(transition_, rules_, mechanisms_, trial.state, trial.move);
    run.forecast = forecast;
    run.first_frame = run.failures = run.scalar_frames = 0;
    go_on(run);
  }

  // Steps it alone until it is over or in a lane.
  void go_on(TrialRun& run) {
    Rollout& rollout = *run.rollout;
    while (!rollout.is_over()) {
      if (run.scalar_frames-- <= 0 && board(run)) return;
      catch_up_world(run);
      rollout.step();
    }
    catch_up_world(run);
    run.trial->outcome = rollout.outcome();
    run.forecast.reset();
    idle_.push_back(&run);
  }

  static void catch_up_world(TrialRun& run) {
    if (std::exchange(run.is_world_behind, false))
      run.trial->state.world = run.forecast->state_at(run.forecast_frame());
  }

  bool suits_lanes(const Player& player) const {
    const Level* level = scenario_.world->level.get();
    const bool is_on_mover = level != nullptr && level->owns(player.ground) &&
                             level->entities[player.ground].kind != EntityKind::wall;
    return has_lanes_ && !is_on_mover && player.base_velocity == Vec3f{} && player.punch_pitch == 0 &&
           player.friction_scale == 1 && player.water_jump_timer == 0 && player.water_level == 0 &&
           !player.climbing && player.gear.is_idle();
  }

  static bool fail(TrialRun& run) {
    run.scalar_frames = std::min(run.failures++, 4);
    return false;
  }

  bool board(TrialRun& run) {
    Rollout& rollout = *run.rollout;
    const SearchState& state = rollout.state();
    int frames = suits_lanes(state.player) ? rollout.plain_frames() : 0;
    if (frames <= 0) return false;
    if (!run.is_world_behind && !run.forecast->foresees(run.forecast_frame(), state.world)) {
      run.forecast = forecast_from(state);
      run.first_frame = rollout.outcome().frames;
    }
    const auto& stretch = run.forecast->stretch_from(run.forecast_frame());
    frames = std::min(frames, stretch.end - run.forecast_frame());
    FreeRegion region;
    if (frames <= 0 || !find_region_ahead(region, transition_, rollout, stretch)) return fail(run);
    LaneGroup& group = groups_[static_cast<std::size_t>(region.face)];
    if (group.lanes.batch.gravity_scale != state.player.gravity_scale) {
      if (group.taken != 0) return fail(run);
      group.lanes.batch.reset(rules_, state.player, region.face, false);
    }
    run.is_floor_firm = region.is_firm;
    run.is_near_mover =
        std::any_of(stretch.sweeps.begin(), stretch.sweeps.end(), [&](const WorldForecast::Sweep& sweep) {
          return region.face == FreeRegion::Face::floor && sweep.may_reach(region.box);
        });
    seat(group, run, region, frames);
    return true;
  }

  static void seat(LaneGroup& group, TrialRun& run, const FreeRegion& region, int frames) {
    const int lane = std::countr_one(group.taken);
    group.taken |= 1U << lane;
    group.runs[lane] = &run;
    Batch& batch = group.lanes.batch;
    const Player& player = run.trial->state.player;
    const auto set = [lane](auto& columns, const Vec3f& value) {
      columns[0][lane] = value.x;
      columns[1][lane] = value.y;
      columns[2][lane] = value.z;
    };
    set(batch.position, player.position);
    set(batch.velocity, player.velocity);
    set(batch.low, r(region.box.min + Vec3{0, 0, 2}));
    set(batch.high, r(region.box.max));
    for (int index = 0; index < std::max(group.wall_counts[lane], region.wall_count); ++index) {
      const auto [normal, distance] = index < region.wall_count ? region.walls[index] : FreeRegion::Wall{};
      set(batch.walls[index], normal);
      batch.walls[index][3][lane] = distance + 2 * std::max(0.0F, normal.z);
    }
    group.wall_counts[lane] = region.wall_count;
    batch.duck_timer[lane] = player.duck_timer;
    batch.frames[lane] = batch.frames_left[lane] = batch.contact_at[lane] = static_cast<float>(frames);
    group.lanes.ducked[lane] = player.ducked ? 1 : 0;
    if (region.face != FreeRegion::Face::none) {
      set(batch.face_plane, region.face_plane.normal);
      batch.face_plane[3][lane] = region.face_plane.distance;
    }
    if (region.face == FreeRegion::Face::floor) {
      batch.on_ground[lane] = batch.is_firm[lane] = 1;
      batch.is_near_edge[lane] = 0;
      batch.fall_speed[lane] = player.fall_speed;
      batch.stamina[lane] = player.stamina;
    }
    run.rollout->steering().hand_to(group.lanes, lane);
  }

  // The probe of edge friction is the one trace that a lane on a floor cannot do without.
  void probe_edge(Batch& batch, int lane, const TrialRun& run) const {
    const Player& player = run.trial->state.player;
    const Vec3 position{batch.position[0][lane], batch.position[1][lane], batch.position[2][lane]};
    const Vec3 velocity{batch.velocity[0][lane], batch.velocity[1][lane], 0};
    const double speed = r(length(velocity));
    if (speed < r(0.1)) return;
    const Vec3f start = edge_probe_start(position, velocity, speed, player.hull());
    const Scene& scene = transition_.stepper.scene_at(position);
    const bool is_in_floor = std::any_of(scene.solids.begin(), scene.solids.end(), [&](const Body& solid) {
      return solid.entity == player.ground && scene.contents_of(solid, player.hull(), start) == kSolid;
    });
    batch.is_firm[lane] = is_in_floor || !run.is_near_mover ? 1 : 0;
    batch.is_near_edge[lane] =
        !is_in_floor && is_over_drop(scene, player.hull(), start, rules_.settings.rules().windows_rounding())
            ? 1
            : 0;
  }

  void step(LaneGroup& group) {
    Batch& batch = group.lanes.batch;
    batch.size = std::bit_width(group.taken);
    batch.wall_count = 0;
    for (std::uint32_t left = group.taken; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      batch.wall_count = std::max<std::size_t>(batch.wall_count, group.wall_counts[lane]);
      if (batch.face == FreeRegion::Face::floor && !group.runs[lane]->is_floor_firm)
        probe_edge(batch, lane, *group.runs[lane]);
    }
    step_maneuvers(rules_, transition_.sprint, group.lanes);
    std::uint32_t stopped = 0;
    for (std::size_t lane = 0; lane < batch.size; ++lane)
      stopped |= (batch.frames_left[lane] <= 0 ? 1U : 0U) << lane;
    for (stopped &= group.taken; stopped != 0; stopped &= stopped - 1) {
      const int lane = std::countr_zero(stopped);
      TrialRun& run = *group.runs[lane];
      alight(group.lanes, lane, run);
      group.taken &= ~(1U << lane);
      go_on(run);
    }
  }

  void alight(const ManeuverLanes& lanes, int lane, TrialRun& run) {
    const Batch& batch = lanes.batch;
    const int frames = batch.frames_done(lane);
    run.failures = frames < 2 ? run.failures + 1 : 0;
    run.scalar_frames = frames == 0 ? std::min(run.failures, 4) : 0;
    if (frames == 0) return;
    lane_frames_ += frames;
    SearchState& state = run.trial->state;
    Player& player = state.player;
    player.position = {batch.position[0][lane], batch.position[1][lane], batch.position[2][lane]};
    player.velocity = {batch.velocity[0][lane], batch.velocity[1][lane], batch.velocity[2][lane]};
    player.fall_speed = batch.fall_speed[lane];
    player.duck_timer = static_cast<std::int16_t>(batch.duck_timer[lane]);
    player.stamina = std::max(0.0F, player.stamina - static_cast<float>(frames * rules_.msec));
    // A lane that has stopped short has already steered for the frame that it did not step.
    const auto& pushed = batch.frames_left[lane] < 0 && batch.face == FreeRegion::Face::floor
                             ? lanes.pushed_before
                             : batch.pushes;
    player.buttons = (pushed[lane] > 0 ? kForward : 0) | (player.ducked ? kDuck : 0);
    player.pushed = false;
    if (player.punch_roll != 0) {
      Events unused;
      Move move =
          begin_move(scenario_.scene(), rules_.settings, player, unused, 0, {1, rules_.msec, rules_.tau});
      for (int frame = 0; frame < frames; ++frame) decay_punch(move);
    }
    state.pass_time(frames * rules_.msec);
    const auto contact_age = static_cast<int>(batch.contact_at[lane] - std::abs(batch.frames_left[lane]));
    if (contact_age < frames) state.touch(batch.face_normal(lane), contact_age * rules_.msec);
    run.is_world_behind = true;
    run.rollout->steering().take_from(lanes, lane);
    run.rollout->pass_frames(frames);
  }

  const Transition& transition_;
  const Scenario& scenario_;
  const BatchRules& rules_;
  const Mechanisms& mechanisms_;
  bool has_lanes_;
  // By the kind of face.
  std::array<LaneGroup, 3> groups_;
  // No more than one batch holds, so there is always a lane.
  std::array<TrialRun, Batch::kLanes> runs_;
  std::vector<TrialRun*> idle_;
  std::uint64_t lane_frames_ = 0;
};

}  // namespace

std::uint64_t roll_out_in_batches(const Transition& transition, const BatchRules& rules,
                                  const Mechanisms& mechanisms,
                                  const search::TrialSource<SearchState, Maneuver>& next_trials) {
  return TrialBatches(transition, rules, mechanisms).run_all(next_trials);
}

}  // namespace strafeopt::goldsrc
