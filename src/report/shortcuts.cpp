#include "report/shortcuts.hpp"

#include <map>

#include "report/route_gap.hpp"

namespace strafeopt {
namespace {

// In units: two runs have parted once they are the first apart, and they are together within the second.
constexpr double kParted = 176;
constexpr double kTogether = 96;
constexpr double kLeastDistanceSaved = 192;
constexpr double kLeastSecondsSaved = 0.5;

// A loop returns to a cube of this size, after at least so many seconds.
constexpr double kLoopCube = 96;
constexpr double kShortestLoop = 1;

// A run's distance and time up to each sample, less its loops.
struct Headway {
  std::vector<double> distances{0};
  std::vector<double> seconds{0};

  explicit Headway(const Run& run) {
    const std::vector<bool> is_loop = loops_of(run);
    const std::vector<double> way = distances_along(run);
    for (std::size_t i = 1; i < way.size(); ++i) {
      distances.push_back(distances.back() + (is_loop[i] ? 0 : way[i] - way[i - 1]));
      seconds.push_back(seconds.back() + (is_loop[i] ? 0 : run.clock(i) - run.clock(i - 1)));
    }
  }
};

}  // namespace

std::vector<bool> loops_of(const Run& run) {
  std::map<std::array<double, 3>, std::size_t> first_visits;
  std::vector<std::size_t> firsts;
  auto split = run.splits.begin();
  for (std::size_t i = 0; i < run.samples.size(); ++i) {
    if (run.clock(i) <= 0) first_visits.clear();
    for (; split != run.splits.end() && split->time < run.clock(i) + 1e-6; ++split) {
      if (split->label.starts_with("press")) first_visits.clear();
    }
    const Vec3 cube = run.samples[i].position * (1 / kLoopCube);
    firsts.push_back(first_visits.try_emplace({std::floor(cube.x), std::floor(cube.y), std::floor(cube.z)}, i)
                         .first->second);
  }
  std::vector<bool> is_loop(firsts.size());
  for (std::size_t i = firsts.size(); i-- > 0;) {
    if (run.clock(i) - run.clock(firsts[i]) < kShortestLoop) continue;
    for (const std::size_t first = firsts[i]; i > first; --i) is_loop[i] = true;
  }
  return is_loop;
}

std::vector<Shortcut> shortcuts_of(const Run& run, const Run& route) {
  const std::vector<double> gaps = seconds_behind(route, run);
  const auto partner = [&](std::size_t sample) {
    return sample_at_clock(run, route.clock(sample) - gaps[sample]);
  };
  const Headway headway(route);
  const std::vector<double> run_way = distances_along(run);
  std::vector<Shortcut> shortcuts;
  std::size_t first = sample_at_clock(route, 0);
  bool has_parted = false;
  for (std::size_t sample = first; sample < gaps.size(); ++sample) {
    const double apart = length(route.samples[sample].position - run.samples[partner(sample)].position);
    has_parted = has_parted || apart > kParted;
    if (apart > kTogether && sample + 1 < gaps.size()) continue;
    const Shortcut found{{first, sample},
                         {partner(first), partner(sample)},
                         headway.distances[sample] - headway.distances[first] -
                             (run_way[partner(sample)] - run_way[partner(first)]),
                         headway.seconds[sample] - headway.seconds[first] -
                             (run.clock(partner(sample)) - run.clock(partner(first)))};
    if (has_parted && found.distance >= kLeastDistanceSaved && found.seconds >= kLeastSecondsSaved)
      shortcuts.push_back(found);
    has_parted = false;
    first = sample;
  }
  return shortcuts;
}

}  // namespace strafeopt
