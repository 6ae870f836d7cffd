#pragma once

#include <functional>

#include "search/plans.hpp"
#include "search/sharing.hpp"
#include "search/tuning.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// Continuous optimisation of a finished run: small changes to stretches of its controls, kept if they pay.
// Trials run side by side in groups, and groups in rounds. Neither depends on the number of threads.
template <Model M>
class Polisher {
 public:
  using State = typename M::State;
  using Control = typename M::Control;
  // Whether to take a run in place of the present one.
  using Judge = std::function<bool(const Attempt<Control>&)>;

  Polisher(const M& model, Attempt<Control> run, WorkBudget& work_budget, std::uint64_t seed)
      : model_(model), pace_(model.pace()), work_budget_(work_budget), random_(seed), run_(std::move(run)) {}

  // `accept` sees finished runs that are at most `slack` worse than the present one, the best first.
  void run(double work, double slack, const Judge& accept) {
    retrace(0);
    const double end = work_budget_.spent() + work;
    for (int fresh = kTuning.fewest_groups; work_budget_.spent() < end && !work_budget_.stopped();) {
      const double spent_before = work_budget_.spent();
      draw_groups(fresh);
      run_round();
      const double group_work = (work_budget_.spent() - spent_before) / static_cast<double>(groups_.size());
      fresh = static_cast<int>(std::clamp<double>(work / (kTuning.rounds * group_work), kTuning.fewest_groups,
                                                  kTuning.most_groups));
      take_gain(slack, accept);
    }
  }

 private:
  // As many as a model steps together.
  static constexpr std::size_t kGroupSize = 16;
  static constexpr const PolishTuning& kTuning = kPolishTuning;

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

  struct alignas(64) Group {
    std::vector<Trial> trials;
    double work = 0;
    std::uint64_t frames = 0;
  };

  // The run's state before each hold, and its estimate there.
  struct Snapshot {
    State state;
    double estimate = 0;
  };

  struct Scratch {
    std::array<std::vector<Control>, kGroupSize> controls;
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
    snapshots_.resize((size() - 1) / pace_.hold + 1, {model_.start()});
    double work = 0;
    std::uint64_t frames = 0;
    for (int hold = first; hold + 1 < std::ssize(snapshots_); ++hold) {
      Follower<State, Control> runner{snapshots_[hold].state,
                                      stretch(run_.controls, hold * pace_.hold, pace_.hold)};
      work += follow_all(model_, std::span(&runner, 1));
      frames += runner.outcome.frames;
      snapshots_[hold + 1] = {runner.state, runner.outcome.cost};
    }
    work_budget_.spend(work, frames);
  }

  // The first group tries again what paid in the last round. Each other one has its own part of the run, so
  // that its trials keep together.
  void draw_groups(int fresh) {
    groups_.assign(fresh + 1, {});
    groups_[0].trials = std::move(retrials_);
    retrials_.clear();
    for (int index = 1; index <= fresh; ++index) {
      const int centre = static_cast<int>((index - random_.uniform()) * size() / fresh);
      const int first = std::min(centre, size() - 1) / pace_.hold * pace_.hold;
      groups_[index].trials.resize(kGroupSize);
      for (Trial& trial : groups_[index].trials) {
        const int own = first + random_.below(std::min(pace_.hold, size() - first));
        trial.changes.push_back({random_.bits(), own});
        if (!random_.chance(kTuning.second_change_chance)) continue;
        const int reach = random_.chance(0.5) ? size() : kTuning.near_holds * pace_.hold;
        const int later = own + random_.below(std::min(reach, size() - own));
        trial.changes.push_back({random_.bits(), later});
      }
    }
  }

  void make(const Change& change, std::vector<Control>& controls) const {
    if (change.first >= size()) return;
    Random random(change.seed);
    const int longest = std::max(1, pace_.hold / 10) << random.below(kTuning.span_doublings);
    const int span = 1 + random.below(std::min(size() - change.first, longest));
    const auto begin = controls.begin() + change.first;
    const auto end = begin + span;
    const double kind = random.uniform();
    if (kind < kTuning.shift_below && pace_.is_race) {
      // Everything later comes a little sooner, or later.
      const int shift = std::min(span, 1 + random.below(pace_.hold));
      if (random.chance(kTuning.sooner_chance)) {
        std::copy(begin + shift, controls.end(), begin);
      } else {
        std::copy_backward(begin, controls.end() - shift, controls.end());
      }
    } else if (kind < kTuning.vary_below) {
      const Random variation(random.bits());
      for (auto control = begin; control != end; ++control) *control = model_.vary(*control, variation);
    } else if (kind < kTuning.extend_below) {
      std::fill(begin, end,
                *(change.first > 0 && random.chance(0.5) ? begin - 1 : std::min(end, controls.end() - 1)));
    } else if (kind < kTuning.rotate_below) {
      std::rotate(begin, random.chance(0.5) ? begin + 1 : end - 1, end);
    } else {
      std::vector<Control> choices;
      const int nearest = std::min(change.first + pace_.hold / 2, size() - 1) / pace_.hold;
      model_.controls(snapshots_[nearest].state, span, choices);
      if (!choices.empty()) std::fill(begin, end, choices[random.below(static_cast<int>(choices.size()))]);
    }
  }

  void write_out(const Trial& trial, std::vector<Control>& controls) const {
    controls = run_.controls;
    for (const Change& change : trial.changes) make(change, controls);
  }

  void run_round() {
    share_in_order(groups_.size(), work_budget_.threads(), [&](std::size_t index) {
      static thread_local Scratch scratch;
      run_group(groups_[index], scratch);
    });
    double work = 0;
    std::uint64_t frames = 0;
    for (const Group& group : groups_) {
      work += group.work;
      frames += group.frames;
    }
    work_budget_.spend(work, frames);
  }

  void run_group(Group& group, Scratch& scratch) const {
    // The hold with which each trial starts; one that changes nothing never does.
    std::array<int, kGroupSize> starts{};
    for (std::size_t index = 0; index < group.trials.size(); ++index) {
      write_out(group.trials[index], scratch.controls[index]);
      const int first = first_hold(group.trials[index]);
      const bool is_same = std::equal(run_.controls.begin() + first * pace_.hold, run_.controls.end(),
                                      scratch.controls[index].begin() + first * pace_.hold);
      starts[index] = is_same ? -1 : first;
      group.work += kTuning.trial_work + kTuning.copy_work * size();
    }
    scratch.runners.clear();
    scratch.running.clear();
    for (int hold = 0; hold < std::ssize(snapshots_); ++hold) {
      for (std::size_t index = 0; index < group.trials.size(); ++index) {
        if (starts[index] != hold) continue;
        scratch.runners.push_back({snapshots_[hold].state});
        scratch.running.push_back(index);
      }
      if (!scratch.runners.empty()) run_hold(group, hold, scratch);
    }
  }

  void run_hold(Group& group, int hold, Scratch& scratch) const {
    auto& [controls, runners, running] = scratch;
    // A long run's trials outgrow the core's cache, so their next controls are fetched a hold ahead.
    const int ahead = std::min((hold + 2) * pace_.hold, size()) - 1;
    for (std::size_t index = 0; index < runners.size(); ++index) {
      const auto& own = controls[running[index]];
      runners[index].controls = stretch(own, hold * pace_.hold, pace_.hold);
      __builtin_prefetch(&own[std::max(0, ahead - pace_.hold / 2)]);
      __builtin_prefetch(&own[ahead]);
    }
    const bool prunes = pace_.is_race && hold % 2 == 1 && hold + 1 < std::ssize(snapshots_);
    group.work += follow_all(model_, std::span(runners), prunes);
    const double bar = prunes ? snapshots_[hold + 1].estimate + kTuning.hopeless * pace_.cost_unit : 0;
    for (std::size_t index = runners.size(); index-- > 0;) {
      const Outcome outcome = runners[index].outcome;
      group.frames += outcome.frames;
      if (outcome.status == Status::running && !(prunes && outcome.cost > bar)) continue;
      if (outcome.status == Status::finished) {
        group.trials[running[index]].cost = outcome.cost;
        group.trials[running[index]].length = hold * pace_.hold + outcome.frames;
      }
      runners[index] = runners.back();
      running[index] = running.back();
      runners.pop_back();
      running.pop_back();
    }
  }

  void take_gain(double slack, const Judge& accept) {
    std::vector<const Trial*> gains;
    for (const Group& group : groups_) {
      for (const Trial& trial : group.trials) {
        if (trial.cost < run_.cost + slack) gains.push_back(&trial);
      }
    }
    std::stable_sort(gains.begin(), gains.end(),
                     [](const Trial* a, const Trial* b) { return a->cost < b->cost; });
    for (std::size_t index = 0; index < gains.size() && !work_budget_.stopped(); ++index) {
      Attempt<Control> changed{.finished = true, .cost = gains[index]->cost};
      write_out(*gains[index], changed.controls);
      changed.controls.resize(gains[index]->length);
      if (accept(changed)) {
        run_ = std::move(changed);
        retrace(first_hold(*gains[index]));
        return plan_retrials(std::span(gains).subspan(index));
      }
      // A judge who refuses has replayed the run.
      work_budget_.spend(size() * pace_.frame_work, 0);
    }
  }

  // The best gains are tried again on top of the one that was taken, itself too: each alone, and ever more of
  // them together.
  void plan_retrials(std::span<const Trial* const> gains) {
    retrials_.push_back({gains[0]->changes});
    Trial together;
    for (const Trial* gain : gains.subspan(1)) {
      if (retrials_.size() + 2 > kGroupSize) break;
      retrials_.push_back({gain->changes});
      if (together.changes.size() + gain->changes.size() > kTuning.most_changes) continue;
      together.changes.insert(together.changes.end(), gain->changes.begin(), gain->changes.end());
      if (together.changes.size() > gain->changes.size()) retrials_.push_back(together);
    }
  }

  const M& model_;
  Pace pace_;
  WorkBudget& work_budget_;
  Random random_;
  Attempt<Control> run_;
  std::vector<Snapshot> snapshots_;
  std::vector<Group> groups_;
  std::vector<Trial> retrials_;
};

}  // namespace strafeopt::search
