#include "engine/review/review.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/run_outputs.hpp"
#include "cli/search_arguments.hpp"
#include "cli/stopping.hpp"
#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"

namespace strafeopt::cli {
namespace {

class Review final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positionals("RUN", intended_,
                          "Your own demo or script of the way that you meant; by default the easiest found",
                          false);
    arguments.text("--scripts", "FOLDER", scripts_,
                   "Write the script of each run found, to a new file in this folder");
    search_.declare(arguments);
    demo_.declare(arguments);
    pictures_.declare(arguments);
  }

  ExitStatus run() override {
    catch_interrupts();
    const auto problem = scenario_.load_with_goal();
    check_request(*problem);
    const MapReview review =
        review_with_progress({scenario_.path, scenario_.overrides, intended_run(*problem)});
    const Comparison runs{.rows = review.runs()};
    std::vector<SourceScript> played;
    std::vector<std::string> written;
    for (const ComparedRun& row : runs.rows) {
      played.push_back({row.inputs, row.name});
      if (scripts_.empty() || !row.simulated_frames) continue;
      written.push_back(escape_name(
          write_new(std::filesystem::path(scripts_) / (row.name + ".hltas"), row.inputs).string()));
    }
    const MapReview::Attempt& missed = review.tools.row.run.reached ? review.human : review.tools;
    pictures_.write(*problem, runs.rows, {}, played, missed.findings, review_sections(review));
    warn(comparison_warnings(runs));
    if (scenario_.json) {
      Json json = review_json(review);
      json["scripts"] = written;
      print(json_text(json));
    } else {
      print(review_text(review));
      for (const std::string& file : written)
        print((&file == written.data() ? "\n" : "") + summary_row("script", file));
    }
    return review.tools.row.run.reached ? kDone : kNegative;
  }

 private:
  void check_request(const Problem& problem) const {
    if (!problem.takes_script_options())
      throw InputError({scenario_.path}, "only Half-Life and Counter-Strike maps can be reviewed",
                       "use 'compare'");
    if (intended_.size() > 1)
      throw InputError({intended_[1]}, "a review takes one run", "leave the others out");
    auto inputs = problem.input_files();
    inputs.insert(inputs.end(), intended_.begin(), intended_.end());
    check_outputs({{pictures_.plot, ".svg"}, {pictures_.report, ".html"}}, inputs);
    if (scripts_.empty()) return;
    if (std::error_code ignored; !std::filesystem::is_directory(scripts_, ignored))
      throw InputError({scripts_}, "this folder does not exist", "create it first");
    check_writable(std::filesystem::path(scripts_) / "*.hltas");
  }

  std::optional<ComparedRun> intended_run(const Problem& problem) const {
    if (intended_.empty()) return std::nullopt;
    ComparedRun row = compare_saved(problem, intended_, demo_.reading()).rows[0];
    row.name = escape_name(std::filesystem::path(intended_[0]).filename().string());
    if (!row.run.miss) return row;
    warn(row.run.warnings);
    throw InputError({intended_[0]}, "this run does not finish: " + row.run.miss->reason,
                     "give one that does, or none");
  }

  MapReview review_with_progress(const ReviewRequest& request) const {
    const auto start = std::chrono::steady_clock::now();
    const auto steps = static_cast<double>(request.intended ? 2 : kReviewSteps.size());
    ProgressBar bar;
    return review_map(request, [&](const std::string& name) {
      const auto step = static_cast<double>(std::ranges::find(kReviewSteps, name) - kReviewSteps.begin());
      // The steps that are left share the time that is left.
      SearchArguments share = search_;
      if (share.time_limit) share.time_limit = (*share.time_limit - seconds_since(start)) / (steps - step);
      search::Options options = share.options();
      options.on_progress = [&bar, name, step, steps](double done, std::optional<double> /*cost*/) {
        bar.show((step + std::min(done, 1.0)) / steps, name);
      };
      return options;
    });
  }

  ScenarioArguments scenario_;
  SearchArguments search_;
  DemoArguments demo_;
  PictureOutputs pictures_;
  std::vector<std::string> intended_;
  std::string scripts_;
};

}  // namespace

std::unique_ptr<Subcommand> review_command() { return std::make_unique<Review>(); }

}  // namespace strafeopt::cli
