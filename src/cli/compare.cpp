#include "engine/compare.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/run_outputs.hpp"
#include "cli/search_arguments.hpp"
#include "cli/stopping.hpp"
#include "report/side_by_side.hpp"
#include "report/split_losses.hpp"

namespace strafeopt::cli {
namespace {

class Compare final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positionals("SCRIPT", scripts_,
                          "Your own scripts, demos or traces. Two or more are compared with no search, "
                          "unless --effort or --time-limit asks for one",
                          false);
    search_.effort.clear();
    search_.declare(arguments);
    demo_.declare(arguments);
    pictures_.declare(arguments);
  }

  ExitStatus run() override {
    const auto start = std::chrono::steady_clock::now();
    catch_interrupts();
    const bool searches = scripts_.size() < 2 || !search_.effort.empty() || search_.time_limit;
    if (search_.effort.empty()) search_.effort = SearchArguments().effort;
    const auto problem = searches ? scenario_.load_with_goal() : scenario_.load();
    auto inputs = problem->input_files();
    inputs.insert(inputs.end(), scripts_.begin(), scripts_.end());
    check_outputs({{pictures_.plot, ".svg"}, {pictures_.report, ".html"}}, inputs);
    const Comparison comparison = searches ? compare_with_progress(*problem, start)
                                           : compare_saved(*problem, scripts_, demo_.reading());
    std::vector<SourceScript> played;
    played.reserve(comparison.rows.size());
    for (const ComparedRun& row : comparison.rows) played.push_back({row.inputs, row.name});
    pictures_.write(*problem, comparison.rows, comparison, std::move(played));
    warn(comparison_warnings(comparison));
    if (scenario_.json) {
      Json json = comparison_json(comparison);
      json["losses"] = split_losses_json(comparison);
      json["side_by_side"] = side_by_side_json(comparison);
      print(json_text(json));
    } else {
      print(comparison_text(comparison) + split_losses_text(comparison) + side_by_side_text(comparison));
    }
    const auto misses = [](const ComparedRun& row) { return row.run.miss.has_value(); };
    return std::ranges::all_of(comparison.rows, misses) ? kNegative : kDone;
  }

 private:
  Comparison compare_with_progress(const Problem& problem,
                                   std::chrono::steady_clock::time_point start) const {
    ProgressBar bar;
    return compare(
        problem, scripts_,
        [&](const std::string& row) {
          // Every row but the last may take half of the time that is left.
          const bool last = row == "refined";
          SearchArguments share = search_;
          if (share.time_limit)
            share.time_limit = (*share.time_limit - seconds_since(start)) / (last ? 1 : 2);
          search::Options options = share.options();
          options.on_progress = [&bar, row, last](double done, std::optional<double> /*cost*/) {
            bar.show((done + (last ? 1 : 0)) / 2, row);
          };
          return options;
        },
        demo_.reading());
  }

  ScenarioArguments scenario_;
  SearchArguments search_;
  DemoArguments demo_;
  PictureOutputs pictures_;
  std::vector<std::string> scripts_;
};

}  // namespace

std::unique_ptr<Subcommand> compare_command() { return std::make_unique<Compare>(); }

}  // namespace strafeopt::cli
