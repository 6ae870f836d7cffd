// What each rule of thumb is worth: the same searches with one of them left out.

#include <fmt/format.h>

#include <map>

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/optimise.hpp"
#include "search/sharing.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

using search::Heuristic;

// In the order of Heuristic.
constexpr std::array kHeuristicNames{"none",
                                     "polish",
                                     "wide-corridor",
                                     "narrow-corridor",
                                     "fine-corridor",
                                     "variations-corridor",
                                     "visit-counts",
                                     "pessimistic-estimate",
                                     "last-polish",

                                     "new-footing",
                                     "recent-surfaces",
                                     "nearest-surfaces",
                                     "near-misses",
                                     "other-ways",

                                     "cost-offset",
                                     "crowding",
                                     "lingering",
                                     "graph-edges",
                                     "reference-moves",
                                     "followers",
                                     "reference-line",
                                     "early-passes",
                                     "splices",
                                     "windows"};
static_assert(kHeuristicNames.size() == static_cast<std::size_t>(Heuristic::windows) + 1);

struct Trial {
  std::optional<double> score;
  double frames = 0;
};

bool is_explorations(Heuristic heuristic) { return heuristic >= Heuristic::new_footing; }

// These are judged by the frames that it takes to find the first way.
bool is_discoverys(Heuristic heuristic) {
  return is_explorations(heuristic) && heuristic < Heuristic::other_ways;
}

// Whether a second way is found is mostly luck.
std::size_t seeds_for(Heuristic heuristic) { return heuristic == Heuristic::other_ways ? 16 : 3; }

// In seconds: for a heuristic that is judged by how soon it brings a run, what that must beat.
std::optional<double> time_to_beat(Heuristic heuristic, const std::filesystem::path& file) {
  if (is_discoverys(heuristic)) return INFINITY;
  if (heuristic != Heuristic::early_passes) return std::nullopt;
  const std::vector<Course> courses = recorded_courses();
  return std::ranges::find(courses, file, &Course::file)->record;
}

// Courses on which it comes into play.
std::vector<std::string> courses_for(Heuristic heuristic) {
  switch (heuristic) {
    case Heuristic::recent_surfaces:
      return {"hard/fu_evening"};
    case Heuristic::other_ways:
      return {"hard/kzru_minibhop"};
    case Heuristic::splices:
    case Heuristic::windows:
      return {"bhop_janne", "fs_stairmaster", "bh_axn_ravine"};
    default:
      std::vector<std::string> names{"zink_alphabhop", "steel_bhoprun", "b2j_highjumps", "klbk_beachhop",
                                     "run_conceptx"};
      if (is_discoverys(heuristic))
        names.insert(names.end(), {"bhop_janne", "fs_stairmaster", "bh_axn_ravine"});
      return names;
  }
}

// Visit counts and the pessimistic estimate come into play only where the distance field misleads.
std::vector<std::filesystem::path> files_for(Heuristic heuristic) {
  std::vector<std::filesystem::path> files;
  if (is_explorations(heuristic)) {
    for (const Course& course : recorded_courses()) {
      if (std::ranges::count(courses_for(heuristic), course.name) > 0) files.push_back(course.file);
    }
  } else if (heuristic == Heuristic::visit_counts || heuristic == Heuristic::pessimistic_estimate) {
    files = community_scenarios();
  } else {
    for (const KnownRoute& route : known_routes()) {
      if (goldsrc::load_scenario(route.file).goal.reach) files.push_back(route.file);
    }
  }
  return files;
}

std::vector<Trial> run_trials(const std::vector<std::filesystem::path>& files, Heuristic subject,
                              Heuristic left_out) {
  const std::size_t seeds = seeds_for(subject);
  std::vector<Trial> trials(files.size() * seeds);
  search::share_in_order(trials.size(), search::available_cores(), [&](std::size_t index) {
    const auto scenario = goldsrc::load_scenario(files[index / seeds]);
    search::Options options{.effort = search::Effort::quick,
                            .effort_scale = 0.5,
                            .threads = 1,
                            .seed = index % seeds,
                            .left_out = left_out};
    goldsrc::Route route;
    if (const auto seconds = time_to_beat(subject, files[index / seeds])) {
      bool has_way = false;
      options.should_stop = [&] { return has_way; };
      options.effort_scale = is_discoverys(subject) ? options.effort_scale : 2;
      route = goldsrc::explore_route(scenario, options, [&](const goldsrc::Route& way) {
        has_way = has_way || goldsrc::arrival_score(scenario, way.commands).value_or(0) * scenario.frame_ms <
                                 1000 * *seconds;
      });
      const auto frames = static_cast<double>(route.simulated_frames);
      trials[index] = {has_way ? std::optional(frames) : std::nullopt, frames};
      return;
    }
    if (subject == Heuristic::other_ways)
      options = {.refine = false, .threads = 1, .seed = options.seed, .left_out = left_out};
    if (is_explorations(subject)) {
      route = goldsrc::explore_route(scenario, options);
    } else {
      const goldsrc::HalfLife model(scenario);
      const auto result = search::optimise(model, options);
      route = {model.commands(result.controls), result.simulated_frames};
    }
    trials[index] = {goldsrc::arrival_score(scenario, route.commands),
                     static_cast<double>(route.simulated_frames)};
  });
  return trials;
}

// Each trial is paired with the whole search's of the same file and seed.
void measure_heuristic(benchmark::State& state, Heuristic heuristic) {
  static std::map<std::pair<std::vector<std::filesystem::path>, bool>, std::vector<Trial>> controls;
  const auto files = files_for(heuristic);
  if (files.empty()) return state.SkipWithError("its maps are not at hand");
  auto& with = controls[{files, time_to_beat(heuristic, files[0]).has_value()}];
  if (with.empty()) with = run_trials(files, heuristic, Heuristic::none);
  const auto without = run_trials(files, heuristic, heuristic);
  double pairs = 0, sum = 0, squares = 0, work = 0;
  int more_misses = 0;
  for (std::size_t index = 0; index < with.size(); ++index) {
    const auto before = with[index].score;
    const auto after = without[index].score;
    more_misses += (before ? 1 : 0) - (after ? 1 : 0);
    work += without[index].frames / with[index].frames / static_cast<double>(with.size());
    if (!before || !after) continue;
    const double loss = 100 * std::log(*after / *before);
    ++pairs;
    sum += loss;
    squares += loss * loss;
  }
  const double error = std::sqrt((squares - sum * sum / pairs) / (pairs - 1) / pairs);
  state.SetLabel(fmt::format("{:+.3f}% ± {:.3f} on {} pairs; {:+} misses; {:.2f} times the frames",
                             sum / pairs, error, pairs, more_misses, work));
}

}  // namespace

void register_heuristics() {
  for (std::size_t index = 1; index < kHeuristicNames.size(); ++index) {
    register_once(std::string("without/") + kHeuristicNames[index],
                  [=](benchmark::State& state) { measure_heuristic(state, static_cast<Heuristic>(index)); });
  }
}

}  // namespace strafeopt::bench
