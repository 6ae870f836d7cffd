#pragma once

#include "search/beam/beam.hpp"
#include "search/incumbent.hpp"
#include "search/journal.hpp"
#include "search/polish.hpp"
#include "search/tuning.hpp"

namespace strafeopt::search {

// One way to refine, and what has been learnt of it.
struct Tool {
  // A corridor's hold, in tenths of the usual one; 0 polishes instead.
  int hold_tenths = 0;
  // A corridor's strongest pull; each turn draws a fraction of it.
  double pull = 0;
  // As in Pass.
  int variations = 0;
  // A corridor's work for one state in one layer, as last seen.
  double state_work = 10;
  // Of its recent turns.
  double gain = 0;
  double work = 0;

  // The shortest holds find the last digits, so they must tell smaller differences apart.
  bool is_fine() const { return hold_tenths <= 2; }
  // Whether it makes only small changes.
  bool is_delicate() const { return hold_tenths <= 4 || variations > 0; }
};

// Polish, and then the corridors.
using Toolkit = std::array<Tool, 5>;

// A strong pull pays best, since the reference knows the hard places better than the estimate does.
inline constexpr Toolkit kToolkit{{{0}, {8, 32}, {4, 32}, {2, 32}, {6, 16, 2}}};

// Improves finished runs by polishing and by searching in corridors, giving most work to whichever has lately
// paid.
template <Model M>
class Refiner {
 public:
  using Control = typename M::Control;

  // In cost units: a spell of refinement that gains no more than this has run dry.
  static constexpr double kLeastGain = 0.02;

  Refiner(const std::vector<M>& variants, WorkBudget& work_budget, Random random,
          const Toolkit& tools = kToolkit)
      : variants_(variants),
        pace_(variants[0].pace()),
        work_budget_(work_budget),
        random_(random),
        tools_(tools) {}

  const Toolkit& tools() const { return tools_; }
  void after_each_turn(std::function<void()> call) { after_turn_ = std::move(call); }

  // Spends about `work` in turns of about `turn`. `variant` is the one that has served best.
  void refine(Incumbent<Control>& best, std::size_t variant, double work, double turn) {
    const Allowance allowance{variant, work_budget_.spent() + work, turn};
    while (has_time(allowance)) take_turn(best, allowance);
  }

  // Like `refine`, with the delicate tools alone. They start level, since the coarse ones' rare large gains
  // have crowded them out.
  void finish(Incumbent<Control>& best, std::size_t variant, double work, double turn) {
    for (Tool& tool : tools_) tool.gain = tool.work = 0;
    const Allowance allowance{variant, work_budget_.spent() + work, turn, true};
    while (has_time(allowance)) take_turn(best, allowance);
  }

 private:
  static constexpr const RefinementTuning& kTuning = kRefinementTuning;

  struct Allowance {
    std::size_t variant = 0;
    double end = 0;
    double turn = 0;
    bool is_delicate = false;
  };

  bool is_in_use(const Tool& tool) const {
    return work_budget_.uses(
        static_cast<Heuristic>(static_cast<int>(Heuristic::polish) + (&tool - tools_.data())));
  }

  bool has_time(const Allowance& allowance) const {
    return work_budget_.spent() < allowance.end - allowance.turn / 4 && !work_budget_.stopped();
  }
  double next_share(const Allowance& allowance) const {
    return std::min(allowance.turn, allowance.end - work_budget_.spent());
  }

  void take_turn(Incumbent<Control>& best, const Allowance& allowance) {
    const auto gain_rate = [&](const Tool& tool) {
      if ((allowance.is_delicate && !tool.is_delicate()) || !is_in_use(tool)) return -1.0;
      return (tool.gain + kTuning.prior_gain * pace_.cost_unit) / (tool.work + 1);
    };
    Tool& tool = *std::max_element(tools_.begin(), tools_.end(),
                                   [&](const Tool& a, const Tool& b) { return gain_rate(a) < gain_rate(b); });
    const double cost_before = best.run().cost;
    const double spent_before = work_budget_.spent();
    if (tool.hold_tenths == 0) {
      polish(best, allowance);
    } else {
      best.offer(search_corridor(best.run(), tool, allowance));
    }
    work_budget_.note_cost(best.run().cost);
    if (after_turn_) after_turn_();
    work_budget_.spend(kTuning.turn_work, 0);
    for (Tool& other : tools_) other.work *= kTuning.work_memory;
    tool.gain = kTuning.gain_memory * tool.gain + std::max(0.0, cost_before - best.run().cost);
    tool.work += work_budget_.spent() - spent_before;
  }

  // Polish soon runs dry, so its turns are shorter.
  void polish(Incumbent<Control>& best, const Allowance& allowance) {
    const double slack = best.lacks_approval() ? kTuning.approval_slack * pace_.cost_unit : 0;
    const std::uint64_t seed = random_.bits();
    // Each run that is taken beats the one before, so the last alone has the same effect as all in turn.
    Incumbent<Control> polished = best;
    best.offer(journalled(work_budget_, [&] {
      Attempt<Control> last;
      Polisher<M>(variants_[allowance.variant], best.run(), work_budget_, seed)
          .run(next_share(allowance) / 2, slack, [&](const Attempt<Control>& run) {
            if (!polished.offer(run)) return false;
            work_budget_.note_cost(run.cost);
            last = run;
            return true;
          });
      return last;
    }));
  }

  // No one setting suits every route, or every stretch of one.
  Pass draw_corridor(const Tool& tool, int length) {
    constexpr const CorridorTuning& kCorridor = kCorridorTuning;
    const double scale = tool.is_fine() ? kCorridor.fine_scale : 1;
    const double hold =
        pace_.hold * tool.hold_tenths * (tool.is_fine() ? kCorridor.fine_hold : kCorridor.hold).draw(random_);
    Pass pass{.hold = std::max(1, static_cast<int>(std::lround(hold))),
              .cell_size = tool.variations > 0 ? kCorridor.variations_cell_size : kCorridor.cell_size,
              .tolerance = kCorridor.tolerance * scale,
              .variations = tool.variations};
    pass.diversity = kCorridor.diversity.draw(random_);
    pass.seed = random_.bits();
    if (pace_.is_race && random_.chance(kCorridor.head_start_chance))
      pass.head_start = 1 + random_.below(std::max(1, pace_.hold / 5));
    const double whole =
        pass.head_start > 0 ? kCorridor.whole_run_chance_with_head_start : kCorridor.whole_run_chance;
    pass.first_frame = random_.chance(whole) ? 0 : random_.below(length) * 3 / 4;
    pass.radius = kCorridor.radius.draw(random_);
    pass.pull = tool.pull / (1 << random_.below(kCorridor.pull_halvings));
    if (random_.chance(kCorridor.correction_chance))
      pass.tilt_softness = kCorridor.softness * scale / (1 << random_.below(kCorridor.softness_halvings));
    return pass;
  }

  Attempt<Control> search_corridor(const Attempt<Control>& reference, Tool& tool,
                                   const Allowance& allowance) {
    const int length = static_cast<int>(reference.controls.size());
    const double work = next_share(allowance);
    const std::size_t variant = random_.chance(kTuning.own_variant_share)
                                    ? allowance.variant
                                    : random_.below(static_cast<int>(variants_.size()));
    Pass pass = draw_corridor(tool, length);
    pass.work_limit = kBeamTuning.overrun * work;
    const double layers = 1.0 * (length - pass.first_frame) / pass.hold + 1;
    pass.width = static_cast<std::size_t>(
        std::clamp(work / (layers * tool.state_work), kBeamTuning.width.low, kBeamTuning.width.high));
    const StateWork measure(work_budget_);
    auto attempt = journalled(work_budget_, [&] {
      return beam_search(variants_[variant], pass, work_budget_, reference.controls);
    });
    tool.state_work = measure.average();
    return attempt;
  }

  const std::vector<M>& variants_;
  Pace pace_;
  WorkBudget& work_budget_;
  Random random_;
  Toolkit tools_;
  std::function<void()> after_turn_;
};

}  // namespace strafeopt::search
