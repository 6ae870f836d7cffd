// Steps the children of many states together: as squads while a room holds them, and otherwise in the scalar
// simulator.

#include "goldsrc/model/model.hpp"

namespace strafeopt::goldsrc {
namespace {

// Work relative to a scalar frame.
constexpr double kSquadFrameWork = 0.25;
constexpr double kRoomWork = 0.8;
constexpr double kChildWork = 0.35;

}  // namespace

bool HalfLife::find_room(Room& room, const State& state, bool ducked, int frames) const {
  const Scenario& scenario = tables_->scenario;
  const Player& player = state.player;
  const Vec3 p = player.position;
  const double seconds = frames * tables_->driver.rules().tau;
  const double swerve = 1 + (player.on_ground() ? 1 : 0.75) * tables_->sprint.turn_rate * seconds * seconds;
  const Vec3 end = p + player.velocity * seconds;
  const double drop = scenario.settings.gravity * player.gravity_scale * seconds * seconds / 2;
  const bool slides = state.contact_ms > 0 && !player.on_ground();
  Box path = Box{p, p}
                 .including(end)
                 .including(end - Vec3{0, 0, drop})
                 .grown({swerve, swerve, slides ? 2 + swerve : 2.5});
  // Room for a jump or a ducktap.
  if (player.velocity.z <= 0 && !slides) path.max.z += 18;

  const auto& near = tables_->stepper.surroundings(p);
  const Box known = near.box.grown({-17, -17, -40});
  room = {{known.nearest(path.min), known.nearest(path.max)}};
  const Hull hull = ducked ? Hull::ducked : Hull::standing;
  if (!carve_room(room, near.scene, hull, p, slides ? Room::Face::steep : Room::Face::floor)) return false;
  if (const Box* box = next_box(scenario.goal, state.progress)) room.exclude(*box, p);
  for (const Box& box : scenario.goal.keep_out) room.exclude(box, p);
  return true;
}

class HalfLife::Brancher {
 public:
  double run(const HalfLife& model, std::span<const State> parents, int frames,
             std::vector<Child>& children) {
    model_ = &model;
    driver_ = &model.tables_->driver;
    children_ = &children;
    frames_ = frames;
    work_ = 0;
    children.clear();
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) bear(parents[parent], parent);
    while (squad_count_ > 0) march_all();
    for (Child& child : children) {
      if (child.outcome.status == Status::running) child.outcome.cost = model.estimate(child.state);
    }
    return work_ + kChildWork * static_cast<double>(children.size());
  }

 private:
  void bear(const State& state, std::uint32_t parent) {
    const Player& player = state.player;
    Room room;
    const bool has_room = find(room, state, player.ducked, frames_);
    controls_.clear();
    model_->controls(state, frames_, has_room && !room.cramped, controls_);
    const std::size_t first = children_->size();
    bool changes_stance = false;
    for (const Control& control : controls_) {
      children_->emplace_back(state, control, parent);
      changes_stance = changes_stance || control.ducks_in_air() != player.ducked;
    }

    const bool is_free = has_room && Squad::can_take(player, room, player.ducked);
    enlist(first, state, is_free ? &room : nullptr, player.ducked);
    if (!changes_stance) return;
    // Until the stance changes, the old hull must find no ground either.
    const bool is_aloft =
        is_free && !player.on_ground() &&
        (room.face != Room::Face::floor || player.position.z > room.face_plane.distance + 2.01);
    const bool stays_free = is_aloft && find(room, state, !player.ducked, frames_) &&
                            Squad::can_take(player, room, !player.ducked);
    enlist(first, state, stays_free ? &room : nullptr, !player.ducked);
  }

  // Sends off those of a state's children, from `first` on, that want this stance.
  void enlist(std::size_t first, const State& state, const Room* room, bool ducked) {
    const int frames = squad_frames(state, frames_);
    std::size_t open_squad = SIZE_MAX;
    for (std::size_t index = first; index < children_->size(); ++index) {
      const Control& control = (*children_)[index].control;
      if (control.ducks_in_air() != ducked) continue;
      if (room == nullptr || frames <= 0 || !Driver::suits_squad(control)) {
        step_alone(index);
        continue;
      }
      if (open_squad == SIZE_MAX || squads_[open_squad].size == Squad::kLanes)
        open_squad = form_squad(state, *room, ducked, frames);
      join(open_squad, index);
    }
  }

  bool find(Room& room, const State& state, bool ducked, int frames) {
    if (state.player.water_level > 0 || state.player.climbing) return false;
    work_ += kRoomWork;
    return model_->find_room(room, state, ducked, frames);
  }

  // Split frames, and the frame on which an objective is judged, are left to the scalar code.
  int squad_frames(const State& state, int frames) const {
    const Scenario& scenario = model_->tables_->scenario;
    if (scenario.frame_ms > kLongestCommandMs) return 0;
    return scenario.goal.objective
               ? std::min(frames, scenario.goal.objective->frames - 1 - state.progress.frame)
               : frames;
  }

  std::size_t form_squad(const State& state, const Room& room, bool ducked, int frames) {
    if (squad_count_ == squads_.size()) {
      squads_.emplace_back();
      members_.emplace_back();
    }
    squads_[squad_count_].begin(driver_->rules(), state.player, room, ducked, frames);
    work_ += (room.face == Room::Face::steep ? 2 : 1) * kSquadFrameWork * frames;
    return squad_count_++;
  }

  void join(std::size_t squad, std::size_t child) {
    members_[squad][squads_[squad].size] = static_cast<std::uint32_t>(child);
    squads_[squad].add(driver_->order((*children_)[child].control));
  }

  // Steps a child in the scalar simulator, for one frame and then until it is done or a room holds it again.
  void step_alone(std::size_t index) {
    Child& child = (*children_)[index];
    const State& state = child.state;
    const bool ducked = child.control.ducks_in_air();
    for (int wait = 1, stepped = 1;; ++stepped) {
      model_->step_frame(child.state, child.control, child.outcome);
      ++work_;
      const int left = frames_ - child.outcome.frames;
      if (left == 0 || child.outcome.status != Status::running) return;
      // A squad of one pays only over several frames, and where one failed the next is likely to.
      const int frames = squad_frames(state, left);
      if (frames < 3 || stepped < wait || state.player.ducked != ducked ||
          !Driver::suits_squad(child.control))
        continue;
      if (Room room; find(room, state, ducked, left) && Squad::can_take(state.player, room, ducked) &&
                     (room.is_firm || !state.player.on_ground())) {
        return join(form_squad(state, room, ducked, frames), index);
      }
      wait *= 2;
    }
  }

  // Lanes that stop short go on alone, and may form squads again.
  void march_all() {
    march(driver_->rules(), {squads_.data(), squad_count_});
    stopped_.clear();
    for (std::size_t index = 0; index < squad_count_; ++index) {
      const Squad& squad = squads_[index];
      for (std::size_t lane = 0; lane < squad.size; ++lane) {
        Child& child = (*children_)[members_[index][lane]];
        take_report(child, squad, squad.finish(lane, child.state.player));
        if (child.outcome.frames < frames_) stopped_.push_back(members_[index][lane]);
      }
    }
    squad_count_ = 0;
    for (const std::uint32_t child : stopped_) step_alone(child);
  }

  void take_report(Child& child, const Squad& squad, const Squad::Report& report) const {
    State& state = child.state;
    const int msec = driver_->rules().msec;
    child.outcome.frames += report.frames;
    state.progress.frame += report.frames;
    state.pass_time(report.frames * msec);
    if (report.contact_age < report.frames)
      state.touch(squad.room.face_plane.normal, report.contact_age * msec);
    if (report.touched_ground) state.forget_ramp();
  }

  const HalfLife* model_ = nullptr;
  const Driver* driver_ = nullptr;
  std::vector<Child>* children_ = nullptr;
  int frames_ = 0;
  double work_ = 0;
  std::vector<Control> controls_;
  // The first `squad_count_` are in use; the rest are kept for their memory.
  std::vector<Squad> squads_;
  std::vector<std::array<std::uint32_t, Squad::kLanes>> members_;
  std::size_t squad_count_ = 0;
  std::vector<std::uint32_t> stopped_;
};

double HalfLife::branch(std::span<const State> parents, int frames, std::vector<Child>& children) const {
  static thread_local Brancher brancher;
  return brancher.run(*this, parents, frames, children);
}

}  // namespace strafeopt::goldsrc
