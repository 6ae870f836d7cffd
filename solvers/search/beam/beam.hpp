#pragma once

#include <deque>
#include <utility>

#include "search/beam/layer.hpp"
#include "search/tuning.hpp"

namespace strafeopt::search {

// The settings of one pass of the beam.
struct Pass {
  std::size_t width = 1000;
  int hold = 1;
  // The finest cell, in the model's units of place. With 0 nothing is merged, and a wide enough beam is
  // exhaustive.
  double cell_size = 1.0 / 16;
  // See Ranking. The tolerance is in units of Pace::cost_unit.
  double tolerance = 1;
  double diversity = 1;
  std::uint64_t seed = 0;
  // How often a beam that dies may back up and widen.
  int rescues = 0;
  // The beam narrows rather than do much more work than this.
  double work_limit = kNoCost;

  // With a reference: the frame at which the search leaves it, and the corridor around it (see LayerTask).
  int first_frame = 0;
  double radius = 0;
  double pull = 0;
  // Unless 0, each state tries this many variations of the reference's controls in place of the model's own.
  int variations = 0;
  // Unless 0, the corridor has a BiasCorrection of this softness, in units of Pace::cost_unit.
  double tilt_softness = 0;
  // The reference leaps so many frames ahead at `first_frame`. A run that gains whole frames, as by an
  // earlier jump, needs the later controls that much sooner. The result may be worse than the reference.
  int head_start = 0;
};

// One beam search from start to finish. Given the controls of a finished run as a reference, it searches a
// corridor around that run and, unless it gives it a head start, returns nothing worse.
template <Model M>
class Beam {
 public:
  using State = typename M::State;
  using Control = typename M::Control;

  Beam(const M& model, const Pass& pass, WorkBudget& work_budget, const std::vector<Control>& reference)
      : model_(model),
        pace_(model.pace()),
        pass_(pass),
        work_budget_(work_budget),
        reference_(reference),
        stepper_(model, work_budget) {}

  Attempt<Control> run() {
    State root = model_.start();
    const int frames = follow(model_, root, stretch(reference_, 0, pass_.first_frame)).frames;
    work_budget_.spend(frames * pace_.frame_work, frames);
    front_ = {.states = {root}, .reference = root, .frame = pass_.first_frame};
    give_head_start();
    work_end_ = work_budget_.spent() + pass_.work_limit;
    while (!front_.states.empty() && front_.frame < last_frame()) {
      if (front_.layer % kTuning.layers_per_snapshot == 0) take_snapshot();
      step();
      if (work_budget_.stopped()) break;
      if (!best_.finished && has_collapsed()) back_up();
    }
    if (!best_.finished) offer_leader();
    return std::move(best_);
  }

 private:
  static constexpr const BeamTuning& kTuning = kBeamTuning;

  struct Front {
    std::vector<State> states;
    State reference;
    History<Control> history;
    Standing standing;
    int frame = 0;
    int layer = 0;
  };

  void give_head_start() {
    const auto skipped = stretch(reference_, pass_.first_frame, pass_.head_start);
    if (skipped.empty()) return;
    follow(model_, front_.reference, skipped);
    reference_.erase(reference_.begin() + pass_.first_frame,
                     reference_.begin() + pass_.first_frame + std::ssize(skipped));
  }

  int last_frame() const {
    const bool is_decided = pace_.is_race && best_.finished;
    const bool is_open = reference_.empty() || pass_.head_start > 0;
    return is_decided ? 0 : is_open ? pace_.max_frames : static_cast<int>(reference_.size());
  }

  // The width at which the work that is left will last to the end, as far as that can be told:
  // work left = width * work for a state * layers left. In a race the leader's cost is the frame it expects
  // to end on.
  std::size_t affordable_width() const {
    const double end = !reference_.empty() ? static_cast<double>(reference_.size())
                       : pace_.is_race     ? front_.standing.leader
                                           : pace_.max_frames;
    const double frames = std::clamp(end - front_.frame, kTuning.least_share_left * pace_.expected_frames,
                                     1.0 * pace_.expected_frames);
    const double width = (work_end_ - work_budget_.spent()) / (state_work_ * (frames / pass_.hold + 1));
    return static_cast<std::size_t>(std::clamp(
        width, std::clamp(static_cast<double>(pass_.width) / kTuning.most_narrowing, kTuning.narrowest, 1e9),
        1e9));
  }

  LayerTask<Control> next_task() const {
    const int urgency = front_.frame <= rescue_until_ ? rescues_ : 0;
    const int doublings = std::min(urgency, kTuning.most_doublings);
    const std::size_t most = work_budget_.memory_bytes() / LayerStepper<M>::kBytesPerState;
    // A first layer of random length moves the frames on which controls may change.
    const int hold =
        front_.layer > 0 || pass_.seed == 0 ? pass_.hold : 1 + Random(pass_.seed).below(pass_.hold);
    LayerTask<Control> task{
        .frames = std::min(hold, last_frame() - front_.frame),
        .width = std::min({most, affordable_width() << std::min(urgency, 1), pass_.width << doublings}),
        .ranking = {pass_.tolerance * pace_.cost_unit * (1 << 2 * doublings), pass_.diversity}};
    if (pass_.cell_size > 0) task.grid.emplace(pass_.cell_size, Random(pass_.seed, front_.layer + 1));
    task.haunts = visits_ ? &*visits_ : nullptr;
    task.frame = front_.frame;
    if (has_reference()) add_corridor(task);
    return task;
  }

  bool has_reference() const { return front_.frame < std::ssize(reference_); }

  void add_corridor(LayerTask<Control>& task) const {
    task.guide_controls = stretch(reference_, front_.frame, task.frames);
    task.variations = pass_.variations;
    task.seed = pass_.seed + front_.layer;
    task.radius = static_cast<float>(pass_.radius);
    task.pull = static_cast<float>(pass_.pull * pace_.cost_unit);
  }

  // The serial part of a layer, which no state needs until it has been stepped. The bias correction is
  // levelled for the layer before.
  void do_serial_part(LayerTask<Control>& task) {
    if (reference_before_)
      level_bias_correction(*std::exchange(reference_before_, {}), model_.place(front_.reference));
    if (has_reference()) {
      if (pass_.tilt_softness > 0) reference_before_ = model_.place(front_.reference);
      follow(model_, front_.reference, stretch(reference_, front_.frame, task.frames));
      task.guide_place = model_.place(front_.reference);
      task.tilt = bias_correction_;
    }
    // The nearest run, if it has not been traced yet, may hang from the last layer but one.
    if (front_.layer % kTuning.layers_per_snapshot == kTuning.layers_per_snapshot - 1)
      front_.history.prune(2);
  }

  void step() {
    auto task = next_task();
    const StateWork measure(work_budget_);
    stepper_.expand(front_.states, task, front_.standing, [this, &task] { do_serial_part(task); });
    state_work_ += (measure.average() - state_work_) / std::min(front_.layer + 1, kTuning.work_memory);
    if (const auto& finisher = stepper_.finisher; finisher.cost < (best_.finished ? best_.cost : kNoCost)) {
      best_ = {controls_to(finisher, front_.layer), true, finisher.cost};
    }
    note_leader(task.frames);
    stepper_.select(front_.states, front_.history, task.frames);
    front_.frame += task.frames;
    ++front_.layer;
    const std::size_t stride = 1 + front_.states.size() / kTuning.visit_samples;
    for (std::size_t index = 0; visits_ && index < front_.states.size(); index += stride) {
      visits_->visit(model_.place(front_.states[index]), front_.frame);
    }
  }

  void level_bias_correction(const Place& reference_before, const Place& reference) {
    std::vector<BiasCorrection::Sample> samples;
    samples.reserve(BiasCorrection::kMostSamples);
    const std::size_t stride = 1 + front_.states.size() / BiasCorrection::kMostSamples;
    for (std::size_t index = 0; index < front_.states.size(); index += stride)
      samples.push_back({model_.place(front_.states[index]), stepper_.costs[index]});
    const auto softness = static_cast<float>(pass_.tilt_softness * pace_.cost_unit);
    front_.standing.leader += bias_correction_.level(samples, reference_before, reference, softness);
  }

  // Remembers the run that came nearest, in case none finishes. Tracing it back takes time in proportion to
  // its length, so that waits until a layer fails to do better.
  void note_leader(int frames) {
    if (best_.finished) return;
    const double left =
        pace_.is_race ? stepper_.leader.cost - (front_.frame + frames) : -(front_.frame + frames);
    if (stepper_.leader.cost == kNoCost || left >= best_.cost) {
      offer_leader();
      return;
    }
    best_.cost = left;
    nearest_ = stepper_.leader;
    nearest_layer_ = front_.layer;
  }

  void offer_leader() {
    if (nearest_) best_.controls = controls_to(*nearest_, nearest_layer_);
    nearest_.reset();
  }

  std::vector<Control> controls_to(const Notable<Control>& child, int layer) const {
    const auto vary = [this](const Control& control, Random random) { return model_.vary(control, random); };
    return front_.history.controls_to(child.link, child.frames, layer, reference_, pass_.first_frame, vary);
  }

  void take_snapshot() {
    if (rescues_ >= pass_.rescues) return;
    if (!snapshots_.empty() && snapshots_.back().layer == front_.layer) return;
    if (snapshots_.size() == kTuning.snapshots) snapshots_.pop_front();
    snapshots_.push_back(front_);
  }

  bool has_collapsed() const {
    if (rescues_ >= pass_.rescues) return false;
    if (front_.states.empty()) return true;
    const Front& earlier = snapshots_[snapshots_.size() - std::min<std::size_t>(2, snapshots_.size())];
    const double loss = front_.standing.leader - earlier.standing.leader;
    return pace_.is_race && earlier.layer > 0 && front_.frame > rescue_until_ &&
           loss > kTuning.collapse * pace_.cost_unit;
  }

  // Each rescue goes further back, and is wider and more tolerant until it has passed the place of the last.
  void back_up() {
    offer_leader();
    ++rescues_;
    rescue_until_ = std::max(rescue_until_, front_.frame + kTuning.layers_per_snapshot * pass_.hold);
    for (int back = 0; back < rescues_ && snapshots_.size() > 1; ++back) snapshots_.pop_back();
    front_ = snapshots_.back();
    reference_before_.reset();
    if (pace_.is_race && work_budget_.uses(Heuristic::visit_counts))
      visits_.emplace(kTuning.layers_per_snapshot * pace_.hold);
    front_.standing.rank_limit = Ranking::kRanks;
  }

  const M& model_;
  Pace pace_;
  Pass pass_;
  WorkBudget& work_budget_;
  std::vector<Control> reference_;
  LayerStepper<M> stepper_;
  Front front_;
  std::deque<Front> snapshots_;
  double work_end_ = 0;
  // The work for one state in one layer, lately.
  double state_work_ = 1;
  std::optional<VisitCounts> visits_;
  BiasCorrection bias_correction_;
  // Where the reference was before the last layer, if the bias correction has yet to be levelled for that
  // layer.
  std::optional<Place> reference_before_;
  int rescues_ = 0;
  int rescue_until_ = -1;
  Attempt<Control> best_;
  std::optional<Notable<Control>> nearest_;
  int nearest_layer_ = 0;
};

// The memory to set aside for a beam of about this width, with room for it to widen.
template <Model M>
double beam_bytes(double width) {
  return 2 * width * LayerStepper<M>::kBytesPerState;
}

template <Model M>
Attempt<typename M::Control> beam_search(const M& model, const Pass& pass, WorkBudget& work_budget,
                                         const std::vector<typename M::Control>& reference = {}) {
  return Beam<M>(model, pass, work_budget, reference).run();
}

}  // namespace strafeopt::search
