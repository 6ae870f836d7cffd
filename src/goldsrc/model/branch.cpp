// Many states at once: their children, or their runs through given controls.

#include "goldsrc/model/crowd.hpp"

namespace strafeopt::goldsrc {
namespace {

// Relative to a scalar frame.
constexpr double kChildWork = 0.1;
constexpr double kJumpSpeed = 270;

}  // namespace

Box HalfLife::path_of(const State& state, int frames) const {
  const Player& player = state.player;
  const Vec3 p = player.position;
  const double seconds = frames * tables_->driver.rules().tau;
  const double swerve = 1 + (player.on_ground() ? 1 : 0.75) * tables_->sprint.turn_rate * seconds * seconds;
  const Vec3 end = p + player.velocity * seconds;
  const double drop = tables_->scenario.settings.gravity * player.gravity_scale * seconds * seconds / 2;
  Box path = Box{p, p}
                 .including(end)
                 .including(end - Vec3{0, 0, drop})
                 .grown({swerve, swerve, state.slides() ? 2 + swerve : 2.5});
  // Room for a jump or a ducktap.
  if (player.velocity.z <= 0 && !state.slides()) path.max.z += std::max(18.0, kJumpSpeed * seconds);
  return path;
}

bool HalfLife::find_room(Room& room, const State& state, bool ducked, const Box& within) const {
  const Goal& goal = tables_->scenario.goal;
  const Vec3 p = state.player.position;
  // A fast player's room is longer when the scene is taken from some way ahead.
  const auto& near = tables_->stepper.surroundings(Box{p, p}.grown({100, 100, 80}).nearest(within.centre()));
  const Box known = near.box.grown({-17, -17, -40});
  room.reset({known.nearest(within.min), known.nearest(within.max)});
  const Hull hull = ducked ? Hull::ducked : Hull::standing;
  if (!carve_room(room, near.scene, hull, p, state.slides() ? Room::Face::steep : Room::Face::floor))
    return false;
  if (const Box* box = next_box(goal, state.progress)) room.exclude(*box, p);
  for (const Box& box : goal.keep_out) room.exclude(box, p);
  return true;
}

class HalfLife::Brancher {
 public:
  double run(const HalfLife& model, std::span<const State> parents, int frames,
             std::vector<Child>& children) {
    model_ = &model;
    children_ = &children;
    frames_ = frames;
    crowd_.begin(model, frames);
    children.clear();
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) bear(parents[parent], parent);
    crowd_.finish(children);
    crowd_.estimate(children);
    return crowd_.work() + kChildWork * static_cast<double>(children.size());
  }

 private:
  void bear(const State& state, std::uint32_t parent) {
    const Player& player = state.player;
    const Box path = model_->path_of(state, frames_);
    const bool has_room = crowd_.find_room(room_, state, player.ducked, path);
    controls_.clear();
    model_->controls(state, frames_, has_room && !room_.cramped, controls_);
    keeping_stance_.clear();
    changing_stance_.clear();
    for (const Control& control : controls_) {
      const auto index = static_cast<std::uint32_t>(children_->size());
      children_->emplace_back(state, control, parent);
      if (Driver::suits_squad(control)) {
        (control.ducks_in_air() == player.ducked ? keeping_stance_ : changing_stance_).push_back(index);
      } else {
        crowd_.set_aside(index, frames_);
      }
    }

    const bool is_free = has_room && Squad::can_take(player, room_, player.ducked);
    send_off(keeping_stance_, state, is_free ? &room_ : nullptr, player.ducked);
    if (changing_stance_.empty()) return;
    // Until the stance changes, the old hull must find no ground either.
    const bool is_aloft =
        is_free && !player.on_ground() &&
        (room_.face != Room::Face::floor || player.position.z > room_.face_plane.distance + 2.01);
    const bool stays_free = is_aloft && crowd_.find_room(room_, state, !player.ducked, path) &&
                            Squad::can_take(player, room_, !player.ducked);
    send_off(changing_stance_, state, stays_free ? &room_ : nullptr, !player.ducked);
  }

  void send_off(std::span<const std::uint32_t> family, const State& state, const Room* room, bool ducked) {
    const int frames = crowd_.squad_frames(state, frames_);
    if (room != nullptr && frames > 0) return crowd_.enlist(*children_, family, state, *room, ducked, frames);
    for (const std::uint32_t index : family) crowd_.set_aside(index, 1);
  }

  const HalfLife* model_ = nullptr;
  std::vector<Child>* children_ = nullptr;
  int frames_ = 0;
  Crowd<Child> crowd_;
  Room room_;
  std::vector<Control> controls_;
  std::vector<std::uint32_t> keeping_stance_;
  std::vector<std::uint32_t> changing_stance_;
};

double HalfLife::branch(std::span<const State> parents, int frames, std::vector<Child>& children) const {
  static thread_local Brancher brancher;
  return brancher.run(*this, parents, frames, children);
}

double HalfLife::follow(std::span<Runner> runners, bool estimates) const {
  static thread_local Crowd<Runner> crowd;
  crowd.begin(*this);
  for (std::uint32_t index = 0; index < runners.size(); ++index) {
    runners[index].outcome = {};
    crowd.set_aside(index, 0);
  }
  crowd.finish(runners);
  if (estimates) crowd.estimate(runners);
  return crowd.work();
}

}  // namespace strafeopt::goldsrc
