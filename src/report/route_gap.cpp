#include "report/route_gap.hpp"

#include <algorithm>
#include <cmath>

#include "report/comparison.hpp"

namespace strafeopt {
namespace {

// The matching costs the square of this.
constexpr double kMostTicks = 3000;
// Two runs along one route are seldom at the same point of a jump.
constexpr double kHeightWeight = 0.25;
// In seconds, to either side: less than a jump.
constexpr double kGapSmoothing = 0.25;

double race_length(const Run& run) { return run.clock(run.frames()); }

// Where the run is at each tick of its clock, and at its end.
std::vector<Vec3> places_by_tick(const Run& run, double tick) {
  std::vector<Vec3> places;
  for (int count = 0; count * tick < race_length(run) + 0.999 * tick; ++count) {
    const Vec3& place = run.samples[sample_at_clock(run, count * tick)].position;
    places.push_back(with_z(place, place.z * kHeightWeight));
  }
  return places;
}

// Dynamic time warping: the pairing of two lists of places, in order, that keeps the pairs nearest.
class Warping {
 public:
  Warping(const std::vector<Vec3>& own, const std::vector<Vec3>& other, bool share_an_end)
      : rows_(own.size()), columns_(other.size()), steps_(rows_ * columns_), end_{rows_ - 1, columns_ - 1} {
    std::vector<double> above(columns_, INFINITY);
    std::vector<double> costs(columns_);
    double least_mean = INFINITY;
    for (std::size_t row = 0; row < rows_; ++row) {
      for (std::size_t column = 0; column < columns_; ++column) {
        const double apart = length(own[row] - other[column]);
        // Two who stand still together keep in step.
        const double options[] = {column > 0 ? above[column - 1] + 2 * apart
                                  : row == 0 ? 0
                                             : INFINITY,
                                  above[column] + apart + 1e-6,
                                  column > 0 ? costs[column - 1] + apart + 1e-6 : INFINITY};
        const double* best = std::ranges::min_element(options);
        costs[column] = *best;
        steps_[row * columns_ + column] = static_cast<Step>(best - options);
        if (share_an_end || (row + 1 < rows_ && column + 1 < columns_)) continue;
        if (const double mean = *best / static_cast<double>(row + column + 1); mean < least_mean) {
          least_mean = mean;
          end_ = {row, column};
        }
      }
      above.swap(costs);
    }
  }

  // For each of the first list, the middle of those that it is paired with.
  std::vector<double> partners() const {
    auto [row, column] = end_;
    std::vector<double> middles(rows_, static_cast<double>(column));
    for (std::size_t last = column; row > 0;) {
      const Step step = steps_[row * columns_ + column];
      if (step != Step::other) middles[row--] = static_cast<double>(column + last) / 2;
      if (step != Step::own) --column;
      if (step != Step::other) last = column;
    }
    middles[0] = 0;
    return middles;
  }

 private:
  enum class Step : std::uint8_t { both, own, other };

  std::size_t rows_;
  std::size_t columns_;
  std::vector<Step> steps_;
  std::pair<std::size_t, std::size_t> end_;
};

// The window narrows at each end, so the first and the last stay as they are.
std::vector<double> running_mean(const std::vector<double>& values, std::size_t reach) {
  std::vector<double> sums{0};
  for (const double value : values) sums.push_back(sums.back() + value);
  std::vector<double> means;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t half = std::min({reach, i, values.size() - 1 - i});
    means.push_back((sums[i + half + 1] - sums[i - half]) / static_cast<double>(2 * half + 1));
  }
  return means;
}

}  // namespace

std::vector<double> distances_along(const Run& run) {
  std::vector<double> distances{0};
  for (std::size_t i = 1; i < run.samples.size(); ++i) {
    const bool is_teleport = (run.samples[i].marks & kTeleportMark) != 0;
    distances.push_back(
        distances.back() +
        (is_teleport ? 0 : horizontal_length(run.samples[i].position - run.samples[i - 1].position)));
  }
  const double run_up = distances[sample_at_clock(run, 0)];
  for (double& distance : distances) distance -= run_up;
  return distances;
}

std::size_t sample_at_clock(const Run& run, double clock) {
  const double time = clock + run.timer_start.value_or(0);
  auto next = std::ranges::lower_bound(run.samples, time, {}, &Sample::time);
  if (next == run.samples.end() || (next != run.samples.begin() && time - next[-1].time < next->time - time))
    --next;
  return next - run.samples.begin();
}

std::vector<double> seconds_behind(const Run& run, const Run& reference) {
  if ((reference.score && !race_seconds(reference, false)) ||
      run.timer_start.has_value() != reference.timer_start.has_value())
    return {};
  std::vector<double> gaps(run.samples.size());
  if (&run == &reference || race_length(run) == 0) return gaps;
  const double tick = std::max(std::max(race_length(run), race_length(reference)) / kMostTicks,
                               run.samples.back().time / run.frames());
  const bool share_an_end = run.reached && reference.reached;
  const auto partners = running_mean(
      Warping(places_by_tick(run, tick), places_by_tick(reference, tick), share_an_end).partners(),
      static_cast<std::size_t>(kGapSmoothing / tick));
  for (std::size_t index = 0; index < gaps.size(); ++index) {
    const double clock = run.clock(index);
    if (clock <= 0) continue;
    const std::size_t before = std::min(static_cast<std::size_t>(clock / tick), partners.size() - 1);
    const double partner = std::lerp(partners[before], partners[std::min(before + 1, partners.size() - 1)],
                                     clock / tick - static_cast<double>(before));
    gaps[index] = clock - std::min(partner * tick, race_length(reference));
  }
  if (share_an_end) gaps.back() = race_length(run) - race_length(reference);
  return gaps;
}

}  // namespace strafeopt
