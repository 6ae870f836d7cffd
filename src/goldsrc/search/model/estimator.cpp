#include "goldsrc/search/model/estimator.hpp"

#include "goldsrc/search/routing/expected_objective.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kHoldMs = 100;
// The first of each is the one that the first narrow beams use.
constexpr std::array<HeuristicVariant, 4> kSurfVariants{{{0.8F, true}, {0.4F}, {0}, {0.8F}}};
constexpr std::array<double, 3> kCarves{900, 500, 1500};

// A difference in the objective that a hundredth of a second's good play makes.
double cost_unit_of(const Objective& objective) {
  switch (objective.kind) {
    case Objective::Kind::energy:
      return 450;
    case Objective::Kind::position:
      return 5;
    default:
      return 2;
  }
}

}  // namespace

Estimator::Estimator(const Scenario& scenario, const Sprint& sprint, Optimism optimism)
    : scenario_(&scenario),
      sprint_(&sprint),
      heuristic_(std::make_shared<Heuristic>(scenario, sprint, optimism)),
      frames_per_ms_(1.0 / scenario.frame_ms),
      carve_(kCarves[0]) {
  pace_.hold = std::max(1, kHoldMs / scenario.frame_ms);
  pace_.is_race = !scenario.goal.objective;
  pace_.controls_steer = true;
  if (const auto& objective = scenario.goal.objective) {
    pace_.max_frames = pace_.expected_frames = objective->frames;
    pace_.cost_unit = cost_unit_of(*objective);
  } else {
    expect(static_cast<int>(std::clamp(estimate({scenario.start}), 1.0, 1e6)));
    pace_.cost_unit = 10.0 / scenario.frame_ms;
  }
}

void Estimator::expect(int frames) {
  pace_.expected_frames = frames;
  pace_.max_frames = 3 * frames + 5000 / scenario_->frame_ms;
}

CostToGo Estimator::cost_to_go(const SearchState& state) const {
  if (!has_box_ahead(state.progress.waypoint)) return {0, state.player.velocity};
  return heuristic_->bearing(state.player, state.progress.waypoint, variant_);
}

double Estimator::estimate_objective(const SearchState& state, double seconds_to_go) const {
  const Objective& objective = *scenario_->goal.objective;
  const double left = (objective.frames - state.progress.frame) * scenario_->frame_ms / 1000.0;
  const Vec3 ramp = state.contact[2] > 1 ? state.contact_normal() : Vec3{};
  // Waypoints come first: a run that misses one has no value at all.
  return objective.cost(expected_objective(*scenario_, *sprint_, state.player, ramp, left, carve_)) +
         pace_.cost_unit * 100 * (seconds_to_go + 10 * std::max(0.0, seconds_to_go - left));
}

int Estimator::variant_count() const {
  return static_cast<int>(!pace_.is_race            ? kCarves.size()
                          : heuristic_->has_ramps() ? kSurfVariants.size()
                                                    : 1);
}

Estimator Estimator::variant(int index) const {
  Estimator other = *this;
  if (pace_.is_race) {
    other.variant_ = heuristic_->has_ramps() ? kSurfVariants.at(index) : HeuristicVariant();
  } else {
    other.variant_ = 0.4F * static_cast<float>(index);
    other.carve_ = kCarves.at(index);
  }
  return other;
}

}  // namespace strafeopt::goldsrc
