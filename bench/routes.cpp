// The quality of routes: the score at each effort, and how soon a good one comes.

#include <fmt/format.h>

#include <numeric>

#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "hill_climb.hpp"
#include "search/beam/optimise.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr int kSeeds = 5;
constexpr int kSpreadSeeds = 12;
// A climb is cut off once it has taken this many times as long as the search.
constexpr double kClimbPatience = 200;

void measure_route(benchmark::State& state, const std::filesystem::path& file, search::Effort effort,
                   std::optional<double> best_known) {
  const auto problem = load_problem(file);
  const Run run = problem->replay(problem->solve({.search = {.effort = effort}}).script, file.string());
  if (!run.score) return state.SkipWithError("the goal was not reached");
  // Counters are printed too coarsely for a score.
  state.SetLabel("score " + std::to_string(*run.score));
  if (best_known)
    state.counters["ahead_percent"] =
        (problem->higher_is_better() ? 100 : -100) * (*run.score / *best_known - 1);
}

// One seed says little of a change to the search, which draws all its lots anew.
void measure_spread(benchmark::State& state, const std::filesystem::path& file) {
  const auto problem = load_problem(file);
  std::vector<double> scores;
  for (std::uint64_t seed = 0; seed < kSpreadSeeds; ++seed) {
    const Solution solution = problem->solve({.search = {.effort = search::Effort::quick, .seed = seed}});
    if (const auto score = problem->replay(solution.script, file.string()).score) scores.push_back(*score);
  }
  if (scores.empty()) return state.SkipWithError("the goal was not reached");
  const auto [least, most] = std::minmax_element(scores.begin(), scores.end());
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
  state.SetLabel(fmt::format("mean {:.2f}, from {:.2f} to {:.2f}; {} of {} arrive", mean, *least, *most,
                             scores.size(), kSpreadSeeds));
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// Infinite if the search ends first.
double seconds_to_reach(const goldsrc::HalfLife& model, double target, std::uint64_t seed) {
  double seconds = search::kNoCost;
  const Stopwatch watch;
  search::Options options{.effort = search::Effort::quick, .threads = 1, .seed = seed};
  options.on_progress = [&](double /*share*/, std::optional<double> cost) {
    if (cost && *cost <= target) seconds = std::min(seconds, watch.seconds());
  };
  options.should_stop = [&] { return seconds < search::kNoCost; };
  search::optimise(model, options);
  return seconds;
}

// Medians over seeds, on one thread each. Both sides need the distance field first, the climber for its plain
// script, so that time is given apart.
void measure_sprint_to_good(benchmark::State& state, const KnownRoute& route) {
  const auto scenario = goldsrc::load_scenario(route.file);
  const double target = route.best_known * 1.01;
  const Stopwatch watch;
  const goldsrc::HalfLife model(scenario);
  const double ready = watch.seconds();
  std::vector<double> times(kSeeds);
  for (int seed = 0; seed < kSeeds; ++seed) times[seed] = seconds_to_reach(model, target, seed);
  const double seconds = median(times);
  if (seconds == search::kNoCost) return state.SkipWithError("the quick search did not come within 1%");
  state.counters = {{"ready_s", ready}, {"search_s", seconds}};

  const double patience = kClimbPatience * (ready + seconds);
  std::fill(times.begin(), times.end(), patience);
  for (int seed = 0, cut_off = 0; seed < kSeeds && cut_off <= kSeeds / 2; ++seed) {
    const auto climb = hill_climb(scenario, target, patience, seed);
    if (!climb) return state.SetLabel("no plain script arrives");
    if (climb->first_score <= target) return state.SetLabel("the first script is within 1% already");
    if (climb->met_target) times[seed] = std::min(patience, climb->seconds);
    cut_off += climb->met_target ? 0 : 1;
    state.SetLabel("climbs from " + std::to_string(climb->first_score));
  }
  const std::string sooner = median(times) < patience ? "sooner" : "sooner_at_least";
  state.counters["climb_s"] = median(times);
  state.counters[sooner + "_x"] = median(times) / seconds;
  state.counters[sooner + "_with_ready_x"] = median(times) / (ready + seconds);
}

}  // namespace

void register_routes() {
  for (const KnownRoute& route : known_routes()) {
    if (!goldsrc::load_scenario(route.file).goal.reach) continue;
    register_once("within-1%/" + route.name,
                  [=](benchmark::State& state) { measure_sprint_to_good(state, route); });
  }
  auto files = community_scenarios();
  for (const KnownRoute& route : known_routes()) files.push_back(route.file);
  for (const auto& file : files) {
    register_once("seeds/" + file.stem().string(),
                  [=](benchmark::State& state) { measure_spread(state, file); });
  }
  const std::pair<std::string, search::Effort> efforts[] = {{"quick", search::Effort::quick},
                                                            {"normal", search::Effort::normal},
                                                            {"thorough", search::Effort::thorough}};
  for (const auto& effort : efforts) {
    for (const KnownRoute& route : known_routes()) {
      register_once("route/" + effort.first + "/" + route.name, [=](benchmark::State& state) {
        measure_route(state, route.file, effort.second, route.best_known);
      });
    }
    for (const auto& file : community_scenarios()) {
      register_once("community/" + effort.first + "/" + file.stem().string(), [=](benchmark::State& state) {
        measure_route(state, file, effort.second, std::nullopt);
      });
    }
  }
}

}  // namespace strafeopt::bench
