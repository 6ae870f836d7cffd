#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/run_outputs.hpp"
#include "cli/script_arguments.hpp"
#include "cli/search_arguments.hpp"
#include "cli/stopping.hpp"
#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/checkpoint_file.hpp"
#include "engine/compare.hpp"
#include "engine/script_output.hpp"
#include "engine/style.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

class Solve final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.text("-o,--output", "FILE", output_,
                   "Where to write the script; by default a new file here, named after the scenario");
    arguments.text("--solver", "NAME", options_.solver,
                   "beam (the default), greedy, coast, balance, wallstrafe, slide, dp");
    arguments.flag("--no-refine", no_refine_, "Leave out the refinement after the beam search");
    arguments.text("--checkpoint", "FILE", checkpoint_file_,
                   "Keep the search's progress here, and go on from it if it exists");
    script_.declare(arguments);
    search_.declare(arguments);
    outputs_.declare(arguments);
  }

  ExitStatus run() override {
    const auto start = std::chrono::steady_clock::now();
    options_.search = search_.options();
    options_.search.refine = !no_refine_;
    const auto problem = scenario_.load_with_goal();
    check_request(*problem);
    problem_has_game_ = problem->takes_script_options();
    script_.fill(*problem, options_);
    leave_time_for_style(options_, search_.time_limit, [start] { return seconds_since(start); });
    open_checkpoint(*problem);
    // A search that meets its time limit leaves none for the page's other rows, so those go first.
    std::optional<Comparison> others;
    if (search_.time_limit) others = page_baselines(*problem, start, *search_.time_limit / 2);

    ScriptOutput output(*problem, output_.empty() ? default_output(*problem) : output_, output_.empty());
    Solution solution = solve_with_progress(*problem, output);
    const std::string name = output_.empty() ? "the script" : output_;
    if (checkpoint_) checkpoint_->flush();
    const Run run = problem->replay(solution.script, name);
    solution.notes = reasons_for_miss(run, options_.solver, solution.stopped_early, solution.notes);
    written_ = output.finish(solution.script, run, solution.stopped_early);
    if (!run.reached || !written_.diversion.empty())
      diverted_ = outputs_.divert(run.reached ? "new" : "miss");
    const auto bound = bound_for(*problem, solution, name, run);
    if (!others) others = page_baselines(*problem, start, INFINITY);
    outputs_.write(
        *problem, solution.script, name,
        {options_.solver, run, solution.simulated_frames, solution.stopped_early, bound == others->bound},
        *others, {solution.explored, solution.notes});
    warn(run.warnings);
    warn(solution.warnings);
    if (solution.stopped_early && run.reached)
      warn({"the search was stopped early; this is the best found so far"});
    if (checkpoint_ && !checkpoint_->failure().empty()) complain("warning: " + checkpoint_->failure() + '\n');
    const auto builds = problem->other_builds(solution.script, name);
    report(run, solution, builds, bound, seconds_since(start));
    if (!run.reached || !options_.robust) return run.reached ? kDone : kNegative;
    if (std::ranges::all_of(builds, &Standing::reached) && solution.margins->failed.empty()) return kDone;
    warn(
        {"no script was found that arrives under every build and passes every check of its margins; try "
         "another --seed or more --effort"});
    return kNegative;
  }

 private:
  void check_request(const Problem& problem) const {
    const auto solvers = problem.solvers();
    if (std::find(solvers.begin(), solvers.end(), options_.solver) == solvers.end()) {
      throw InputError({"--solver " + options_.solver}, "this scenario's model has no such solver",
                       suggest(options_.solver, solvers));
    }
    outputs_.check(problem);
    auto paths = outputs_.paths();
    paths.insert(paths.begin(), {output_, problem.script_extension()});
    paths.push_back({checkpoint_file_, ".checkpoint"});
    auto inputs = problem.input_files();
    for (const std::string& script : {script_.after, script_.improve}) {
      if (!script.empty()) inputs.emplace_back(script);
    }
    check_outputs(paths, inputs);
    if (output_.empty()) check_writable("*" + problem.script_extension());
  }

  // Never the name of another output, which may not exist yet.
  std::string default_output(const Problem& problem) const {
    const std::filesystem::path name = std::filesystem::path(scenario_.path).stem() +=
        problem.script_extension();
    auto others = outputs_.paths();
    others.push_back({checkpoint_file_});
    const auto is_same = [&](const OutputName& other) {
      return !other.file.empty() && same_file(other.file, name);
    };
    return (std::ranges::any_of(others, is_same) ? with_label(name, "script") : name).string();
  }

  void open_checkpoint(const Problem& problem) {
    if (checkpoint_file_.empty()) return;
    checkpoint_.emplace(checkpoint_file_, describe_request(problem, scenario_.overrides, options_));
  }

  // The rows that --report sets beside the run, as many as can be had by `seconds` after the start.
  Comparison page_baselines(const Problem& problem, std::chrono::steady_clock::time_point start,
                            double seconds) const {
    if (outputs_.pictures.report.empty()) return {};
    bool was_cut = false;
    const auto should_stop = [&] { return was_cut = interrupted() || seconds_since(start) >= seconds; };
    Comparison others = baselines(problem, should_stop, options_.solver);
    if (was_cut) warn({"there was no time for all the rows of the report's table"});
    return others;
  }

  // A script that is handed in may bring its own settings and frame times.
  std::optional<double> bound_for(const Problem& problem, const Solution& solution, const std::string& name,
                                  const Run& run) const {
    if (solution.has_own_bound) return solution.bound;
    const bool is_own_script = !options_.after && !options_.improve;
    return is_own_script || is_bounded(problem, solution.script, name, run) ? problem.bound() : std::nullopt;
  }

  Solution solve_with_progress(const Problem& problem, ScriptOutput& output) {
    ProgressBar bar;
    SolveOptions options = options_;
    double spent = 0;
    std::string best;
    std::string phase;
    const auto show = [&] {
      const std::string note = best + (best.empty() || phase.empty() ? "" : "; ") + phase;
      bar.show(spent, note.empty() ? "searching" : note);
    };
    options.search.on_progress = [&](double share, std::optional<double> cost) {
      output.write_if_due();
      spent = share;
      if (cost) best = fmt::format("best {:.2f}", problem.higher_is_better() ? -*cost : *cost);
      show();
    };
    options.search.on_phase = [&](const std::string& text) {
      phase = one_line(text);
      show();
    };
    options.on_script = [&](const std::string& script) { output.keep(script); };
    if (checkpoint_) checkpoint_->attach_to(options);
    return problem.solve(options);
  }

  void report(const Run& run, const Solution& solution, const std::vector<Standing>& builds,
              std::optional<double> bound, double elapsed) const {
    if (scenario_.json) {
      Json json = run_json(run);
      json["bound"] = optional_json(bound);
      json["simulated_frames"] = solution.simulated_frames;
      json["elapsed"] = elapsed;
      json["stopped_early"] = solution.stopped_early;
      json["resumed"] = checkpoint_ && checkpoint_->was_resumed();
      json["notes"] = solution.notes;
      json["script"] = escape_name(written_.file.string());
      if (!written_.earlier.empty()) json["earlier_script"] = escape_name(written_.earlier.string());
      for (const std::string& file : diverted_) json["diverted"].push_back(escape_name(file));
      if (solution.margins) json["margins"] = margins_json(*solution.margins);
      add_other_builds(json, builds);
      add_script_results(json, solution, run);
      print(json_text(json));
      return;
    }
    std::string text =
        run_text(run) + other_builds_text(builds) + script_results_text(solution, run, options_.style);
    if (solution.margins) text += margins_text(*solution.margins);
    for (const std::string& note : solution.notes) text += summary_row("why", one_line(note));
    if (bound) text += summary_row("bound", fmt::format("{:.2f} (no run can do better)", *bound));
    text += summary_row("search",
                        fmt::format("{} frames simulated in {:.1f} s", solution.simulated_frames, elapsed));
    if (checkpoint_ && checkpoint_->was_resumed())
      text += summary_row("resumed", (checkpoint_->is_inherited()
                                          ? "from the runs of another version, as far as they still hold, in "
                                          : "from ") +
                                         escape_name(checkpoint_file_));
    if (!solution.how_to_play.empty())
      text += summary_row("play", solution.how_to_play);
    else if (problem_has_game_ && !options_.standalone && !options_.after && !options_.improve)
      text += summary_row("play",
                          "it goes on from the scenario's start; --standalone loads the map and gets there");
    print(text + files_text());
  }

  std::string files_text() const {
    std::string text;
    if (!written_.earlier.empty())
      text += summary_row("kept",
                          escape_name(written_.earlier.string()) + ": the earlier script, which is better");
    for (const std::string& file : diverted_) text += summary_row("beside", escape_name(file));
    const std::string reason = written_.diversion.empty()
                                   ? ""
                                   : fmt::format(" (not {}: {})", escape_name(output_), written_.diversion);
    return text + summary_row("script", escape_name(written_.file.string()) + reason);
  }

  ScenarioArguments scenario_;
  ScriptArguments script_;
  SearchArguments search_;
  RunOutputs outputs_;
  SolveOptions options_;
  std::string output_;
  WrittenScript written_;
  std::vector<std::string> diverted_;
  std::string checkpoint_file_;
  std::optional<CheckpointFile> checkpoint_;
  bool no_refine_ = false;
  bool problem_has_game_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> solve_command() { return std::make_unique<Solve>(); }

}  // namespace strafeopt::cli
