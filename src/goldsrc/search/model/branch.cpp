// Many states at once: their children, or their runs through given controls.

#include "goldsrc/search/model/branch.hpp"

#include "goldsrc/search/model/batch_stepper.hpp"
#include "goldsrc/search/model/menu.hpp"

namespace strafeopt::goldsrc {
namespace {

// Relative to a scalar frame.
constexpr double kChildWork = 0.1;

class Brancher {
 public:
  double run(const Transition& transition, const Estimator& estimator, std::span<const SearchState> parents,
             int frames, std::vector<SearchChild>& children) {
    transition_ = &transition;
    estimator_ = &estimator;
    children_ = &children;
    frames_ = frames;
    stepper_.begin(transition, estimator, frames);
    children.clear();
    for (std::uint32_t parent = 0; parent < parents.size(); ++parent) add_children(parents[parent], parent);
    stepper_.finish(children);
    stepper_.estimate(children);
    return stepper_.work() + kChildWork * static_cast<double>(children.size());
  }

 private:
  void add_children(const SearchState& state, std::uint32_t parent) {
    const Player& player = state.player;
    const Box path = transition_->path_of(state, frames_);
    const bool has_region = stepper_.find_region(region_, state, player.ducked, path);
    controls_.clear();
    list_controls(*transition_, *estimator_, state, frames_, has_region && !region_.cramped, controls_);
    keeping_stance_.clear();
    changing_stance_.clear();
    for (const Control& control : controls_) {
      const auto index = static_cast<std::uint32_t>(children_->size());
      children_->emplace_back(state, control, parent);
      if (Driver::suits_squad(control)) {
        (control.ducks_in_air() == player.ducked ? keeping_stance_ : changing_stance_).push_back(index);
      } else {
        stepper_.set_aside(index, frames_);
      }
    }

    const bool is_free = has_region && Batch::can_take(player, region_, player.ducked);
    send_off(keeping_stance_, state, is_free ? &region_ : nullptr, player.ducked);
    if (changing_stance_.empty()) return;
    // Until the stance changes, the old hull must find no ground either.
    const bool is_aloft =
        is_free && !player.on_ground() &&
        (region_.face != FreeRegion::Face::floor || player.position.z > region_.face_plane.distance + 2.01);
    const bool stays_free = is_aloft && stepper_.find_region(region_, state, !player.ducked, path) &&
                            Batch::can_take(player, region_, !player.ducked);
    send_off(changing_stance_, state, stays_free ? &region_ : nullptr, !player.ducked);
  }

  void send_off(std::span<const std::uint32_t> family, const SearchState& state, const FreeRegion* region,
                bool ducked) {
    const int frames = stepper_.batch_frames(state, frames_);
    if (region != nullptr && frames > 0)
      return stepper_.enlist(*children_, family, state, *region, ducked, frames);
    for (const std::uint32_t index : family) stepper_.set_aside(index, 1);
  }

  const Transition* transition_ = nullptr;
  const Estimator* estimator_ = nullptr;
  std::vector<SearchChild>* children_ = nullptr;
  int frames_ = 0;
  BatchStepper<SearchChild> stepper_;
  FreeRegion region_;
  std::vector<Control> controls_;
  std::vector<std::uint32_t> keeping_stance_;
  std::vector<std::uint32_t> changing_stance_;
};

}  // namespace

double branch_in_batches(const Transition& transition, const Estimator& estimator,
                         std::span<const SearchState> parents, int frames,
                         std::vector<SearchChild>& children) {
  static thread_local Brancher brancher;
  return brancher.run(transition, estimator, parents, frames, children);
}

double follow_in_batches(const Transition& transition, const Estimator& estimator,
                         std::span<SearchRunner> runners, bool estimates) {
  static thread_local BatchStepper<SearchRunner> stepper;
  stepper.begin(transition, estimator);
  for (std::uint32_t index = 0; index < runners.size(); ++index) {
    runners[index].outcome = {};
    stepper.set_aside(index, 0);
  }
  stepper.finish(runners);
  if (estimates) stepper.estimate(runners);
  return stepper.work();
}

}  // namespace strafeopt::goldsrc
