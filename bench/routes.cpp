// The quality of routes: the score at each effort, and how soon a good one comes.

#include "engine/goldsrc/search.hpp"
#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "hill_climb.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr double kClimbSeconds = 10;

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

// One thread each. The search's time includes making its tables and its distance field.
void measure_sprint_to_good(benchmark::State& state, const KnownRoute& route) {
  const auto scenario = goldsrc::load_scenario(route.file);
  const double target = route.best_known * 1.01;
  std::optional<double> seconds;
  const Stopwatch watch;
  search::Options options{.effort = search::Effort::quick, .threads = 1};
  options.on_progress = [&](double /*share*/, std::optional<double> cost) {
    if (!seconds && cost && *cost <= target) seconds = watch.seconds();
  };
  options.should_stop = [&] { return seconds.has_value(); };
  goldsrc::search_route(scenario, options);
  if (!seconds) return state.SkipWithError("the quick search did not come within 1%");
  state.counters["search_s"] = *seconds;

  const auto climb = hill_climb(scenario, target, kClimbSeconds);
  if (!climb) return state.SetLabel("no plain script arrives");
  state.counters["climb_s"] = climb->seconds;
  state.counters[climb->met_target ? "sooner_x" : "sooner_at_least_x"] = climb->seconds / *seconds;
  state.SetLabel("climbed from " + std::to_string(climb->first_score) + " to " +
                 std::to_string(climb->score));
}

}  // namespace

void register_routes() {
  for (const KnownRoute& route : known_routes()) {
    if (!goldsrc::load_scenario(route.file).goal.reach) continue;
    register_once("within-1%/" + route.name,
                  [=](benchmark::State& state) { measure_sprint_to_good(state, route); });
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
