#pragma once

#include "search/budget.hpp"
#include "search/greedy.hpp"
#include "search/refine.hpp"

namespace strafeopt::search {

// What a caller may add to a search.
template <class Control>
struct Brief {
  // A run to start from, in place of a search from nothing.
  std::vector<Control> known;
  Approval<Control> approves;
};

// Spends a fixed budget on one problem. No one setting of the beam suits every route, so narrow beams first
// find out which outlook does; several wide ones then each get a little refinement, the best few some more,
// and the winner the rest.
template <Model M>
class Optimiser {
 public:
  using Control = typename M::Control;

  Optimiser(const M& model, const Options& options, Brief<Control> brief)
      : pace_(model.pace()),
        budget_(budget_for(options, pace_)),
        refines_(options.refine),
        brief_(std::move(brief)),
        meter_(options, budget_.work),
        random_(options.seed),
        outlooks_(outlooks_of(model)),
        refiner_(outlooks_, meter_, Random(options.seed, 1)),
        best_(brief_.approves) {}

  Result<Control> run() {
    if (!brief_.known.empty()) offer(replayed(brief_.known));
    if (!best_.run().finished) {
      scout();
      choose_outlook();
      race_wide_beams();
    }
    if (refines_ && best_.run().finished)
      refiner_.refine_with_detours(best_, outlook_, std::max(meter_.left(), budget_.work / 8), turn());
    return {best_.run().controls, best_.run().finished, meter_.frames(), meter_.stopped()};
  }

 private:
  // Of the first scout, for each frame of the route.
  static constexpr double kScoutWork = 5;
  // Shares of the budget.
  static constexpr double kPilotShare = 0.02;
  static constexpr double kWideShare = 0.3;
  static constexpr double kRivalsShare = 0.2;
  static constexpr double kFinalistsShare = 0.12;
  // One turn of refinement for each wide beam.
  static constexpr double kTurnShare = 0.04;

  struct Rival {
    Incumbent<Control> best;
    std::size_t outlook = 0;
  };

  static std::vector<M> outlooks_of(const M& model) {
    if constexpr (VersatileModel<M>) {
      std::vector<M> outlooks;
      outlooks.reserve(model.outlook_count());
      for (int index = 0; index < model.outlook_count(); ++index)
        outlooks.push_back(model.with_outlook(index));
      return outlooks;
    } else {
      return {model};
    }
  }

  // To find no route is worse than to take twice as long.
  bool has_time() const {
    return !meter_.stopped() && meter_.left() > (best_.run().finished ? 0 : -budget_.work);
  }
  double turn() const { return budget_.work * kTurnShare / budget_.starts; }

  bool offer(const Attempt<Control>& attempt) {
    if (!best_.offer(attempt)) return false;
    if (attempt.finished) meter_.note_cost(attempt.cost);
    return true;
  }

  Attempt<Control> replayed(std::vector<Control> controls) const {
    auto state = outlooks_[0].start();
    const Outcome outcome = follow(outlooks_[0], state, std::span<const Control>(controls));
    if (outcome.status != Status::finished) return {};
    controls.resize(outcome.frames);
    return {std::move(controls), true, outcome.cost};
  }

  // A beam from the start, as wide as the work allows. `doubt` scales how far behind a state may be.
  Attempt<Control> open_search(std::size_t outlook, double work, double doubt, int rescues = 3) {
    Pass pass{.rescues = rescues, .work_limit = 1.6 * work};
    const double holds = pace_.controls_steer ? random_.uniform(0.8, 1.7) : random_.uniform(0.6, 1.3);
    pass.hold = std::max(1, static_cast<int>(std::lround(pace_.hold * holds)));
    pass.tolerance = doubt * random_.uniform(0.1, 1.5);
    pass.diversity = random_.uniform(0.7, 1.6);
    pass.seed = random_.bits();
    const double frames =
        best_.run().finished ? best_.run().controls.size() : outlooks_[outlook].pace().expected_frames;
    const double layers = frames / pass.hold + 1;
    pass.width = static_cast<std::size_t>(std::clamp(work / (layers * state_work_), 4.0, 1e7));
    const StateWork measure(meter_);
    auto attempt = beam_search(outlooks_[outlook], pass, meter_);
    state_work_ = measure.average();
    meter_.spend(work / 100, 0);
    return attempt;
  }

  // Ever wider scouts, each with a little refinement, give a good route at once, in case the search is cut
  // short. And where greedy is best, no beam with a longer hold can match it.
  void scout() {
    Refiner<M> refiner(outlooks_, meter_, Random(random_.bits()));
    const double most = budget_.work * kPilotShare / 2;
    double work = std::min(most, kScoutWork * pace_.expected_frames);
    for (std::size_t count = 0; work <= most && has_time(); ++count, work *= 2) {
      const std::size_t outlook = count % 2 == 0 ? outlook_ : (1 + count / 2) % outlooks_.size();
      if (offer(open_search(outlook, work, 1, count == 0 ? 0 : 1))) outlook_ = outlook;
      if (refines_ && best_.run().finished) refiner.refine(best_, outlook_, 2 * work, work);
    }
    offer(replayed(greedy(outlooks_[0], meter_, budget_.work * kPilotShare).controls));
  }

  void choose_outlook() {
    Attempt<Control> best_pilot;
    const auto try_outlook = [&](std::size_t outlook) {
      auto attempt = open_search(outlook, budget_.work * kPilotShare, 1);
      offer(attempt);
      if (!attempt.beats(best_pilot)) return;
      best_pilot = std::move(attempt);
      outlook_ = outlook;
    };
    for (std::size_t outlook = 0; outlook < outlooks_.size() && has_time(); ++outlook) try_outlook(outlook);
    if constexpr (VersatileModel<M>) {
      const bool was_misled = !best_.run().finished || best_.run().cost > 1.3 * pace_.expected_frames;
      if (!pace_.is_race || !was_misled || !has_time()) return;
      outlooks_.push_back(outlooks_[0].wary());
      try_outlook(outlooks_.size() - 1);
    }
  }

  // Mostly the best so far. While there is no route, every other start goes to the rest, from the last, which
  // may be the wary one.
  std::size_t outlook_for(int start) const {
    const bool tries_another = best_.run().finished ? start % 4 == 3 : start % 2 == 0;
    return tries_another ? outlooks_.size() - 1 - (start / 2) % outlooks_.size() : outlook_;
  }

  void race_wide_beams() {
    const double wide_work =
        std::max(meter_.left(), budget_.work / 2) * (refines_ ? kWideShare : 0.95) / budget_.starts;
    std::vector<Rival> rivals{{best_, outlook_}};
    double doubt = 1;
    for (int start = 0; has_time() && (start < budget_.starts || !best_.run().finished); ++start) {
      Rival& rival = rivals.emplace_back(Rival{best_.blank(), outlook_for(start)});
      rival.best.offer(open_search(rival.outlook, wide_work, doubt));
      refine(rival, budget_.work * kRivalsShare / budget_.starts);
      // With no route yet, the estimate is misleading: trust it less each time.
      if (!best_.run().finished) doubt = std::min(8 * doubt, 4096.0);
    }
    std::stable_sort(rivals.begin(), rivals.end(),
                     [](const Rival& a, const Rival& b) { return a.best.run().beats(b.best.run()); });
    const std::size_t finalists = std::min<std::size_t>(rivals.size(), 2 + budget_.starts / 6);
    for (Rival& rival : std::span(rivals).first(finalists))
      refine(rival, budget_.work * kFinalistsShare / finalists);
  }

  void refine(Rival& rival, double work) {
    if (refines_ && rival.best.run().finished)
      refiner_.refine(rival.best, rival.outlook, std::min(meter_.left(), work), std::min(work / 2, turn()));
    if (offer(rival.best.run())) outlook_ = rival.outlook;
  }

  Pace pace_;
  Budget budget_;
  bool refines_;
  Brief<Control> brief_;
  Meter meter_;
  Random random_;
  std::vector<M> outlooks_;
  Refiner<M> refiner_;
  Incumbent<Control> best_;
  // The outlook that found the best run.
  std::size_t outlook_ = 0;
  // The work for one state in one layer, as last seen; at first a guess of eight children.
  double state_work_ = 4 + 8 * pace_.hold * pace_.frame_work * (BranchingModel<M> ? 0.1 : 1);
};

template <Model M>
Result<typename M::Control> optimise(const M& model, const Options& options,
                                     Brief<typename M::Control> brief = {}) {
  return Optimiser<M>(model, options, std::move(brief)).run();
}

}  // namespace strafeopt::search
