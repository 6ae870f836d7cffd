#pragma once

#include <climits>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/lanes/scheduler.hpp"
#include "goldsrc/search/model/branch.hpp"

namespace strafeopt::goldsrc {

// The crew that steers the frame beam's lanes. A member is a SearchChild, which holds one control, or a
// SearchRunner, which has one for each frame.
template <class Member>
class BatchStepper {
 public:
  // `hold` is for how many frames children hold their controls.
  void begin(const Transition& transition, const Estimator& estimator, int hold = 0) {
    transition_ = &transition;
    estimator_ = &estimator;
    driver_ = &transition.driver;
    hold_ = hold;
    work_ = 0;
    scheduler_.begin(driver_->rules());
    shared_count_ = 0;
    last_plain_ = {};
  }

  double work() const { return work_; }

  bool find_region(FreeRegion& region, const SearchState& state, bool ducked, const Box& within) {
    if (state.player.water_level > 0 || state.player.climbing) return false;
    work_ += kRegionWork;
    return transition_->find_region(region, state, ducked, within);
  }

  // Split frames, and the frame on which an objective is judged, are left to the scalar code.
  int batch_frames(const SearchState& state, int frames) const {
    const Scenario& scenario = transition_->scenario;
    if (scenario.frame_ms > kLongestCommandMs) return 0;
    return scenario.goal.objective
               ? std::min(frames, scenario.goal.objective->frames - 1 - state.progress.frame)
               : frames;
  }

  // Puts members that are all in this state, in a region that a batch can take over, into batches.
  void enlist(std::span<const Member> members, std::span<const std::uint32_t> indices,
              const SearchState& state, const FreeRegion& region, bool ducked, int frames) {
    work_ += kSeatWork;
    const Driver& driver = *driver_;
    scheduler_.seat(indices, state.player, region, ducked, frames,
                    [&](Lanes& lanes, std::size_t lane, std::uint32_t index) {
                      const Control& control = next_control(members[index]);
                      if constexpr (!kHoldsOneControl) {
                        lanes.controls[lane] = &control;
                        lanes.is_in_step = lane == 0 || (lanes.is_in_step && &control == lanes.controls[0]);
                      }
                      lanes.batch.reorder(lane, driver.order(control));
                    });
  }

  // Leaves a member to `finish`, which steps it alone for some frames before it looks for a region.
  void set_aside(std::uint32_t index, int scalar_frames) { scheduler_.set_aside(index, scalar_frames); }

  // Steps every member that was enlisted or set aside to its end.
  void finish(std::span<Member> members) {
    members_ = members;
    while (!scheduler_.is_idle()) scheduler_.advance(*this);
  }

  // Gives the members that are still running their costs, a waypoint's worth at a time.
  void estimate(std::span<Member> members) {
    work_ += kEstimateWork * static_cast<double>(members.size());
    players_.resize(std::max(players_.size(), members.size()));
    costs_.resize(players_.size());
    for (int waypoint = 0, next = 0; waypoint != INT_MAX; waypoint = next) {
      const auto is_due = [&](const Member& member) {
        return member.state.progress.waypoint == waypoint && member.outcome.status == Status::running;
      };
      next = INT_MAX;
      const Player** end = players_.data();
      for (const Member& member : members) {
        if (member.state.progress.waypoint > waypoint) next = std::min(next, member.state.progress.waypoint);
        if (is_due(member)) *end++ = &member.state.player;
      }
      const bool has_way = estimator_->has_box_ahead(waypoint);
      if (has_way) estimator_->costs_to_go({players_.data(), end}, waypoint, costs_);
      const CostToGo* cost = costs_.data();
      for (Member& member : members) {
        if (is_due(member))
          member.outcome.cost = estimator_->estimate(member.state, has_way ? cost++->seconds : 0);
      }
    }
  }

 private:
  static constexpr bool kHoldsOneControl = std::is_same_v<Member, SearchChild>;
  // Work relative to a scalar frame.
  static constexpr double kLaneWork = kHoldsOneControl ? 0.025 : 0.045;
  static constexpr double kBatchFrameWork = 0.1;
  static constexpr double kRegionWork = 0.5;
  static constexpr double kSeatWork = 0.15;
  static constexpr double kEstimateWork = 0.15;
  // A straggler's region is this much larger than it needs, since its siblings are not far behind.
  static constexpr Vec3 kSharedMargin{10, 10, 4};

  static constexpr int kLongestWait = INT_MAX;
  static constexpr int kLeastCrowd = 0;

  struct Lanes {
    static constexpr bool kMixesStances = false;

    Batch batch{};
    // Runners' controls from the first frame on, and whether those are the same ones for all.
    std::array<const Control*, kHoldsOneControl ? 0 : Batch::kLanes> controls{};
    bool is_in_step = true;
    int frames_stepped = 0;
  };
  using Group = typename LaneScheduler<Lanes>::Group;
  friend LaneScheduler<Lanes>;

  struct SharedRegion {
    FreeRegion region;
    Box asked;
    int waypoint = 0;
    bool ducked = false;
    bool slides = false;
  };

  // Runners often share their controls, so the last answer of `plain_frames` is kept.
  struct PlainStretch {
    const Control* first = nullptr;
    int most = 0;
    int frames = 0;
  };

  int frames_left(const Member& member) const {
    if constexpr (kHoldsOneControl) {
      return hold_ - member.outcome.frames;
    } else {
      return static_cast<int>(member.controls.size()) - member.outcome.frames;
    }
  }

  static const Control& next_control(const Member& member, int ahead = 0) {
    if constexpr (kHoldsOneControl) {
      return member.control;
    } else {
      return member.controls[member.outcome.frames + ahead];
    }
  }

  // For how many frames the member asks only for what a batch does, and for one stance.
  int plain_frames(const Member& member) {
    const int most = batch_frames(member.state, frames_left(member));
    if (kHoldsOneControl) return Driver::suits_squad(next_control(member)) ? most : 0;
    if (last_plain_.first == &next_control(member) && last_plain_.most == most) return last_plain_.frames;
    const bool ducked = next_control(member).ducks_in_air();
    int frames = 0;
    while (frames < most && Driver::suits_squad(next_control(member, frames)) &&
           next_control(member, frames).ducks_in_air() == ducked)
      ++frames;
    last_plain_ = {&next_control(member), most, frames};
    return frames;
  }

  // A region that a batch can take the player over in: one of the last few, or a new one if that may pay.
  const FreeRegion* region_for(const SearchState& state, int frames) {
    const Player& player = state.player;
    const auto fits = [&](const FreeRegion& region) {
      return Batch::can_take(player, region, player.ducked) && (region.is_firm || !player.on_ground());
    };
    if (player.water_level > 0 || player.climbing || (state.world.changes && !is_at_rest(state.world)))
      return nullptr;
    const Box path = transition_->path_of(state, frames);
    for (std::size_t age = 1; age <= std::min(shared_count_, shared_.size()); ++age) {
      const SharedRegion& shared = shared_[(shared_count_ - age) % shared_.size()];
      if (shared.asked.contains(path.min) && shared.asked.contains(path.max) &&
          shared.ducked == player.ducked && shared.slides == state.slides() &&
          shared.waypoint == state.progress.waypoint && fits(shared.region))
        return &shared.region;
    }
    SharedRegion found{{}, path.grown(kSharedMargin), state.progress.waypoint, player.ducked, state.slides()};
    if (!find_region(found.region, state, player.ducked, found.asked) || !fits(found.region)) return nullptr;
    return &(shared_[shared_count_++ % shared_.size()] = found).region;
  }

  bool is_over(std::uint32_t index) const {
    return frames_left(members_[index]) <= 0 || members_[index].outcome.status != Status::running;
  }
  static void retire(std::uint32_t /*index*/) {}

  Boarding board(std::uint32_t index) {
    const Member& member = members_[index];
    const SearchState& state = member.state;
    if (next_control(member).ducks_in_air() != state.player.ducked) return Boarding::not_now;
    const int frames = plain_frames(member);
    const FreeRegion* region = frames > 0 ? region_for(state, frames) : nullptr;
    if (region == nullptr) return Boarding::failed;
    enlist(members_, {&index, 1}, state, *region, state.player.ducked, frames);
    return Boarding::seated;
  }

  void step_alone(std::uint32_t index) {
    Member& member = members_[index];
    transition_->step_frame(member.state, next_control(member), member.outcome);
    ++work_;
  }

  // Until every lane has stopped.
  std::uint32_t step(Group& group) {
    int frames = 1;
    for (; step_batch(driver_->rules(), group.batch); ++frames) {
      if constexpr (!kHoldsOneControl) give_orders(group, frames);
    }
    group.frames_stepped = frames;
    work_ += frames * (kBatchFrameWork + kLaneWork * group.batch.size) *
             (group.batch.face == FreeRegion::Face::none ? 1 : 1.7);
    return 0;
  }

  void give_orders(Group& group, int frame) const {
    Batch& batch = group.batch;
    const Driver& driver = *driver_;
    if (group.is_in_step) {
      const Control* controls = group.controls[0];
      if (controls[frame] != controls[frame - 1]) batch.reorder_all(driver.order(controls[frame]));
      return;
    }
    for (std::size_t lane = 0; lane < batch.size; ++lane) {
      const Control* controls = group.controls[lane];
      if (batch.frames_left[lane] > 0 && controls[frame] != controls[frame - 1])
        batch.reorder(lane, driver.order(controls[frame]));
    }
  }

  std::optional<int> alight(Group& group, std::size_t lane) {
    const int done = group.batch.frames_done(lane);
    // The keys that stay held are those of the last frame that was stepped.
    if (!kHoldsOneControl && done > 0 && done < group.frames_stepped)
      group.batch.reorder(lane, driver_->order(group.controls[lane][done - 1]));
    Member& member = members_[group.riders[lane]];
    take_report(member, group.batch, lane);
    if (frames_left(member) <= 0) return std::nullopt;
    return done == 0 ? 2 : 1;
  }

  void take_report(Member& member, const Batch& batch, std::size_t lane) const {
    SearchState& state = member.state;
    const Batch::Report report = batch.finish(lane, state.player);
    const int msec = driver_->rules().msec;
    member.outcome.frames += report.frames;
    state.progress.frame += report.frames;
    state.pass_time(report.frames * msec);
    // The game adds each frame to its clock, and the rounding of that decides when entities act.
    if (transition_->scenario.world->level) {
      const double dt = msec * 0.001;
      double clock = state.world.clock;
      for (int frame = 0; frame < report.frames; ++frame) clock += dt;
      state.world.clock = clock;
    }
    if (report.contact_age < report.frames) state.touch(batch.face_normal(lane), report.contact_age * msec);
    if (report.touched_ground) state.forget_ramp();
  }

  const Transition* transition_ = nullptr;
  const Estimator* estimator_ = nullptr;
  const Driver* driver_ = nullptr;
  int hold_ = 0;
  double work_ = 0;
  LaneScheduler<Lanes> scheduler_;
  std::span<Member> members_;
  std::array<SharedRegion, 4> shared_;
  std::size_t shared_count_ = 0;
  PlainStretch last_plain_;

  std::vector<const Player*> players_;
  std::vector<CostToGo> costs_;
};

}  // namespace strafeopt::goldsrc
