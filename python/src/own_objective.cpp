#include "own_objective.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "goldsrc/search/model/half_life.hpp"

namespace strafeopt::python {
namespace {

using goldsrc::Control;
using goldsrc::HalfLife;

// A control for every frame of the run.
struct Plan {
  std::vector<Control> controls;
  // Where it is on the frame that the search has come to.
  HalfLife::State state;
  double value = -goldsrc::kUnlimited;
};

// There is no estimate of an unknown function, so every plan is played to its end. A beam first tries each
// control from each moment on; stretches of the best plans are then varied.
class RolloutSearch {
 public:
  RolloutSearch(const goldsrc::Scenario& scenario, const OwnObjective& objective,
                const search::Options& options)
      : model_(scenario),
        objective_(objective),
        options_(options),
        random_(options.seed),
        frames_(model_.pace().max_frames),
        hold_(std::max(model_.pace().hold, frames_ / 40)),
        width_(std::size_t{16} << static_cast<unsigned>(options.effort)),
        rounds_(options.refine ? 200 << 2 * static_cast<int>(options.effort) : 0),
        plans_{{std::vector(frames_, Control{.steer = Control::Steer::coast}), model_.start()}} {}

  goldsrc::Route run() {
    keep_best(plans_, 0);
    for (int frame = 0; frame < frames_ && goes_on(0.3 * frame / frames_); frame += hold_) branch_at(frame);
    for (int round = 0; round < rounds_ && goes_on(0.3 + 0.7 * round / rounds_); ++round) vary_best();
    route_.commands = model_.commands(best_.controls);
    return route_;
  }

 private:
  bool goes_on(double share) {
    if (options_.on_progress)
      options_.on_progress(share, std::isfinite(best_.value) ? std::optional(best_.value) : std::nullopt);
    route_.stopped_early = route_.stopped_early || (options_.should_stop && options_.should_stop());
    return !route_.stopped_early;
  }

  // Plays the plans from `frame` to the end, and puts the best first.
  void keep_best(std::vector<Plan>& plans, int frame) {
    std::vector<HalfLife::Runner> runners;
    runners.reserve(plans.size());
    for (const Plan& plan : plans)
      runners.push_back({plan.state, std::span(plan.controls).subspan(frame), {}});
    model_.follow(runners, false);
    std::vector<goldsrc::Player> finals;
    for (const auto& runner : runners) {
      route_.simulated_frames += runner.outcome.frames;
      if (runner.outcome.status == Status::finished) finals.push_back(runner.state.player);
    }
    const std::vector<double> values = finals.empty() ? std::vector<double>() : objective_(finals);
    auto value = values.begin();
    for (std::size_t i = 0; i < plans.size(); ++i)
      plans[i].value = runners[i].outcome.status == Status::finished ? *value++ : -goldsrc::kUnlimited;
    std::stable_sort(plans.begin(), plans.end(),
                     [](const Plan& a, const Plan& b) { return a.value > b.value; });
    if (!plans.empty() && (best_.controls.empty() || plans[0].value >= best_.value)) best_ = plans[0];
  }

  void branch_at(int frame) {
    std::vector<Plan> children = plans_;
    for (const Plan& plan : plans_) {
      std::vector<Control> menu;
      model_.controls(plan.state, hold_, menu);
      for (const Control& control : menu) {
        std::vector<Control>& controls = children.emplace_back(plan).controls;
        std::fill(controls.begin() + frame, controls.end(), control);
      }
    }
    keep_best(children, frame);
    plans_.clear();
    for (Plan& child : children) {
      if (plans_.size() == width_) break;
      if (model_.advance(child.state, child.controls[frame], hold_).status != Status::running) continue;
      const auto is_same = [&](const Plan& kept) { return kept.state == child.state; };
      if (std::none_of(plans_.begin(), plans_.end(), is_same)) plans_.push_back(std::move(child));
    }
  }

  void vary_best() {
    constexpr std::size_t kVariants = 64;
    std::vector variants(kVariants, Plan{best_.controls, model_.start()});
    for (Plan& plan : variants) {
      for (int change = random_.below(3); change >= 0; --change) {
        const int first = random_.below(frames_);
        const int length = 1 + random_.below(frames_);
        const int end = std::min(frames_, first + 1 + (length >> random_.below(5)));
        const Random how(random_.bits());
        // Either the stretch is varied, or the control at one of its ends takes it over.
        const int kind = random_.below(6);
        const Control spread = plan.controls[kind == 0 ? first : end - 1];
        for (int frame = first; frame < end; ++frame)
          plan.controls[frame] = kind < 2 ? spread : model_.vary(plan.controls[frame], how);
      }
    }
    keep_best(variants, 0);
  }

  const HalfLife model_;
  const OwnObjective& objective_;
  const search::Options& options_;
  Random random_;
  int frames_;
  int hold_;
  std::size_t width_;
  int rounds_;
  std::vector<Plan> plans_;
  Plan best_;
  goldsrc::Route route_;
};

}  // namespace

goldsrc::Route search_own_objective(const goldsrc::Scenario& scenario, const OwnObjective& objective,
                                    const search::Options& options) {
  return RolloutSearch(scenario, objective, options).run();
}

}  // namespace strafeopt::python
