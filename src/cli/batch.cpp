#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/batch_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/progress_bar.hpp"
#include "cli/search_arguments.hpp"
#include "cli/stopping.hpp"
#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/batch/best_scripts.hpp"
#include "engine/batch/record_times.hpp"
#include "engine/batch/runner.hpp"

namespace strafeopt::cli {
namespace {

class Batch final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.positionals("PATH", paths_, "Scenarios or maps, folders of them, or patterns", false);
    arguments.text("--out", "DIR", out_, "The folder for the results; jobs finished there are skipped", true);
    arguments.repeated("--sweep", "KEY=A,B,C", sweeps_, "Solve for each value; several sweeps multiply");
    arguments.repeated("--set", "KEY=VALUE", overrides_, "Override a key of every scenario");
    declare_rules(arguments, overrides_);
    arguments.repeated("--solver,--solvers", "A,B", solvers_, "The solvers to run; beam by default");
    arguments.text("--seeds", "LIST", seeds_, "Several seeds, as in 0,5,10-19");
    arguments.flag("--no-refine", no_refine_, "Leave out the refinement after the beam search");
    search_.declare(arguments);
    arguments.choice("--style", style_, {"explicit", "editable"}, "As for solve, for each job");
    arguments.choice("--camera", camera_, {"free", "smooth"}, "As for solve, for each job");
    arguments.flag("--trace", trace_, "Write each job's frames as CSV, beside its script");
    arguments.flag("--plot", plot_, "Draw each job's route as SVG, beside its script");
    arguments.text("--baseline", "DIR", baseline_,
                   "An earlier batch's folder, to show what got faster or slower");
    arguments.text("--records", "FILE.csv", records_file_,
                   "Times to beat, in the columns map and record; each job gets its ratio");
    arguments.text("--report", "FILE.html", report_, "Write a page with a sortable table and charts");
    arguments.text("--shard", "I/N", shard_, "Run share I of N, from 1; by default as Slurm or mpirun says");
    arguments.flag("--merge", merge_, "Solve nothing, and gather what the shards left in --out");
    declare_json(arguments, json_);
  }

  ExitStatus run() override {
    batch::Store store(out_);
    const batch::Plan plan = merge_ && paths_.empty() ? store.saved_plan() : given_plan();
    const std::optional<batch::Shard> given = given_shard();
    const std::size_t jobs = plan.size();
    catch_interrupts();
    check_baseline(store);
    read_records(plan);
    store.make_folder();
    check_own_outputs(store, plan);
    const batch::FolderLock lock = merge_ ? store.claim_to_merge(plan) : store.claim(plan);
    if (!lock.is_held()) warn({"this folder cannot be locked, so see that no other batch uses it meanwhile"});
    const batch::Shard shard = given ? *given : launchers_shard(store);

    batch::Runner runner(plan, store, shard);
    const std::size_t solved = merge_ ? 0 : run_with_progress(runner);
    if (!lock.is_held()) runner.check_records();
    BatchOutputs outputs = outputs_of(plan, runner);
    const BatchTally tally = outputs.review();
    outputs.layout.with_seconds |= tally.mixes_frame_times;

    // Each shard looks after its last record is written, so the last to end finds them all.
    std::optional<Gathered> all;
    if (shard.count == 1) {
      all = gather(plan, runner, store);
    } else if (runner.is_batch_done()) {
      all = gather(plan, batch::Runner(plan, store, {}), store);
    }
    std::string where = all ? "Results are in " + store.csv_file().string()
                            : "The last to end gathers all, as does: strafeopt batch --merge --out " + out_;
    if (shard.count > 1)
      where = fmt::format("This was shard {}/{} of {} jobs. {}", shard.index + 1, shard.count, jobs, where);
    report(outputs, tally, solved, one_line(where), all ? all->bests : std::vector<JobResult>());

    // A rank's miss would end those that are still at work, so the last to end answers for all.
    if (batch::failure_ends_other_ranks() && !interrupted())
      return !all || all_reached(all->tally) ? kDone : kNegative;
    return all_reached(tally) ? kDone : kNegative;
  }

 private:
  struct Gathered {
    BatchTally tally;
    std::vector<JobResult> bests;
  };

  static bool all_reached(BatchTally tally) { return tally.statuses[JobStatus::reached] == tally.jobs; }

  static batch::Shard launchers_shard(const batch::Store& store) {
    const auto task = batch::array_task_from_environment();
    return batch::shard_from_environment(task ? store.whole_array(*task).shard_of(task->id) : batch::Shard{});
  }

  void read_records(const batch::Plan& plan) {
    if (records_file_.empty()) return;
    records_ = batch::RecordTimes(records_file_);
    const auto has_record = [&](const batch::ScenarioFile& file) {
      return records_.of(file.name).has_value();
    };
    if (std::ranges::none_of(plan.scenarios, has_record))
      warn({one_line(records_file_) + " has a record for none of these maps or scenarios"});
  }

  BatchOutputs outputs_of(const batch::Plan& plan, const batch::Runner& runner) const {
    const auto is_map = [](const batch::ScenarioFile& file) { return has_extension(file.path, ".bsp"); };
    BatchLayout layout{.with_baseline = !baseline_.empty(),
                       .with_seconds = !records_file_.empty() || std::ranges::any_of(plan.scenarios, is_map),
                       .with_records = !records_file_.empty()};
    for (const batch::Sweep& sweep : plan.sweeps) layout.keys.push_back(escape_name(sweep.key));
    return {layout, [this, &runner](const auto& visit) {
              const batch::Store baseline(baseline_);
              runner.each_result(baseline_.empty() ? nullptr : &baseline, [&](JobResult result) {
                result.record = records_.of(result.scenario);
                visit(result);
              });
            }};
  }

  // Writes the files that cover the whole batch, all of whose jobs `runner` has.
  Gathered gather(const batch::Plan& plan, const batch::Runner& runner, const batch::Store& store) const {
    BatchOutputs outputs = outputs_of(plan, runner);
    const BatchTally tally = outputs.tally();
    outputs.layout.with_seconds |= tally.mixes_frame_times;
    write_table(outputs, tally, store);
    if (!report_.empty()) outputs.write_page(report_, tally);
    Gathered all{tally, batch::write_best_scripts(plan, runner, store)};
    for (JobResult& best : all.bests) best.record = records_.of(best.scenario);
    return all;
  }

  batch::Plan given_plan() const {
    if (paths_.empty())
      throw InputError({"batch"}, "no scenario is named", "give scenarios or maps, or folders of them");
    if (!seeds_.empty() && search_.seed != 0)
      throw InputError({"--seeds"}, "--seed is given too", "give one of them");
    const std::string solvers = solvers_.empty() ? "beam" : fmt::format("{}", fmt::join(solvers_, ","));
    return {
        batch::find_scenarios(paths_),
        overrides_,
        batch::parse_sweeps(sweeps_),
        batch::parse_list("--solver " + solvers, solvers),
        seeds_.empty() ? std::vector{static_cast<std::uint64_t>(search_.seed)} : batch::parse_seeds(seeds_),
        search_.effort,
        !no_refine_,
        search_.time_limit,
        search_.options().memory_bytes,
        style_,
        camera_,
        trace_,
        plot_};
  }

  // Nothing if it is left to the launcher.
  std::optional<batch::Shard> given_shard() const {
    if (merge_ && !shard_.empty())
      throw InputError({"--merge"}, "a merge gathers every shard", "leave out --shard");
    if (merge_) return batch::Shard{};
    return shard_.empty() ? std::nullopt : std::optional(batch::parse_shard(shard_));
  }

  void check_baseline(const batch::Store& store) const {
    if (baseline_.empty()) return;
    const batch::Store baseline(baseline_);
    if (same_file(baseline_, out_) || same_file(baseline.jobs_folder(), store.jobs_folder()))
      throw InputError({baseline_}, "the batch would overwrite its baseline", "give another --out");
    std::error_code ignored;
    if (!std::filesystem::is_directory(baseline.jobs_folder(), ignored))
      throw InputError({baseline_}, "this folder holds no batch", "name the --out of an earlier run");
    for (const auto& output : {store.csv_file(), store.plan_file(), std::filesystem::path(report_)}) {
      if (output.empty()) continue;
      if (same_file(output, baseline.csv_file()) || same_file(output, baseline.plan_file()) ||
          is_within(output, baseline.jobs_folder()) ||
          (is_within(output, baseline_) && !is_within(output, out_) &&
           std::filesystem::exists(output, ignored))) {
        throw InputError({output.string()}, "this output would overwrite a file of the baseline",
                         "give it another name");
      }
    }
  }

  void check_own_outputs(const batch::Store& store, const batch::Plan& plan) const {
    if (!report_.empty() && is_within(report_, store.jobs_folder()))
      throw InputError({report_}, "this folder is for the jobs' own files", "put the report beside it");
    check_outputs(
        {{store.csv_file().string(), ".csv"}, {store.plan_file().string(), ".json"}, {report_, ".html"}},
        protected_files(plan));
    if (!merge_) check_writable(store.jobs_folder() / "*.json");
  }

  std::vector<std::filesystem::path> protected_files(const batch::Plan& plan) const {
    std::vector<std::filesystem::path> files;
    if (!records_file_.empty()) files.emplace_back(records_file_);
    for (const batch::ScenarioFile& scenario : plan.scenarios) files.push_back(scenario.path);
    // Loading takes time, and a new file cannot be an input.
    if (std::error_code ignored; !std::filesystem::exists(report_, ignored)) return files;
    std::vector<std::vector<std::string>> settings{plan.overrides};
    for (const batch::Sweep& sweep : plan.sweeps) {
      for (const std::string& value : sweep.values) {
        if (!parse_number(value)) settings.emplace_back(plan.overrides).push_back(sweep.key + "=" + value);
      }
    }
    for (const batch::ScenarioFile& scenario : plan.scenarios) {
      for (const auto& overrides : settings) {
        try {
          for (auto& file : load_problem(scenario.path, overrides)->input_files())
            files.push_back(std::move(file));
        } catch (const InputError&) {
          // Its jobs will say what is wrong with it.
        }
      }
    }
    return files;
  }

  void write_table(const BatchOutputs& outputs, BatchTally tally, const batch::Store& store) const {
    if (tally.statuses[JobStatus::missing] == tally.jobs && std::filesystem::exists(store.csv_file())) {
      warn({"no job has a result, so the earlier " + store.csv_file().string() + " is left as it is"});
    } else {
      outputs.write_csv(store.csv_file());
    }
  }

  std::size_t run_with_progress(batch::Runner& runner) const {
    ProgressBar bar;
    return runner.run(search_.usable_threads(), interrupted, [&](const batch::Headway& headway) {
      bar.show(headway.share, fmt::format("{} of {} jobs", headway.done, headway.jobs));
    });
  }

  void report(const BatchOutputs& outputs, BatchTally tally, std::size_t solved, const std::string& where,
              const std::vector<JobResult>& bests) const {
    const std::size_t missing =
        tally.statuses.contains(JobStatus::missing) ? tally.statuses[JobStatus::missing] : 0;
    const std::size_t skipped = tally.jobs - std::min(tally.jobs, solved + missing);
    if (missing > 0)
      warn({fmt::format("{} jobs have no current result; run the batch again to finish them", missing)});
    if (json_) {
      Json summary = outputs.layout.json(tally);
      summary["ran"] = solved;
      summary["skipped"] = skipped;
      summary["best"] = Json::array();
      for (const JobResult& best : bests) summary["best"].push_back(outputs.layout.json(best));
      outputs.print_json(summary);
      return;
    }
    outputs.print_table();
    print(fmt::format("{}\nRan {}, and found {} done already. {}\n", outputs.layout.summary(tally), solved,
                      skipped, where));
    const std::filesystem::path folder = out_;
    if (bests.size() == 1) {
      print(fmt::format("The best run scores {:.2f} ({}), and is in {}\n", bests[0].score.value_or(0),
                        outputs.layout.describe(bests[0]), one_line((folder / bests[0].script).string())));
    } else if (!bests.empty()) {
      print("The best script for each problem is in " + one_line((folder / "best").string()) + '\n');
    }
  }

  std::vector<std::string> paths_;
  std::vector<std::string> sweeps_;
  std::vector<std::string> overrides_;
  std::vector<std::string> solvers_;
  std::string out_;
  std::string seeds_;
  std::string baseline_;
  std::string records_file_;
  batch::RecordTimes records_;
  std::string report_;
  std::string shard_;
  SearchArguments search_;
  std::string style_ = "explicit";
  std::string camera_ = "free";
  bool trace_ = false;
  bool plot_ = false;
  bool no_refine_ = false;
  bool merge_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> batch_command() { return std::make_unique<Batch>(); }

}  // namespace strafeopt::cli
