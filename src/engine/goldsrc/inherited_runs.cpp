#include "engine/goldsrc/inherited_runs.hpp"

#include "goldsrc/search/model/transition.hpp"
#include "search/explore/packing.hpp"
#include "search/journal.hpp"

namespace strafeopt::goldsrc {

static_assert(sizeof(Control) == 8 && sizeof(Maneuver) == 52,
              "checkpoints hold these as they lie in memory: see kRunLayout in engine/checkpoint_file.cpp");

std::vector<std::vector<Command>> inherited_beam_runs(const Scenario& scenario,
                                                      const search::Options& options,
                                                      std::span<const Command> script) {
  const auto attempts = search::inherited_attempts<Control>(options);
  if (attempts.empty()) return {};
  const Transition transition(scenario, script);
  const auto is_of_another_script = [&](const Control& control) {
    return control.steer == Control::Steer::scripted && control.script_index() >= script.size();
  };
  std::vector<std::vector<Command>> runs;
  for (const auto& attempt : attempts) {
    if (std::ranges::none_of(attempt.controls, is_of_another_script))
      runs.push_back(transition.commands(attempt.controls));
  }
  return runs;
}

std::vector<std::vector<Maneuver>> inherited_moves(const search::Options& options) {
  if (options.checkpoint == nullptr) return {};
  std::vector<std::pair<double, std::vector<Maneuver>>> found;
  for (const std::string& record : options.checkpoint->inherited("exploration ")) {
    std::string_view bytes = search::without_totals(record);
    // Whether the run finishes, and its cost.
    const auto figures = search::unpack<double>(bytes);
    found.emplace_back(figures.at(0) != 0 ? figures.at(1) : INFINITY, search::unpack<Maneuver>(bytes));
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<std::vector<Maneuver>> runs;
  runs.reserve(found.size());
  for (auto& entry : found) runs.push_back(std::move(entry.second));
  // Version 0.2 has padding in these bytes.
  for (auto& run : runs) {
    for (Maneuver& move : run) move.errand = Maneuver::Errand::none;
  }
  return runs;
}

}  // namespace strafeopt::goldsrc
