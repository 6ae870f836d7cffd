#pragma once

#include <functional>

#include "search/meter.hpp"
#include "search/plans.hpp"
#include "search/sharing.hpp"

namespace strafeopt::search {

// Continuous optimisation of a finished run: small changes to stretches of its controls, kept if they pay.
// Trials run side by side in heats, and heats in rounds. Neither depends on the number of threads.
template <Model M>
class Polisher {
 public:
  using State = typename M::State;
  using Control = typename M::Control;
  // Whether to take a run in place of the present one.
  using Judge = std::function<bool(const Attempt<Control>&)>;

  Polisher(const M& model, Attempt<Control> run, Meter& meter, std::uint64_t seed)
      : model_(model), pace_(model.pace()), meter_(meter), random_(seed), run_(std::move(run)) {}

  // `accept` sees finished runs that are at most `slack` worse than the present one, the best first.
  void run(double work, double slack, const Judge& accept) {
    retrace(0);
    const double end = meter_.spent() + work;
    for (int fresh = kFewestHeats; meter_.spent() < end && !meter_.stopped();) {
      const double spent_before = meter_.spent();
      draw_heats(fresh);
      run_round();
      const double heat_work = (meter_.spent() - spent_before) / static_cast<double>(heats_.size());
      fresh = static_cast<int>(std::clamp<double>(work / (kRounds * heat_work), kFewestHeats, kMostHeats));
      take_gain(slack, accept);
    }
  }

 private:
  static constexpr std::size_t kHeatSize = 16;
  // Only one trial of a round is taken, so rounds should be many; but the larger one is, the more cores it
  // feeds.
  static constexpr double kRounds = 60;
  static constexpr int kFewestHeats = 3;
  static constexpr int kMostHeats = 128;
  // A trial that falls this many cost units behind the run is given up.
  static constexpr double kHopeless = 4;
  // Of drawing a trial, and of copying one of its controls.
  static constexpr double kTrialWork = 1;
  static constexpr double kCopyWork = 0.002;

  // The seed decides what is done, so that a change can be made again to a run that has moved on.
  struct Change {
    std::uint64_t seed = 0;
    int first = 0;
  };

  struct Trial {
    std::vector<Change> changes;
    double cost = kNoCost;
    int length = 0;
  };

  struct alignas(64) Heat {
    std::vector<Trial> trials;
    double work = 0;
    std::uint64_t frames = 0;
  };

  // The run's state before each hold, and its estimate there.
  struct Milestone {
    State state;
    double estimate = 0;
  };

  struct Scratch {
    std::array<std::vector<Control>, kHeatSize> controls;
    std::vector<Follower<State, Control>> runners;
    std::vector<std::size_t> running;
  };

  int size() const { return static_cast<int>(run_.controls.size()); }

  int first_hold(const Trial& trial) const {
    int first = size() - 1;
    for (const Change& change : trial.changes) first = std::min(first, change.first);
    return first / pace_.hold;
  }

  void retrace(int first) {
    milestones_.resize((size() - 1) / pace_.hold + 1, {model_.start()});
    double work = 0;
    std::uint64_t frames = 0;
    for (int hold = first; hold + 1 < std::ssize(milestones_); ++hold) {
      Follower<State, Control> runner{milestones_[hold].state,
                                      stretch(run_.controls, hold * pace_.hold, pace_.hold)};
      work += follow_all(model_, std::span(&runner, 1));
      frames += runner.outcome.frames;
      milestones_[hold + 1] = {runner.state, runner.outcome.cost};
    }
    meter_.spend(work, frames);
  }

  // The first heat tries again what paid in the last round. Each other one has its own part of the run, so
  // that its trials keep together.
  void draw_heats(int fresh) {
    heats_.assign(fresh + 1, {});
    heats_[0].trials = std::move(retrials_);
    retrials_.clear();
    for (int index = 1; index <= fresh; ++index) {
      const int centre = static_cast<int>((index - random_.uniform()) * size() / fresh);
      const int first = std::min(centre, size() - 1) / pace_.hold * pace_.hold;
      heats_[index].trials.resize(kHeatSize);
      for (Trial& trial : heats_[index].trials) {
        const int own = first + random_.below(std::min(pace_.hold, size() - first));
        trial.changes.push_back({random_.bits(), own});
        if (!random_.chance(0.3)) continue;
        const int reach = random_.chance(0.5) ? size() : 4 * pace_.hold;
        const int later = own + random_.below(std::min(reach, size() - own));
        trial.changes.push_back({random_.bits(), later});
      }
    }
  }

  void make(const Change& change, std::vector<Control>& controls) const {
    if (change.first >= size()) return;
    Random random(change.seed);
    const int longest = std::max(1, pace_.hold / 10) << random.below(6);
    const int span = 1 + random.below(std::min(size() - change.first, longest));
    const auto begin = controls.begin() + change.first;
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
    } else if (kind < 0.7) {
      const Random variation(random.bits());
      for (auto control = begin; control != end; ++control) *control = model_.vary(*control, variation);
    } else if (kind < 0.8) {
      std::fill(begin, end,
                *(change.first > 0 && random.chance(0.5) ? begin - 1 : std::min(end, controls.end() - 1)));
    } else if (kind < 0.9) {
      std::rotate(begin, random.chance(0.5) ? begin + 1 : end - 1, end);
    } else {
      std::vector<Control> choices;
      const int nearest = std::min(change.first + pace_.hold / 2, size() - 1) / pace_.hold;
      model_.controls(milestones_[nearest].state, span, choices);
      if (!choices.empty()) std::fill(begin, end, choices[random.below(static_cast<int>(choices.size()))]);
    }
  }

  void write_out(const Trial& trial, std::vector<Control>& controls) const {
    controls = run_.controls;
    for (const Change& change : trial.changes) make(change, controls);
  }

  void run_round() {
    share_in_order(heats_.size(), meter_.threads(), [&](std::size_t index) {
      static thread_local Scratch scratch;
      run_heat(heats_[index], scratch);
    });
    double work = 0;
    std::uint64_t frames = 0;
    for (const Heat& heat : heats_) {
      work += heat.work;
      frames += heat.frames;
    }
    meter_.spend(work, frames);
  }

  void run_heat(Heat& heat, Scratch& scratch) const {
    // The hold with which each trial starts; one that changes nothing never does.
    std::array<int, kHeatSize> starts{};
    for (std::size_t index = 0; index < heat.trials.size(); ++index) {
      write_out(heat.trials[index], scratch.controls[index]);
      const int first = first_hold(heat.trials[index]);
      const bool is_same = std::equal(run_.controls.begin() + first * pace_.hold, run_.controls.end(),
                                      scratch.controls[index].begin() + first * pace_.hold);
      starts[index] = is_same ? -1 : first;
      heat.work += kTrialWork + kCopyWork * size();
    }
    scratch.runners.clear();
    scratch.running.clear();
    for (int hold = 0; hold < std::ssize(milestones_); ++hold) {
      for (std::size_t index = 0; index < heat.trials.size(); ++index) {
        if (starts[index] != hold) continue;
        scratch.runners.push_back({milestones_[hold].state});
        scratch.running.push_back(index);
      }
      if (!scratch.runners.empty()) run_hold(heat, hold, scratch);
    }
  }

  void run_hold(Heat& heat, int hold, Scratch& scratch) const {
    auto& [controls, runners, running] = scratch;
    // A long run's trials outgrow the core's cache, so their next controls are fetched a hold ahead.
    const int ahead = std::min((hold + 2) * pace_.hold, size()) - 1;
    for (std::size_t index = 0; index < runners.size(); ++index) {
      const auto& own = controls[running[index]];
      runners[index].controls = stretch(own, hold * pace_.hold, pace_.hold);
      __builtin_prefetch(&own[std::max(0, ahead - pace_.hold / 2)]);
      __builtin_prefetch(&own[ahead]);
    }
    const bool weeds = pace_.is_race && hold % 2 == 1 && hold + 1 < std::ssize(milestones_);
    heat.work += follow_all(model_, std::span(runners), weeds);
    const double bar = weeds ? milestones_[hold + 1].estimate + kHopeless * pace_.cost_unit : 0;
    for (std::size_t index = runners.size(); index-- > 0;) {
      const Outcome outcome = runners[index].outcome;
      heat.frames += outcome.frames;
      if (outcome.status == Status::running && !(weeds && outcome.cost > bar)) continue;
      if (outcome.status == Status::finished) {
        heat.trials[running[index]].cost = outcome.cost;
        heat.trials[running[index]].length = hold * pace_.hold + outcome.frames;
      }
      runners[index] = runners.back();
      running[index] = running.back();
      runners.pop_back();
      running.pop_back();
    }
  }

  void take_gain(double slack, const Judge& accept) {
    std::vector<const Trial*> gains;
    for (const Heat& heat : heats_) {
      for (const Trial& trial : heat.trials) {
        if (trial.cost < run_.cost + slack) gains.push_back(&trial);
      }
    }
    std::stable_sort(gains.begin(), gains.end(),
                     [](const Trial* a, const Trial* b) { return a->cost < b->cost; });
    for (std::size_t index = 0; index < gains.size() && !meter_.stopped(); ++index) {
      Attempt<Control> changed{.finished = true, .cost = gains[index]->cost};
      write_out(*gains[index], changed.controls);
      changed.controls.resize(gains[index]->length);
      if (accept(changed)) {
        run_ = std::move(changed);
        retrace(first_hold(*gains[index]));
        return plan_retrials(std::span(gains).subspan(index));
      }
      // A judge who refuses has replayed the run.
      meter_.spend(size() * pace_.frame_work, 0);
    }
  }

  // The best gains are tried again on top of the one that was taken, itself too: each alone, and ever more of
  // them together.
  void plan_retrials(std::span<const Trial* const> gains) {
    constexpr std::size_t kMostChanges = 32;
    retrials_.push_back({gains[0]->changes});
    Trial together;
    for (const Trial* gain : gains.subspan(1)) {
      if (retrials_.size() + 2 > kHeatSize) break;
      retrials_.push_back({gain->changes});
      if (together.changes.size() + gain->changes.size() > kMostChanges) continue;
      together.changes.insert(together.changes.end(), gain->changes.begin(), gain->changes.end());
      if (together.changes.size() > gain->changes.size()) retrials_.push_back(together);
    }
  }

  const M& model_;
  Pace pace_;
  Meter& meter_;
  Random random_;
  Attempt<Control> run_;
  std::vector<Milestone> milestones_;
  std::vector<Heat> heats_;
  std::vector<Trial> retrials_;
};

}  // namespace strafeopt::search
