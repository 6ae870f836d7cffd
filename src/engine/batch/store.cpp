#include "engine/batch/store.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include <boost/algorithm/string/replace.hpp>

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "engine/checkpoint_file.hpp"
#include "engine/compare.hpp"
#include "engine/style.hpp"
#include "report/comparison.hpp"

namespace strafeopt::batch {
namespace {

std::string bytes_or_nothing(const std::filesystem::path& file) {
  try {
    return read_bytes(file);
  } catch (const InputError&) {
    return {};
  }
}

void check_job(const Problem& problem, const Job& job) {
  const Location where{job.scenario.path.string()};
  if (!problem.has_goal()) throw InputError(where, "the scenario has no goal", "add a [goal] table");
  const auto solvers = problem.solvers();
  if (std::find(solvers.begin(), solvers.end(), job.solver) == solvers.end())
    throw InputError(where, "its model has no solver '" + one_line(job.solver) + "'",
                     suggest(job.solver, solvers));
}

// Messages name files by whole paths, which mostly begin as the scenario's does. Those are made relative to
// its folder, since a record may be shared.
std::string without_whole_paths(std::string text, const std::filesystem::path& scenario) {
  std::string up;
  for (auto folder = scenario.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    for (const std::string& start : {(folder / "").string(), escape_name((folder / "").string())})
      boost::replace_all(text, start, up);
    up += "../";
  }
  return text;
}

// Release 0.1 kept only the time of all the frames.
std::optional<double> seconds_from_frames(const Json& record, const JobResult& result) {
  if (result.higher_is_better || !result.score || result.frames < 1) return std::nullopt;
  if (*result.score < result.frames - 1 || *result.score > result.frames) return std::nullopt;
  return record.at("time").get<double>() * *result.score / result.frames;
}

// The search's first note says only that it stopped or gave up, and the others what bars the way. The replay
// knows no more than how the last attempt ends, which is mostly that its inputs do.
std::string cause_of_miss(const Json& record) {
  auto causes = record.value("notes", std::vector<std::string>());
  if (causes.size() < 2) causes.push_back(record.at("closest").at("reason"));
  return fmt::format("{}", fmt::join(causes, "; "));
}

void read_outcome(const Json& record, JobResult& result) {
  if (record.contains("error")) {
    result.problem = record.at("error");
    result.status = JobStatus::failed;
    return;
  }
  const auto number = [&](const char* key) {
    return record.at(key).is_null() ? std::nullopt : std::optional(record.at(key).get<double>());
  };
  result.score = number("score");
  result.bound = number("bound");
  result.higher_is_better = record.at("higher_is_better");
  result.frames = record.at("frames");
  result.seconds = record.contains("seconds") ? number("seconds") : seconds_from_frames(record, result);
  result.duration = number("time");
  result.simulated_frames = record.at("simulated_frames");
  result.stopped_early = record.at("stopped_early");
  result.script = "jobs/" + record.at("script").get<std::string>();
  result.warnings = record.at("warnings");
  if (!record.at("closest").is_null()) result.problem = cause_of_miss(record);
  result.status = record.at("reached") ? JobStatus::reached : JobStatus::not_reached;
}

}  // namespace

void Store::make_folder() const {
  std::error_code error;
  std::filesystem::create_directories(jobs_folder(), error);
  if (std::error_code ignored; !std::filesystem::is_directory(jobs_folder(), ignored))
    throw InputError({folder_.string()}, "cannot make this folder: " + error.message(), "give another --out");
}

void Store::open(const Plan& plan) const {
  make_folder();
  // A younger one may be another shard's write in progress.
  const auto abandoned = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(jobs_folder())) {
    if (entry.path().extension() == ".partial" && entry.last_write_time(error) < abandoned && !error)
      std::filesystem::remove(entry.path(), error);
  }
  const std::string text = format_plan(to_save(plan), folder_);
  if (bytes_or_nothing(plan_file()) == text) return;
  std::filesystem::remove(array_file(), error);
  write_atomically(plan_file(), text);
}

JobArray Store::whole_array(const ArrayTask& task) const {
  const Json saved = Json::parse(bytes_or_nothing(array_file()), nullptr, false);
  try {
    const JobArray earlier{saved.at("first"), saved.at("step"), saved.at("count")};
    if (task.is_part_of(earlier)) return earlier;
  } catch (const Json::exception&) {
    // No array has run this plan.
  }
  const JobArray array = task.own_array();
  if (array.count > 1)
    write_atomically(array_file(),
                     json_text({{"first", array.first}, {"step", array.step}, {"count", array.count}}));
  return array;
}

FolderLock Store::claim(const Plan& plan) const {
  make_folder();
  const auto has_same_plan = [&] {
    const auto saved = read_plan();
    return saved && is_same_plan(*saved, to_save(plan));
  };
  return {folder_, has_same_plan, [&] { open(plan); }};
}

FolderLock Store::claim_to_merge(const Plan& plan) {
  const auto has_same_plan = [&] {
    const auto saved = read_plan();
    return saved && saved->hashes.size() == plan.scenarios.size() &&
           is_same_plan(*saved, {plan, saved->version, saved->hashes});
  };
  return {folder_, has_same_plan, [&] {
            planned_hashes_.emplace();
            const auto saved = read_plan();
            if (!saved) return;
            version_ = saved->version;
            for (std::size_t i = 0; i < saved->hashes.size(); ++i)
              (*planned_hashes_)[saved->plan.scenarios[i].name] = saved->hashes[i];
          }};
}

SavedPlan Store::to_save(const Plan& plan) const {
  SavedPlan saved{plan, STRAFEOPT_VERSION};
  for (const ScenarioFile& scenario : plan.scenarios) saved.hashes.push_back(input_hash(scenario.path));
  return saved;
}

std::optional<SavedPlan> Store::read_plan() const {
  return parse_plan(bytes_or_nothing(plan_file()), folder_,
                    [this](const std::filesystem::path& file) { return input_hash(file); });
}

Plan Store::saved_plan() const {
  if (auto saved = read_plan()) return std::move(saved->plan);
  throw InputError({plan_file().string()}, "this is missing or damaged", "run a batch with this --out first");
}

bool Store::is_current(const Plan& plan, const Job& job) {
  const std::string text = bytes_or_nothing(record_file(job));
  if (text.empty()) return false;
  try {
    const Json record = Json::parse(text);
    if (record.at("version") != version_ ||
        json_text(record.at("options")) != json_text(job_options_json(plan, job)) ||
        !has_recorded_inputs(job, record)) {
      return false;
    }
    return record.contains("error") ||
           record.at("script_sha256") ==
               sha256(bytes_or_nothing(jobs_folder() / record.at("script").get<std::string>()));
  } catch (const Json::exception&) {
    return false;
  }
}

bool Store::has_recorded_inputs(const Job& job, const Json& record) const {
  const std::string recorded = record.at("scenario").at("sha256");
  const std::string present = input_hash(job.scenario.path);
  if (present.empty() && planned_hashes_) {
    const auto planned = planned_hashes_->find(job.scenario.name);
    return planned != planned_hashes_->end() && (planned->second.empty() || planned->second == recorded);
  }
  if (present != recorded) return false;
  if (record.contains("error")) return true;
  // An unchanged scenario names the same files, so it need not be loaded.
  std::vector<std::string> wanted{recorded};
  std::vector<std::string> found{present};
  for (const Json& input : record.at("inputs")) {
    const auto file = job.scenario.path.parent_path() / unescape_name(input.at("file").get<std::string>());
    wanted.push_back(input.at("sha256"));
    found.push_back(input_hash(file.lexically_normal()));
    if (!found.back().empty() && found.back() != wanted.back()) return false;
  }
  if (found == wanted) return true;
  // Unless it has moved, and names one by its whole path.
  try {
    found.clear();
    for (const auto& file : load_problem(job.scenario.path, job.overrides)->input_files())
      found.push_back(input_hash(file));
    return found == wanted;
  } catch (const InputError&) {
    return planned_hashes_.has_value();
  }
}

JobResult Store::blank_result(const Job& job) {
  JobResult result{escape_name(job.scenario.name), {}, escape_name(job.solver), job.seed};
  for (const std::string& value : job.values) result.values.push_back(escape_name(value));
  return result;
}

JobResult Store::result(const Job& job) const {
  JobResult blank = blank_result(job);
  try {
    JobResult result = blank;
    read_outcome(Json::parse(bytes_or_nothing(record_file(job))), result);
    return result;
  } catch (const Json::exception&) {
    return blank;
  }
}

bool Store::run(const Plan& plan, const Job& job, const search::Options& options) {
  Json record{{"version", STRAFEOPT_VERSION},
              {"scenario",
               {{"name", escape_name(job.scenario.name)},
                {"file", escape_name(path_from(jobs_folder(), job.scenario.path))},
                {"sha256", input_hash(job.scenario.path)}}},
              {"options", job_options_json(plan, job)}};
  std::string script;
  try {
    script = solve(plan, job, options, record);
  } catch (const std::exception& error) {
    record["error"] = without_whole_paths(error.what(), job.scenario.path);
  }
  if (options.should_stop() && record.value("stopped_early", true)) return false;
  if (!record.contains("error")) write_script(job, script, record);
  write_atomically(record_file(job), json_text(record));
  std::error_code ignored;
  std::filesystem::remove(checkpoint_file(job), ignored);
  return true;
}

// A job that is solved again, under other options or by another version, loses no better script by it.
void Store::write_script(const Job& job, const std::string& script, const Json& record) const {
  const auto file = jobs_folder() / record["script"].get<std::string>();
  if (const std::string earlier = bytes_or_nothing(file); !earlier.empty() && earlier != script) {
    bool is_better = false;
    try {
      const auto problem = load_problem(job.scenario.path, job.overrides);
      is_better = is_better_run(problem->replay(earlier, job.name), problem->replay(script, job.name),
                                problem->higher_is_better());
    } catch (const InputError&) {
      // It is damaged, and so no loss.
    }
    if (is_better) write_new(with_label(file, "old"), earlier);
  }
  write_atomically(file, script);
}

void Store::describe(const Plan& plan, const Job& job) const {
  const std::string script = result(job).script;
  if (script.empty()) return;
  const auto problem = load_problem(job.scenario.path, job.overrides);
  const std::string text = read_text(folder_ / script);
  if (plan.trace) write_atomically(jobs_folder() / (job.name + ".csv"), problem->trace(text, script));
  if (plan.plot) {
    const Picture picture = picture_of(*problem, {{job.solver, problem->replay(text, script)}});
    write_atomically(jobs_folder() / (job.name + ".svg"), plot_svg(picture));
  }
}

Solution Store::solve_from_checkpoint(const Problem& problem, const Job& job, SolveOptions options) const {
  // The other solvers keep nothing, and are not worth hashing a map for.
  if (job.solver == "greedy" || job.solver == "coast") return problem.solve(options);
  const Request request = describe_request(problem, job.overrides, options);
  std::optional<CheckpointFile> checkpoint;
  try {
    checkpoint.emplace(checkpoint_file(job), request);
  } catch (const InputError&) {
    // Like a record that is stale or damaged, it only means that the job starts again.
    std::filesystem::remove(checkpoint_file(job));
    checkpoint.emplace(checkpoint_file(job), request);
  }
  checkpoint->attach_to(options);
  Solution solution = problem.solve(options);
  if (solution.stopped_early) checkpoint->flush();
  return solution;
}

std::string Store::solve(const Plan& plan, const Job& job, search::Options options, Json& record) {
  const auto elapsed = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto problem = load_problem(job.scenario.path, job.overrides);
  check_job(*problem, job);
  if (!has_extension(job.scenario.path, ".bsp")) record["scenario"]["text"] = read_text(job.scenario.path);
  record["inputs"] = Json::array();
  for (const auto& file : problem->input_files()) {
    if (file == job.scenario.path) continue;
    record["inputs"].push_back(
        {{"file", escape_name(file.lexically_relative(job.scenario.path.parent_path()).generic_string())},
         {"sha256", input_hash(file)}});
  }
  options.effort = plan.effort == "quick"    ? search::Effort::quick
                   : plan.effort == "normal" ? search::Effort::normal
                                             : search::Effort::thorough;
  options.refine = plan.refine;
  options.seed = job.seed;
  options.memory_bytes = plan.memory_bytes;
  options.should_stop = [&, stop = options.should_stop] {
    return stop() || (plan.time_limit && elapsed() >= *plan.time_limit);
  };
  SolveOptions request{
      .solver = job.solver, .search = options, .style = style_named(plan.style, plan.camera)};
  if (request.style != Style::plain && !problem->takes_script_options())
    throw InputError({job.scenario.path.string()}, "its model takes neither --style nor --camera",
                     "leave them out");
  leave_time_for_style(request, plan.time_limit, elapsed);
  Solution solution = solve_from_checkpoint(*problem, job, request);

  const std::string name = job.name + problem->script_extension();
  const Run replayed = problem->replay(solution.script, name);
  auto warnings = problem->warnings();
  warnings.insert(warnings.end(), replayed.warnings.begin(), replayed.warnings.end());
  warnings.insert(warnings.end(), solution.warnings.begin(), solution.warnings.end());
  for (std::string& warning : warnings) warning = without_whole_paths(warning, job.scenario.path);
  record.update(run_json(replayed));
  // A batch holds every record at once.
  record.erase("jumps");
  record.update(
      Json{{"higher_is_better", problem->higher_is_better()},
           {"seconds", optional_json(race_seconds(replayed, problem->higher_is_better()))},
           {"bound", optional_json(solution.has_own_bound ? solution.bound : problem->bound())},
           {"notes", reasons_for_miss(replayed, job.solver, solution.stopped_early, solution.notes)},
           {"simulated_frames", solution.simulated_frames},
           {"stopped_early", solution.stopped_early},
           {"warnings", warnings},
           {"script", name},
           {"script_sha256", sha256(solution.script)}});
  if (const auto& style = solution.restyling)
    record["style"] = {{"plain", standing_json(style->plain)},
                       {"lines", style->lines},
                       {"plain_frames", style->plain_frames}};
  if (solution.margins) record["margins"] = margins_json(*solution.margins);
  record["elapsed"] = elapsed();
  return std::move(solution.script);
}

std::string Store::input_hash(const std::filesystem::path& file) const {
  std::error_code error;
  const auto changed = std::filesystem::last_write_time(file, error);
  if (error) return {};
  const std::lock_guard lock(hashes_mutex_);
  auto& [hashed_at, hash] = hashes_[file];
  if (hash.empty() || hashed_at != changed) hash = sha256(bytes_or_nothing(file));
  hashed_at = changed;
  return hash;
}

}  // namespace strafeopt::batch
