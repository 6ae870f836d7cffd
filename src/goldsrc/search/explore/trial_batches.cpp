#include "goldsrc/search/explore/trial_batches.hpp"

#include <numeric>
#include <utility>

#include "goldsrc/game/entities/quiet_frames.hpp"
#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/game/world/region.hpp"
#include "goldsrc/lanes/scheduler.hpp"
#include "goldsrc/search/explore/region_ahead.hpp"

namespace strafeopt::goldsrc {
namespace {

struct TrialRun {
  std::optional<Rollout> rollout;
  Outcome* outcome = nullptr;

  // How often in a row a lane has stopped almost at once.
  int failures = 0;
  bool is_floor_firm = false;
  bool is_near_mover = false;
  std::optional<Ride> ride;
};

// The crew that steers maneuvers' lanes. No more are under way than one batch holds.
class ManeuverCrew {
 public:
  using Group = LaneScheduler<ManeuverLanes>::Group;
  static constexpr int kLongestWait = 3;
  static constexpr int kLeastCrowd = 7;

  void begin(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms,
             const FrameWatcher* watcher = nullptr) {
    transition_ = &transition;
    scenario_ = &transition.scenario;
    rules_ = &rules;
    mechanisms_ = &mechanisms;
    watcher_ = watcher;
    has_lanes_ = scenario_->frame_ms <= kLongestCommandMs && !scenario_->watches_frames();
    lane_frames_ = 0;
    scheduler_.begin(rules);
    idle_.resize(runs_.size());
    std::iota(idle_.rbegin(), idle_.rend(), 0);
  }

  bool has_room() const { return !idle_.empty(); }

  // The forecast is one from the state, or null.
  void add(SearchState& state, const Maneuver& move, Outcome& outcome,
           std::shared_ptr<WorldForecast> forecast) {
    TrialRun& run = runs_[idle_.back()];
    run.rollout.emplace(*transition_, *rules_, *mechanisms_, state, move, std::move(forecast));
    run.outcome = &outcome;
    run.failures = 0;
    scheduler_.set_aside(idle_.back(), 0);
    idle_.pop_back();
  }

  // False once every maneuver is over.
  bool advance() {
    scheduler_.advance(*this);
    return !scheduler_.is_idle();
  }

  std::uint64_t lane_frames() const { return lane_frames_; }

  bool is_over(std::uint32_t index) const { return runs_[index].rollout->is_over(); }

  void retire(std::uint32_t index) {
    TrialRun& run = runs_[index];
    *run.outcome = run.rollout->outcome();
    run.rollout.reset();
    idle_.push_back(index);
  }

  Boarding board(std::uint32_t index) {
    TrialRun& run = runs_[index];
    Rollout& rollout = *run.rollout;
    const SearchState& state = rollout.state();
    int frames = suits_lanes(state.player) ? rollout.plain_frames() : 0;
    if (frames <= 0) return Boarding::not_now;
    const auto& stretch = rollout.world().ahead();
    frames = std::min(frames, rollout.world().frames_known(stretch));
    const bool rides = is_on_mover(state.player);
    run.ride = rides ? rollout.world().ride_on(state.player.ground, stretch) : std::nullopt;
    if (rides) frames = std::min(frames, run.ride ? run.ride->frames : 0);
    if (frames <= 0) return Boarding::not_now;
    if (!(run.ride ? find_region_on(*run.ride, region_, *transition_, rollout, stretch)
                   : find_region_ahead(region_, *transition_, rollout, stretch)))
      return Boarding::failed;
    frames = frames_among_healers(region_, *scenario_, rollout, frames);
    if (frames <= 0) return Boarding::not_now;
    run.is_floor_firm = region_.is_firm;
    run.is_near_mover =
        region_.face == FreeRegion::Face::floor &&
        std::any_of(stretch.sweeps.begin(), stretch.sweeps.end(), [&](const WorldForecast::Sweep& sweep) {
          return sweep.entity->slot != region_.face_entity &&
                 sweep.zone.overlaps(region_.box.grown({17, 17, 72}));
        });
    scheduler_.seat({&index, 1}, state.player, region_, state.player.ducked, frames,
                    [&](ManeuverLanes& lanes, std::size_t lane, std::uint32_t /*rider*/) {
                      give_orders(lanes, lane, run);
                    });
    return Boarding::seated;
  }

  void step_alone(std::uint32_t index) {
    TrialRun& run = runs_[index];
    run.rollout->step();
    if (watcher_ != nullptr) show(run, run.rollout->state().player.position, run.rollout->events());
  }

  // Until a lane stops.
  std::uint32_t step(Group& group) const {
    Batch& batch = group.batch;
    while (true) {
      for (auto left = batch.face == FreeRegion::Face::floor ? group.taken : 0; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        if (const TrialRun& run = runs_[group.riders[lane]]; !run.is_floor_firm) probe_edge(batch, lane, run);
      }
      const std::uint32_t going = step_maneuvers(*rules_, transition_->sprint, group);
      // One who is watched is alone, and so in the first lane.
      if (watcher_ != nullptr && batch.frames_left[0] >= 0)
        show(runs_[group.riders[0]], batch.position_of(0), kNoEvents);
      if (going != group.taken) return going;
    }
  }

  std::optional<int> alight(Group& group, std::size_t lane) {
    TrialRun& run = runs_[group.riders[lane]];
    SearchState& state = run.rollout->state();
    Batch& batch = group.batch;
    // A lane that has stopped short has already steered for the frame that it did not step.
    if (batch.frames_left[lane] < 0 && batch.face == FreeRegion::Face::floor)
      batch.pushes[lane] = group.pushed_before[lane];
    const bool is_ducking = state.player.ducking;
    const Batch::Report report = batch.finish(lane, state.player);
    run.failures = report.frames < 2 ? run.failures + 1 : 0;
    if (report.frames == 0) return std::min(run.failures, kLongestWait + 1);
    lane_frames_ += report.frames;
    if (is_ducking) {
      state.player.ducking = true;
      state.player.buttons |= kDuck;
      lower_eye(state.player, rules_->settings.rules());
    }
    if (state.player.punch_roll != 0) {
      Events unused;
      Move move = begin_move(scenario_->scene(), rules_->settings, state.player, unused, 0,
                             {1, rules_->msec, rules_->tau});
      for (int frame = 0; frame < report.frames; ++frame) decay_punch(move);
    }
    state.pass_time(report.frames * rules_->msec);
    if (report.contact_age < report.frames)
      state.touch(batch.face_normal(lane), report.contact_age * rules_->msec);

    run.rollout->steering().take_from(group, lane);
    run.rollout->pass_frames(report.frames);
    return 0;
  }

 private:
  static constexpr Events kNoEvents{};

  void show(const TrialRun& run, const Vec3f& position, const Events& events) const {
    (*watcher_)(position - Vec3{0, 0, half_height(run.rollout->state().player.hull())}, events);
  }

  void give_orders(ManeuverLanes& lanes, std::size_t lane, const TrialRun& run) const {
    const Player& player = run.rollout->state().player;
    Batch& batch = lanes.batch;
    lanes.ducked[lane] = rules_->settings.rules().is_slowed(player.ducked, player.ducking) ? 1 : 0;
    batch.pushes[lane] = 1;
    run.rollout->steering().hand_to(lanes, lane);
    if (batch.face != FreeRegion::Face::floor) return;
    batch.is_firm[lane] = 1;
    // To a lane, one who is ducking is about to let go.
    batch.is_near_edge[lane] = batch.ducking[lane] = 0;
    batch.is_probe_deep[lane] = run.is_floor_firm ? 1 : 0;
    batch.face_origin[lane] = run.ride ? run.ride->body.origin.z : 0;
    const Vec3 glide = run.ride ? run.ride->glide : Vec3f{};
    for (int axis = 0; axis < 3; ++axis) batch.face_glide[axis][lane] = static_cast<float>(glide[axis]);
  }

  bool is_on_mover(const Player& player) const {
    const Level* level = scenario_->world->level.get();
    return level != nullptr && level->owns(player.ground) &&
           level->entities[player.ground].kind != EntityKind::wall;
  }

  bool suits_lanes(const Player& player) const {
    return has_lanes_ && player.base_velocity == Vec3f{} && player.punch_pitch == 0 &&
           player.friction_scale == 1 && player.water_jump_timer == 0 && player.water_level == 0 &&
           !player.climbing && player.gear.is_idle();
  }

  // The probe of edge friction is the one trace that a lane on a floor cannot do without.
  void probe_edge(Batch& batch, int lane, const TrialRun& run) const {
    const Player& player = run.rollout->state().player;
    const Vec3 position = batch.position_of(lane);
    const Vec3 velocity{batch.velocity[0][lane], batch.velocity[1][lane], 0};
    const double speed = r(length(velocity));
    if (speed < r(0.1)) return;
    const Vec3f start = edge_probe_start(position, velocity, speed, player.hull());
    const Scene& scene = transition_->stepper.scene_at(position);
    const Hull hull = player.hull();
    const Rounding rounding = rules_->settings.rules().windows_rounding();
    Body floor;
    if (run.ride) {
      floor = run.ride->body;
      floor.origin = advanced(floor.origin, run.ride->glide, batch.frames_done(lane));
    } else if (const auto found = std::ranges::find(scene.solids, player.ground, &Body::entity);
               found != scene.solids.end()) {
      floor = *found;
    }
    const Scene& own = run.ride ? scenario_->scene() : scene;
    // The player may yet settle by a hair.
    const bool is_deep = is_solid_throughout(own, floor.head(hull),
                                             local_box(floor, Box{start, start}.grown({0.01, 0.01, 0.5})));
    const auto is_met = [&](const Body& solid) {
      return solid.entity != player.ground && is_under_probe(scene, solid, hull, start, rounding);
    };
    batch.is_probe_deep[lane] = is_deep ? 1 : 0;
    batch.is_firm[lane] = is_deep || !run.is_near_mover ? 1 : 0;
    batch.is_near_edge[lane] = is_deep || is_under_probe(own, floor, hull, start, rounding) ||
                                       std::ranges::any_of(scene.solids, is_met)
                                   ? 0
                                   : 1;
  }

  const Transition* transition_ = nullptr;
  const Scenario* scenario_ = nullptr;
  const BatchRules* rules_ = nullptr;
  const Mechanisms* mechanisms_ = nullptr;
  const FrameWatcher* watcher_ = nullptr;
  bool has_lanes_ = false;
  std::uint64_t lane_frames_ = 0;
  LaneScheduler<ManeuverLanes> scheduler_;
  std::array<TrialRun, Batch::kLanes> runs_;
  std::vector<std::uint32_t> idle_;
  FreeRegion region_;
};

}  // namespace

std::uint64_t roll_out_in_batches(const Transition& transition, const BatchRules& rules,
                                  const Mechanisms& mechanisms,
                                  const search::TrialSource<SearchState, Maneuver>& next_trials) {
  static thread_local ManeuverCrew crew;
  crew.begin(transition, rules, mechanisms);
  for (auto trials = next_trials(); !trials.empty(); trials = next_trials()) {
    const auto forecast =
        std::make_shared<WorldForecast>(*transition.scenario.world, rules.msec, trials[0].state.world);
    for (auto& trial : trials) {
      while (!crew.has_room()) crew.advance();
      crew.add(trial.state, trial.move, trial.outcome, forecast);
    }
  }
  while (crew.advance()) {
  }
  return crew.lane_frames();
}

Outcome roll_out_in_lane(const Transition& transition, const BatchRules& rules, const Mechanisms& mechanisms,
                         SearchState& state, const Maneuver& move, const FrameWatcher& watcher) {
  // A source of trials may come here while the other crew is at work.
  static thread_local ManeuverCrew crew;
  crew.begin(transition, rules, mechanisms, watcher ? &watcher : nullptr);
  Outcome outcome;
  crew.add(state, move, outcome, nullptr);
  while (crew.advance()) {
  }
  return outcome;
}

}  // namespace strafeopt::goldsrc
