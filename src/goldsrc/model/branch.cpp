// Steps the children of many states together: in vector registers while they touch nothing, and in the scalar
// simulator while they do.

#include "goldsrc/model/model.hpp"

namespace strafeopt::goldsrc {
namespace {

// Work relative to a scalar frame.
constexpr double kFlightFrameWork = 0.03;
constexpr double kRoomWork = 0.6;
constexpr double kChildWork = 0.45;

// The game splits a longer frame, and the vector code does not.
constexpr int kLongestFlightMs = 50;

}  // namespace

std::optional<Room> HalfLife::room_for(const State& state, int frames) const {
  const Scenario& scenario = tables_->scenario;
  const Player& player = state.player;
  const Vec3 p = player.position;
  const double seconds = frames * tables_->flight.tau;
  const double swerve = 1 + 0.75 * tables_->sprint.turn_rate * seconds * seconds;
  const Vec3 end = p + player.velocity * seconds;
  const double drop = scenario.settings.gravity * player.gravity_scale * seconds * seconds / 2;
  const Box path = Box{p, p}.including(end).including(end - Vec3{0, 0, drop}).grown({swerve, swerve, 2.5});

  const auto& near = tables_->surroundings.around(p);
  // The feet, at which water is looked for, must be where the cut scene holds too.
  const Box known = near.box.grown({0, 0, -36});
  auto room = find_room(near.scene, player.hull(), p, {known.nearest(path.min), known.nearest(path.max)});
  if (!room) return room;
  if (const Box* box = next_box(scenario.goal, state.progress)) room->exclude(*box, p);
  for (const Box& box : scenario.goal.keep_out) room->exclude(box, p);
  return room;
}

class HalfLife::Brancher {
 public:
  double run(const HalfLife& model, std::span<const State> parents, int frames,
             std::vector<Child>& children) {
    model_ = &model;
    children_ = &children;
    frames_ = frames;
    work_ = 0;
    children.clear();
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) bear(parents[parent], parent);
    while (flights_.size() > 0) fly();
    for (Child& child : children) {
      if (child.outcome.status == Status::running) child.outcome.cost = model.estimate(child.state);
    }
    return work_ + kChildWork * static_cast<double>(children.size());
  }

 private:
  void bear(const State& state, std::uint32_t parent) {
    const auto room = state.player.on_ground() ? std::nullopt : find(state, frames_);
    controls_.clear();
    model_->controls(state, frames_, room, controls_);
    const bool can_fly = room && Flights::can_fly(state.player, *room) && flyable_frames(state, frames_) > 0;
    for (const Control& control : controls_) {
      while (flights_.size() == Flights::kCapacity) fly();
      const std::size_t index = children_->size();
      children_->push_back({state, control, {}, parent});
      if (can_fly && Driver::suits_flight(state.player, control)) {
        board(index, *room);
      } else {
        walk(index);
      }
    }
  }

  std::optional<Room> find(const State& state, int frames) {
    work_ += kRoomWork;
    return model_->room_for(state, frames);
  }

  // The frame on which an objective is judged is left to the scalar code.
  int flyable_frames(const State& state, int frames) const {
    const Scenario& scenario = model_->tables_->scenario;
    if (scenario.frame_ms > kLongestFlightMs) return 0;
    return scenario.goal.objective
               ? std::min(frames, scenario.goal.objective->frames - 1 - state.progress.frame)
               : frames;
  }

  void board(std::size_t index, const Room& room) {
    const Child& child = (*children_)[index];
    const Tables& tables = *model_->tables_;
    const int frames = flyable_frames(child.state, frames_ - child.outcome.frames);
    passengers_[flights_.size()] = index;
    flights_.add(tables.flight, child.state.player, room,
                 tables.driver.order(child.state.player, child.control, frames));
  }

  // Steps a child in the scalar simulator, for one frame and then until it is done or free to fly.
  void walk(std::size_t index) {
    Child& child = (*children_)[index];
    const State& state = child.state;
    const int msec = model_->tables_->scenario.frame_ms;
    while (true) {
      const int contact_before = state.contact_ms;
      model_->step_frame(child.state, child.control, child.outcome);
      ++work_;
      const int left = frames_ - child.outcome.frames;
      if (left == 0 || child.outcome.status != Status::running) return;
      // Finding a room costs as much as a frame, so it is tried only with a fair chance of a few.
      const bool is_touching = state.contact_ms > std::max(0, contact_before - msec);
      if (left < 2 || is_touching || state.player.on_ground() || state.player.water_level > 0) continue;
      if (!Driver::suits_flight(state.player, child.control) || flyable_frames(state, left) <= 0) continue;
      if (const auto room = find(state, left); room && Flights::can_fly(state.player, *room))
        return board(index, *room);
    }
  }

  // Flies all lanes. Those that stop short go on in the scalar simulator, and may board again.
  void fly() {
    const FlightRules& rules = model_->tables_->flight;
    flights_.fly(rules);
    std::size_t stopped = 0;
    for (std::size_t lane = 0; lane < flights_.size(); ++lane) {
      Child& child = (*children_)[passengers_[lane]];
      const int flown = flights_.land(rules, lane, child.state.player);
      child.state.progress.frame += flown;
      child.state.pass_time(flown * rules.msec);
      child.outcome.frames += flown;
      work_ += flown * kFlightFrameWork;
      if (child.outcome.frames < frames_) passengers_[stopped++] = passengers_[lane];
    }
    flights_.clear();
    // Boarding again writes no later a place in the list than the one just read.
    for (std::size_t i = 0; i < stopped; ++i) walk(passengers_[i]);
  }

  const HalfLife* model_ = nullptr;
  std::vector<Child>* children_ = nullptr;
  int frames_ = 0;
  double work_ = 0;
  std::vector<Control> controls_;
  Flights flights_;
  std::array<std::size_t, Flights::kCapacity> passengers_{};
};

double HalfLife::branch(std::span<const State> parents, int frames, std::vector<Child>& children) const {
  static thread_local const auto brancher = std::make_unique<Brancher>();
  return brancher->run(*this, parents, frames, children);
}

}  // namespace strafeopt::goldsrc
