#pragma once

#include <mutex>
#include <utility>

#include "search/beam/default_policy.hpp"
#include "search/beam/refine.hpp"
#include "search/greedy.hpp"
#include "search/journal.hpp"
#include "search/tuning.hpp"
#include "search/work_plan.hpp"

namespace strafeopt::search {

// What a caller may add to a search.
template <class Control>
struct Request {
  // A run to start from, in place of a search from nothing.
  std::vector<Control> known;
  // Called by one thread at a time.
  Approval<Control> approves;
  // Called on the caller's thread with each better run that finishes: the same ones on any machine.
  std::function<void(const std::vector<Control>&)> on_best;
};

// Spends a fixed budget on one problem. No one setting of the beam suits every route, so narrow beams first
// find out which variant does; several wide ones then each get a little refinement, the best few some more,
// and the winner the rest.
template <Model M>
class Optimiser {
 public:
  using Control = typename M::Control;

  Optimiser(const M& model, const Options& options, Request<Control> request)
      : pace_(model.pace()),
        budget_(work_plan_for(options, pace_)),
        refines_(options.refine),
        request_(std::move(request)),
        work_budget_(options, budget_.work * (1 + (refines_ ? kTuning.finish_share * budget_.finishes : 0))),
        random_(options.seed),
        variants_(variants_of(model)),
        best_(one_at_a_time(request_.approves)) {
    if (options.checkpoint != nullptr)
      work_budget_.keep_journal(journal_name(model, options, request_.known.size()));
  }

  Result<Control> run() {
    if (!request_.known.empty()) offer(replayed(request_.known));
    if (!best_.run().finished) {
      run_narrow_beams();
      choose_variant();
      run_wide_beams();
    }
    if (refines_ && best_.run().finished) refine_winner();
    return {best_.run().controls, best_.run().finished, work_budget_.frames(), work_budget_.stopped()};
  }

 private:
  static constexpr const MultiStartTuning& kTuning = kMultiStartTuning;

  // A run with its own start, which is searched and refined apart from the others.
  struct Candidate {
    Incumbent<Control> best;
    std::size_t variant = 0;
    Toolkit tools;
    // The beam that it has yet to run, and that beam's work for one state in one layer.
    std::optional<Pass> pass;
    double state_work = 0;
  };

  static Approval<Control> one_at_a_time(const Approval<Control>& approves) {
    if (!approves) return {};
    return [approves, mutex = std::make_shared<std::mutex>()](const std::vector<Control>& controls) {
      const std::lock_guard lock(*mutex);
      return approves(controls);
    };
  }

  static std::vector<M> variants_of(const M& model) {
    if constexpr (VersatileModel<M>) {
      std::vector<M> variants;
      variants.reserve(model.outlook_count());
      for (int index = 0; index < model.outlook_count(); ++index)
        variants.push_back(model.with_outlook(index));
      return variants;
    } else {
      return {model};
    }
  }

  double left() const { return budget_.work - work_budget_.spent(); }
  // To find no route is worse than to take twice as long.
  bool has_time() const {
    return !work_budget_.stopped() && left() > (best_.run().finished ? 0 : -budget_.work);
  }
  double turn() const { return budget_.work * kTuning.turn_share / budget_.starts; }

  bool offer(const Attempt<Control>& attempt) {
    if (!best_.offer(attempt)) return false;
    if (attempt.finished) work_budget_.note_cost(attempt.cost);
    // The caller hears of it at once.
    announce();
    work_budget_.spend(0, 0);
    return true;
  }

  void announce() {
    const Attempt<Control>& run = best_.run();
    if (request_.on_best && run.finished && std::exchange(announced_cost_, run.cost) != run.cost)
      request_.on_best(run.controls);
  }

  Attempt<Control> replayed(std::vector<Control> controls) const {
    auto state = variants_[0].start();
    const Outcome outcome = follow(variants_[0], state, std::span<const Control>(controls));
    if (outcome.status != Status::finished) return {};
    controls.resize(outcome.frames);
    return {std::move(controls), true, outcome.cost};
  }

  // One with a beam from the start, as wide as the work allows. `doubt` scales how far behind a state may be,
  // and `stretch` how long a control that steers is held.
  Candidate new_candidate(std::size_t variant, double work, double doubt = 1, double stretch = 1) {
    Pass pass{.rescues = kTuning.rescues, .work_limit = kBeamTuning.overrun * work};
    const double holds =
        pace_.controls_steer ? stretch * kTuning.steered_hold.draw(random_) : kTuning.raw_hold.draw(random_);
    pass.hold = std::max(1, static_cast<int>(std::lround(pace_.hold * holds)));
    pass.tolerance = doubt * kTuning.tolerance.draw(random_);
    pass.diversity = kTuning.diversity.draw(random_);
    pass.seed = random_.bits();
    pass.width = static_cast<std::size_t>(
        std::clamp(width_for(work, variant, pass.hold), kBeamTuning.width.low, kBeamTuning.width.high));
    work_budget_.spend(work / 100, 0);
    return {best_.blank(), variant, tools_, pass, state_work_};
  }

  // From work = width * layers * the work for a state.
  double width_for(double work, std::size_t variant, int hold) const {
    const double frames =
        best_.run().finished ? best_.run().controls.size() : variants_[variant].pace().expected_frames;
    return work / ((frames / hold + 1) * state_work_);
  }

  // Runs the candidates' beams and refines each for `work`, all side by side.
  void run_all(std::span<Candidate> candidates, double work) {
    work = refines_ ? std::min(work, left() / static_cast<double>(candidates.size())) : 0;
    double width = width_for(std::min(work, turn()), variant_, pace_.hold);
    for (const Candidate& candidate : candidates)
      width = std::max(width, candidate.pass ? static_cast<double>(candidate.pass->width) : 0);
    const std::uint64_t seed = random_.bits();
    work_budget_.side_by_side(candidates.size(), beam_bytes<M>(width),
                              [&](std::size_t index, WorkBudget& work_budget) {
                                run_one(candidates[index], work, work_budget, Random(seed, index));
                              });
    for (Candidate& candidate : candidates) {
      if (candidate.pass) state_work_ = candidate.state_work;
      candidate.pass.reset();
      if (offer(candidate.best.run())) variant_ = candidate.variant;
    }
    tools_ = candidates[0].tools;
  }

  void run_one(Candidate& candidate, double work, WorkBudget& work_budget, Random random) const {
    if (candidate.pass && !work_budget.stopped()) {
      const StateWork measure(work_budget);
      candidate.best.offer(journalled(work_budget, [&, pass = *candidate.pass] {
        return beam_search(variants_[candidate.variant], pass, work_budget);
      }));
      candidate.state_work = measure.average();
    }
    if (work <= 0 || !candidate.best.run().finished) return;
    work_budget.note_cost(candidate.best.run().cost);
    Refiner<M> refiner(variants_, work_budget, random, candidate.tools);
    refiner.refine(candidate.best, candidate.variant, work, std::min(work / 2, turn()));
    candidate.tools = refiner.tools();
  }

  // The default policy and then ever wider beams, each with a little refinement, give a good route at once,
  // in case the search is cut short. And where greedy is best, no beam with a longer hold can match it.
  void run_narrow_beams() {
    if constexpr (InstinctiveModel<M>)
      offer(journalled(work_budget_, [&] { return follow_default_policy(variants_[0], work_budget_); }));
    Refiner<M> refiner(variants_, work_budget_, Random(random_.bits()));
    refiner.after_each_turn([this] { announce(); });
    const double most = budget_.work * kTuning.probe_share / 2;
    double work = std::min(most, kTuning.first_work * pace_.expected_frames);
    for (std::size_t count = 0; work <= most && has_time(); ++count, work *= 2) {
      const bool tries_another = count >= kTuning.first_variant_beams && count % 2 == 1;
      const std::size_t variant = tries_another ? (count / 2 - 1) % variants_.size() : variant_;
      Candidate narrow = new_candidate(variant, work, 1, count == 0 ? 1 : kTuning.narrow_hold);
      narrow.pass->rescues = count == 0 ? 0 : 1;
      run_all({&narrow, 1}, 0);
      // The second beam nearly always beats the first.
      if (refines_ && count > 0 && best_.run().finished) refiner.refine(best_, variant_, 2 * work, work);
    }
    for (std::size_t index = 0; index < tools_.size(); ++index)
      tools_[index].state_work = refiner.tools()[index].state_work;
    offer(journalled(work_budget_, [&] {
      return replayed(greedy(variants_[0], work_budget_, budget_.work * kTuning.probe_share).controls);
    }));
  }

  void choose_variant() {
    if (!has_time()) return;
    std::vector<Candidate> probes;
    for (std::size_t variant = 0; variant < variants_.size(); ++variant)
      probes.push_back(new_candidate(variant, budget_.work * kTuning.probe_share));
    run_all(probes, 0);
    if constexpr (VersatileModel<M>) {
      const bool was_misled =
          !best_.run().finished || best_.run().cost > kTuning.misled_ratio * pace_.expected_frames;
      if (pace_.is_race && was_misled && has_time() && work_budget_.uses(Heuristic::pessimistic_estimate)) {
        variants_.push_back(variants_[0].wary());
        run_all(
            {&probes.emplace_back(new_candidate(variants_.size() - 1, budget_.work * kTuning.probe_share)),
             1},
            0);
      }
    }
    variant_ = std::min_element(probes.begin(), probes.end(), is_ahead)->variant;
  }

  static bool is_ahead(const Candidate& a, const Candidate& b) { return a.best.run().beats(b.best.run()); }

  // Mostly the best so far. While there is no route, every other start goes to the rest, from the last, which
  // may be the pessimistic one.
  std::size_t variant_for(int start) const {
    const bool tries_another = best_.run().finished ? start % 4 == 3 : start % 2 == 0;
    return tries_another ? variants_.size() - 1 - (start / 2) % variants_.size() : variant_;
  }

  // In two rounds, so that the second can follow the first's best variant. With no route yet, the estimate is
  // misleading: then they go one by one, and trust it less each time.
  void run_wide_beams() {
    const double wide_work = std::max(left(), budget_.work / 2) *
                             (refines_ ? kTuning.wide_share : kTuning.wide_share_unrefined) / budget_.starts;
    std::vector<Candidate> candidates{{best_, variant_, tools_}};
    double doubt = 1;
    for (int start = 0; has_time() && (start < budget_.starts || !best_.run().finished);) {
      const int round_size =
          best_.run().finished ? std::min(budget_.starts - start, 2 * ((budget_.starts + 3) / 4)) : 1;
      for (const int end = start + round_size; start < end; ++start)
        candidates.push_back(new_candidate(variant_for(start), wide_work, doubt));
      run_all(std::span(candidates).last(round_size), budget_.work * kTuning.starts_share / budget_.starts);
      if (!best_.run().finished) doubt = std::min(kTuning.doubt_growth * doubt, kTuning.most_doubt);
    }
    std::stable_sort(candidates.begin(), candidates.end(), is_ahead);
    const std::size_t finalists = std::min<std::size_t>(candidates.size(), 2 + budget_.starts / 6);
    run_all(std::span(candidates).first(finalists), budget_.work * kTuning.finalists_share / finalists);
  }

  void refine_winner() {
    Refiner<M> refiner(variants_, work_budget_, Random(random_.bits()), tools_);
    refiner.after_each_turn([this] { announce(); });
    double cost_before = best_.run().cost;
    refiner.refine(best_, variant_, std::max(left(), budget_.work * kTuning.least_winner_share), turn());
    for (int count = 0; count < budget_.finishes && work_budget_.uses(Heuristic::last_polish); ++count) {
      if (cost_before - best_.run().cost <= Refiner<M>::kLeastGain * pace_.cost_unit) return;
      cost_before = best_.run().cost;
      refiner.finish(best_, variant_, budget_.work * kTuning.finish_share, turn());
    }
  }

  Pace pace_;
  WorkPlan budget_;
  bool refines_;
  Request<Control> request_;
  WorkBudget work_budget_;
  Random random_;
  std::vector<M> variants_;
  Toolkit tools_ = kToolkit;
  Incumbent<Control> best_;
  double announced_cost_ = kNoCost;
  // The variant that found the best run.
  std::size_t variant_ = 0;
  // The work for one state in one layer, as last seen; at first a guess of eight children.
  double state_work_ = 4 + 8 * pace_.hold * pace_.frame_work * (BranchingModel<M> ? 0.1 : 1);
};

template <Model M>
Result<typename M::Control> optimise(const M& model, const Options& options,
                                     Request<typename M::Control> request = {}) {
  return Optimiser<M>(model, options, std::move(request)).run();
}

}  // namespace strafeopt::search
