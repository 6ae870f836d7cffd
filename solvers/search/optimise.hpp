#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "search/beam.hpp"
#include "search/greedy.hpp"
#include "search/polish.hpp"

namespace strafeopt::search {
inline double knob(const char* name, double fallback) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : fallback;
}  // TUNE

// The work that an effort allows for a problem.
double work_budget(Effort effort, const Pace& pace);

// What a caller may add to a search.
template <class Control>
struct Brief {
  // A run to start from, in place of a search from nothing.
  std::vector<Control> known;
  // A further test for a finished run. One that passes beats any that does not.
  std::function<bool(const std::vector<Control>&)> approves;
};

// Spends a fixed budget on one problem: small beams to learn which settings suit it, a wide beam, and then
// whichever refinements have lately paid best.
template <Model M>
class Optimiser {
 public:
  using Control = typename M::Control;

  Optimiser(const M& model, const Options& options, Brief<Control> brief)
      : pace_(model.pace()),
        options_(options),
        brief_(std::move(brief)),
        meter_(options, work_budget(options.effort, pace_)),
        random_(options.seed) {
    if constexpr (VersatileModel<M>) {
      for (int index = 0; index < model.outlook_count(); ++index)
        outlooks_.push_back(model.with_outlook(index));
    } else {
      outlooks_.push_back(model);
    }
  }

  Result<Control> run() {
    if (!brief_.known.empty()) offer(replayed(brief_.known));
    if (!best_.finished) explore();
    while (options_.refine && best_.finished && has_time()) refine();
    return {std::move(best_.controls), best_.finished, meter_.frames(), meter_.stopped()};
  }

 private:
  // A way to refine, and what it has lately gained for the work spent on it.
  struct Tool {
    // 0 polishes; the others search a tube with this many quarters of the usual hold.
    int hold_fifths = 0;
    double gain = 0;
    double work = 0;
  };

  bool has_time() const { return !meter_.stopped() && meter_.left() > 0; }

  Attempt<Control> replayed(std::vector<Control> controls) const {
    auto state = outlooks_[0].start();
    const Outcome outcome = follow(outlooks_[0], state, std::span<const Control>(controls));
    if (outcome.status != Status::finished) return {};
    controls.resize(outcome.frames);
    return {std::move(controls), true, outcome.cost};
  }

  bool offer(const Attempt<Control>& attempt) {
    const bool is_better = attempt.beats(best_);
    const bool could_be_approved = brief_.approves && attempt.finished && (is_better || !is_approved_);
    const bool is_approved = could_be_approved && brief_.approves(attempt.controls);
    if (is_approved == is_approved_ ? !is_better : !is_approved) return false;
    best_ = attempt;
    is_approved_ = is_approved;
    if (best_.finished) meter_.note_cost(best_.cost);
    return true;
  }

  // The work that a pass took for each unit of its width.
  double search(Pass pass, std::size_t outlook, const std::vector<Control>& guide, const char* what) {
    pass.seed = random_.bits();
    const double before = meter_.spent();
    const auto attempt = beam_search(outlooks_[outlook], pass, meter_, guide);
    if (knob("LOG", 0))
      fprintf(stderr, "%s w=%zu hold=%d out=%zu from=%d r=%.1f pull=%.2f: %d %.3f (%.2f) spent %.2f\n", what,
              pass.width, pass.hold, outlook, pass.first_frame, pass.radius, pass.pull, attempt.finished,
              attempt.cost, attempt.cost - best_.cost, meter_.spent() / meter_.budget());  // TUNE
    if (offer(attempt) && guide.empty()) outlook_ = outlook;
    return (meter_.spent() - before) / static_cast<double>(pass.width);
  }

  Pass open_pass(double width) const {
    return {.width = static_cast<std::size_t>(std::clamp(width, 16.0, 1e7)),
            .hold = (int)knob("HOLD", pace_.hold),
            .tolerance = knob("TOL", 1),
            .diversity = knob("DIV", 2),
            .rescues = 3,
            .work_limit = meter_.left()};
  }

  void explore() {
    const double layers = 1.0 * pace_.expected_frames / pace_.hold + 4;
    double work_per_width = layers * 20;
    const double pilot_width = meter_.budget() * 0.03 / work_per_width;
    for (std::size_t outlook = 0; outlook < outlooks_.size() && has_time(); ++outlook) {
      Pass pilot = open_pass(std::min(pilot_width, 2000.0));
      pilot.work_limit = meter_.budget() * 0.1;
      const double work = search(pilot, outlook, {}, "pilot");
      work_per_width = outlook == 0 ? work : std::min(work, work_per_width);
    }
    const double share = options_.refine ? knob("WIDE", 0.35) : 0.85;
    if (has_time()) search(open_pass(meter_.left() * share / work_per_width), outlook_, {}, "wide");
    // With no route yet, the estimate is misleading: trust it less each time.
    for (int round = 1; !best_.finished && has_time(); ++round) {
      Pass pass = open_pass(meter_.budget() * 0.15 / work_per_width);
      pass.tolerance *= 1 << std::min(3 * round, 12);
      search(pass, (outlook_ + round) % outlooks_.size(), {}, "again");
    }
  }

  void refine() {
    // Unrewarded tools still get turns, fewer the more they have had.
    const auto promise = [&](const Tool& tool) {
      return (tool.gain + 0.02 * pace_.cost_unit) / (tool.work + 1);
    };
    Tool& tool = *std::max_element(tools_.begin(), tools_.end(),
                                   [&](const Tool& a, const Tool& b) { return promise(a) < promise(b); });
    const double work = std::min(meter_.left(), meter_.budget() * knob("SLICE", 0.04));
    const double cost_before = best_.cost;
    const double spent_before = meter_.spent();
    if (tool.hold_fifths == 0) {
      const double slack = brief_.approves && !is_approved_ ? 2 * pace_.cost_unit : 0;
      Polisher<M>(outlooks_[outlook_], best_, meter_, random_.bits()).run(work, slack, [&](const auto& run) {
        return offer(run);
      });
      if (knob("LOG", 0))
        fprintf(stderr, "polish %.3f (%.2f)\n", best_.cost, best_.cost - cost_before);  // TUNE
    } else {
      search_tube(std::max(1, pace_.hold * tool.hold_fifths / 5), work);
    }
    meter_.spend(1000, 0);
    tool.gain = tool.gain / 2 + std::max(0.0, cost_before - best_.cost);
    tool.work += meter_.spent() - spent_before;
  }

  void search_tube(int hold, double work) {
    const int length = static_cast<int>(best_.controls.size());
    Pass pass{
        .hold = hold, .cell_size = 1.0 / 32, .tolerance = knob("TTOL", 0.3), .diversity = knob("TDIV", 2)};
    pass.first_frame = random_.chance(0.5) ? 0 : random_.below(length);
    pass.radius = random_.uniform(0, knob("RAD", 4));
    pass.pull = knob("PULL", 1) / (1 << random_.below(4));
    const double layers = 1.0 * (length - pass.first_frame) / hold + 4;
    const double work_per_layer = tube_work_ * (4 + hold * 5.0 / pace_.hold);
    pass.width = static_cast<std::size_t>(std::clamp(work / (layers * work_per_layer), 16.0, 1e7));
    const std::size_t outlook =
        random_.chance(0.5) ? outlook_ : random_.below(static_cast<int>(outlooks_.size()));
    const double measured = search(pass, outlook, std::vector(best_.controls), "tube");
    tube_work_ *= 0.5 + 0.5 * measured / (layers * work_per_layer);
  }

  Pace pace_;
  const Options& options_;
  Brief<Control> brief_;
  Meter meter_;
  Random random_;
  std::vector<M> outlooks_;
  // The outlook that found the best run.
  std::size_t outlook_ = 0;
  Attempt<Control> best_;
  bool is_approved_ = false;
  std::array<Tool, 4> tools_{{{4}, {2}, {0}, {1}}};
  double tube_work_ = 2;
};

template <Model M>
Result<typename M::Control> optimise(const M& model, const Options& options,
                                     Brief<typename M::Control> brief = {}) {
  return Optimiser<M>(model, options, std::move(brief)).run();
}

}  // namespace strafeopt::search
