#pragma once

#include <functional>

#include "search/meter.hpp"
#include "search/plans.hpp"

namespace strafeopt::search {

// Continuous optimisation of a finished run: small changes to stretches of its controls, kept if they pay.
// Changes are tried in batches of a fixed size, so that threads do not affect which are kept.
template <Model M>
class Polisher {
 public:
  using State = typename M::State;
  using Control = typename M::Control;
  // Whether to take a run in place of the present one.
  using Judge = std::function<bool(const Attempt<Control>&)>;

  Polisher(const M& model, Attempt<Control> run, Meter& meter, std::uint64_t seed)
      : model_(model), pace_(model.pace()), meter_(meter), seed_(seed), run_(std::move(run)) {}

  // `accept` sees every finished run that is at most `slack` worse than the present one.
  void run(double work, double slack, const Judge& accept) {
    retrace(0);
    const double end = meter_.spent() + work;
    while (meter_.spent() < end && !meter_.stopped()) {
      std::array<Trial, kBatch> trials;
#pragma omp parallel num_threads(meter_.threads())
      {
        std::vector<Control> controls;
#pragma omp for schedule(dynamic)
        for (int i = 0; i < kBatch; ++i) trials[i] = attempt(serial_ + i, controls);
      }
      serial_ += kBatch;
      int frames = 0;
      for (const Trial& trial : trials) frames += trial.frames;
      meter_.spend(frames * pace_.frame_work, frames);
      take_gains(trials, slack, accept);
    }
  }

 private:
  static constexpr int kBatch = 64;
  // A trial that falls this many cost units behind the run is given up.
  static constexpr double kHopeless = 4;

  struct Trial {
    std::uint64_t serial = 0;
    double cost = kNoCost;
    int first = 0;
    int frames = 0;
    int length = 0;
  };

  // Records the states and estimates along the run, from `first` on.
  void retrace(int first) {
    const int size = static_cast<int>(run_.controls.size());
    states_.resize(size + 1, model_.start());
    estimates_.resize(size + 1);
    for (int frame = first; frame < size; ++frame) {
      states_[frame + 1] = states_[frame];
      estimates_[frame + 1] = model_.advance(states_[frame + 1], run_.controls[frame], 1).cost;
    }
    meter_.spend((size - first) * pace_.frame_work, size - first);
  }

  // Returns the first frame changed and the one after the last.
  std::pair<int, int> mutate(std::vector<Control>& controls, Random random) const {
    const int size = static_cast<int>(controls.size());
    const int longest = std::max(1, pace_.hold / 10) << random.below(6);
    const int span = 1 + random.below(std::min(size, longest));
    const int first = random.below(size - span + 1);
    const auto begin = controls.begin() + first;
    const auto end = begin + span;
    const double kind = random.uniform();
    if (kind < 0.1 && pace_.is_race) {
      // Everything later comes a little sooner, or later.
      const int shift = std::min(span, 1 + random.below(pace_.hold));
      if (random.chance(0.75)) {
        std::copy(begin + shift, controls.end(), begin);
      } else {
        std::copy_backward(begin, controls.end() - shift, controls.end());
      }
      return {first, size};
    }
    if (kind < 0.7) {
      const Random change(random.bits());
      for (auto control = begin; control != end; ++control) *control = model_.vary(*control, change);
    } else if (kind < 0.8) {
      std::fill(begin, end,
                *(first > 0 && random.chance(0.5) ? begin - 1 : std::min(end, controls.end() - 1)));
    } else if (kind < 0.9) {
      std::rotate(begin, random.chance(0.5) ? begin + 1 : end - 1, end);
    } else {
      std::vector<Control> choices;
      model_.controls(states_[first], span, choices);
      if (!choices.empty()) std::fill(begin, end, choices[random.below(static_cast<int>(choices.size()))]);
    }
    return {first, first + span};
  }

  Trial attempt(std::uint64_t serial, std::vector<Control>& controls) const {
    controls = run_.controls;
    Random random(seed_, serial);
    auto [first, last] = mutate(controls, Random(random.bits()));
    if (random.chance(0.3)) {
      const auto second = mutate(controls, Random(random.bits()));
      first = std::min(first, second.first);
      last = std::max(last, second.second);
    }
    Trial trial{.serial = serial, .first = first};
    if (std::equal(controls.begin() + first, controls.begin() + last, run_.controls.begin() + first)) {
      trial.frames = 1;
      return trial;
    }
    State state = states_[first];
    for (int frame = first; frame < std::ssize(controls);) {
      const Outcome outcome = follow(model_, state, stretch(controls, frame, 2 * pace_.hold));
      frame += outcome.frames;
      trial.frames = frame - first;
      trial.length = frame;
      if (outcome.status == Status::finished) trial.cost = outcome.cost;
      if (outcome.status != Status::running) break;
      if (pace_.is_race && outcome.cost > estimates_[frame] + kHopeless * pace_.cost_unit) break;
    }
    return trial;
  }

  // The best change is made first; the others that paid are then tried again on top of it.
  void take_gains(std::array<Trial, kBatch>& trials, double slack, const Judge& accept) {
    const double bar = run_.cost + slack;
    std::sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
      return std::pair(a.cost, a.serial) < std::pair(b.cost, b.serial);
    });
    for (const Trial& promising : trials) {
      if (!(promising.cost < bar)) break;
      Attempt<Control> changed{.finished = true};
      const Trial trial = attempt(promising.serial, changed.controls);
      meter_.spend(trial.frames * pace_.frame_work, trial.frames);
      if (!(trial.cost < bar)) continue;
      changed.cost = trial.cost;
      changed.controls.resize(trial.length);
      if (!accept(changed)) continue;
      run_ = std::move(changed);
      retrace(trial.first);
    }
  }

  const M& model_;
  Pace pace_;
  Meter& meter_;
  std::uint64_t seed_;
  std::uint64_t serial_ = 0;
  Attempt<Control> run_;
  std::vector<State> states_;
  std::vector<double> estimates_;
};

}  // namespace strafeopt::search
