#pragma once

#include "search/beam.hpp"
#include "search/incumbent.hpp"
#include "search/polish.hpp"

namespace strafeopt::search {

// Improves finished runs by polishing and by searching in tubes, giving most work to whichever has lately
// paid.
template <Model M>
class Refiner {
 public:
  using Control = typename M::Control;

  Refiner(const std::vector<M>& outlooks, Meter& meter, Random random)
      : outlooks_(outlooks), pace_(outlooks[0].pace()), meter_(meter), random_(random) {}

  // Spends about `work` in turns of about `turn`. `outlook` is the one that has served best.
  void refine(Incumbent<Control>& best, std::size_t outlook, double work, double turn) {
    const double end = meter_.spent() + work;
    while (meter_.spent() < end - turn / 4 && !meter_.stopped()) {
      // A tool that gains nothing still gets turns, fewer the more it has had.
      const auto promise = [&](const Tool& tool) {
        return (tool.gain + 0.05 * pace_.cost_unit) / (tool.work + 1);
      };
      Tool& tool = *std::max_element(tools_.begin(), tools_.end(),
                                     [&](const Tool& a, const Tool& b) { return promise(a) < promise(b); });
      const double cost_before = best.run().cost;
      const double spent_before = meter_.spent();
      const double share = std::min(turn, end - spent_before);
      if (tool.hold_tenths == 0) {
        polish(best, outlook, share / 2);
      } else {
        search_tube(best, tool,
                    random_.chance(0.7) ? outlook : random_.below(static_cast<int>(outlooks_.size())), share);
      }
      meter_.spend(kTurnWork, 0);
      meter_.note_cost(best.run().cost);
      tool.gain = 0.7 * tool.gain + std::max(0.0, cost_before - best.run().cost);
      tool.work += meter_.spent() - spent_before;
    }
  }

 private:
  // Setting a turn up is work too, and counting it means that the budget ends even where nothing can be
  // stepped.
  static constexpr double kTurnWork = 1000;

  struct Tool {
    // A tube's hold, in tenths of the usual one; 0 polishes instead.
    int hold_tenths = 0;
    // A tube's work for one state in one layer, as last seen.
    double state_work = 10;
    double gain = 0;
    double work = 0;
  };

  void polish(Incumbent<Control>& best, std::size_t outlook, double work) {
    const double slack = best.lacks_approval() ? 2 * pace_.cost_unit : 0;
    Polisher<M>(outlooks_[outlook], best.run(), meter_, random_.bits())
        .run(work, slack, [&](const auto& run) { return best.offer(run); });
  }

  void search_tube(Incumbent<Control>& best, Tool& tool, std::size_t outlook, double work) {
    const int length = static_cast<int>(best.run().controls.size());
    Pass pass{
        .hold = std::max(1, pace_.hold * tool.hold_tenths / 10), .cell_size = 1.0 / 32, .tolerance = 0.3};
    pass.diversity = random_.uniform(0.6, 1.5);
    pass.seed = random_.bits();
    pass.first_frame = random_.chance(0.5) ? 0 : random_.below(length) * 3 / 4;
    pass.radius = random_.uniform(0, 4);
    pass.pull = random_.chance(0.15) ? 0 : 0.5 / (1 << random_.below(5));
    pass.work_limit = 1.6 * work;
    const double layers = 1.0 * (length - pass.first_frame) / pass.hold + 1;
    pass.width = static_cast<std::size_t>(std::clamp(work / (layers * tool.state_work), 8.0, 1e7));
    const StateWork measure(meter_);
    best.offer(beam_search(outlooks_[outlook], pass, meter_, best.run().controls));
    tool.state_work = measure.average();
  }

  const std::vector<M>& outlooks_;
  Pace pace_;
  Meter& meter_;
  Random random_;
  std::array<Tool, 4> tools_{{{4}, {0}, {2}, {7}}};
};

}  // namespace strafeopt::search
