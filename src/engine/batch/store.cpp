#include "engine/batch/store.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "engine/problem.hpp"

namespace strafeopt::batch {
namespace {

std::string bytes_or_nothing(const std::filesystem::path& file) {
  try {
    return read_bytes(file);
  } catch (const InputError&) {
    return {};
  }
}

Json shared_options_json(const Plan& plan) {
  return {{"effort", plan.effort},
          {"refine", plan.refine},
          {"time_limit", optional_json(plan.time_limit)},
          {"memory_bytes", plan.memory_bytes}};
}

Json job_options_json(const Plan& plan, const Job& job) {
  Json options{{"set", job.overrides}, {"solver", job.solver}, {"seed", job.seed}};
  options.update(shared_options_json(plan));
  return options;
}

Json plan_json(const Plan& plan) {
  Json json{{"scenarios", Json::array()},
            {"set", plan.overrides},
            {"sweeps", Json::array()},
            {"solvers", plan.solvers},
            {"seeds", plan.seeds}};
  for (const ScenarioFile& file : plan.scenarios)
    json["scenarios"].push_back({{"name", file.name}, {"path", file.path.string()}});
  for (const Sweep& sweep : plan.sweeps)
    json["sweeps"].push_back({{"key", sweep.key}, {"values", sweep.values}});
  json.update(shared_options_json(plan));
  return json;
}

void check_job(const Problem& problem, const Job& job) {
  const Location where{job.scenario.path.string()};
  if (!problem.has_goal()) throw InputError(where, "the scenario has no goal", "add a [goal] table");
  const auto solvers = problem.solvers();
  if (std::find(solvers.begin(), solvers.end(), job.solver) == solvers.end())
    throw InputError(where, "its model has no solver '" + one_line(job.solver) + "'",
                     suggest(job.solver, solvers));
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
  result.simulated_frames = record.at("simulated_frames");
  result.stopped_early = record.at("stopped_early");
  result.script = "jobs/" + record.at("script").get<std::string>();
  result.warnings = record.at("warnings");
  if (!record.at("closest").is_null()) result.problem = record.at("closest").at("reason");
  result.status = record.at("reached") ? JobStatus::reached : JobStatus::not_reached;
}

}  // namespace

void Store::open(const Plan& plan) const {
  std::error_code error;
  std::filesystem::create_directories(jobs_folder(), error);
  if (!std::filesystem::is_directory(jobs_folder()))
    throw InputError({folder_.string()}, "cannot make this folder: " + error.message(), "give another --out");
  // A younger one may be another shard's write in progress.
  const auto abandoned = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  for (const auto& entry : std::filesystem::directory_iterator(jobs_folder())) {
    if (entry.path().extension() == ".partial" && entry.last_write_time(error) < abandoned && !error)
      std::filesystem::remove(entry.path(), error);
  }
  const std::string text = json_text(plan_json(plan));
  try {
    if (bytes_or_nothing(plan_file()) != text) write_atomically(plan_file(), text);
  } catch (const InputError&) {
    // Shards on two machines can have one process number, and so one temporary file.
    if (bytes_or_nothing(plan_file()) != text) throw;
  }
}

Plan Store::saved_plan() const {
  try {
    const Json json = Json::parse(bytes_or_nothing(plan_file()));
    Plan plan{.overrides = json.at("set"),
              .solvers = json.at("solvers"),
              .seeds = json.at("seeds"),
              .effort = json.at("effort"),
              .refine = json.at("refine"),
              .memory_bytes = json.at("memory_bytes")};
    for (const Json& file : json.at("scenarios"))
      plan.scenarios.push_back({file.at("name"), file.at("path").get<std::string>()});
    for (const Json& sweep : json.at("sweeps")) plan.sweeps.push_back({sweep.at("key"), sweep.at("values")});
    if (!json.at("time_limit").is_null()) plan.time_limit = json.at("time_limit").get<double>();
    return plan;
  } catch (const Json::exception&) {
    throw InputError({plan_file().string()}, "this is missing or damaged",
                     "run a batch with this --out first");
  }
}

bool Store::is_current(const Plan& plan, const Job& job) {
  const std::string text = bytes_or_nothing(record_file(job));
  if (text.empty()) return false;
  try {
    const Json record = Json::parse(text);
    if (record.at("version") != STRAFEOPT_VERSION ||
        json_text(record.at("options")) != json_text(job_options_json(plan, job)) ||
        record.at("scenario").at("sha256") != input_hash(job.scenario.path)) {
      return false;
    }
    if (record.contains("error")) return true;
    // An unchanged scenario names the same files, so it need not be loaded.
    for (const Json& input : record.at("inputs")) {
      const auto file = job.scenario.path.parent_path() / input.at("file").get<std::string>();
      if (input.at("sha256") != input_hash(file.lexically_normal())) return false;
    }
    return record.at("script_sha256") ==
           sha256(bytes_or_nothing(jobs_folder() / record.at("script").get<std::string>()));
  } catch (const Json::exception&) {
    return false;
  }
}

JobResult Store::result(const Job& job) const {
  JobResult blank{job.scenario.name, job.values, job.solver, job.seed};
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
               {{"name", job.scenario.name},
                {"file", job.scenario.path.string()},
                {"sha256", input_hash(job.scenario.path)}}},
              {"options", job_options_json(plan, job)}};
  std::string script;
  try {
    script = solve(plan, job, options, record);
  } catch (const std::exception& error) {
    record["error"] = error.what();
  }
  if (options.should_stop() && record.value("stopped_early", true)) return false;
  if (!record.contains("error"))
    write_atomically(jobs_folder() / record["script"].get<std::string>(), script);
  write_atomically(record_file(job), json_text(record));
  return true;
}

std::string Store::solve(const Plan& plan, const Job& job, search::Options options, Json& record) {
  const auto elapsed = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto problem = load_problem(job.scenario.path, job.overrides);
  check_job(*problem, job);
  record["scenario"]["text"] = read_text(job.scenario.path);
  record["inputs"] = Json::array();
  for (const auto& file : problem->input_files()) {
    if (file == job.scenario.path) continue;
    record["inputs"].push_back({{"file", file.lexically_relative(job.scenario.path.parent_path()).string()},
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
  Solution solution = problem->solve({.solver = job.solver, .search = options});

  const std::string name = job.name + problem->script_extension();
  const Run replayed = problem->replay(solution.script, name);
  auto warnings = problem->warnings();
  warnings.insert(warnings.end(), replayed.warnings.begin(), replayed.warnings.end());
  warnings.insert(warnings.end(), solution.warnings.begin(), solution.warnings.end());
  record.update(run_json(replayed));
  record.update(Json{{"higher_is_better", problem->higher_is_better()},
                     {"bound", optional_json(problem->bound())},
                     {"simulated_frames", solution.simulated_frames},
                     {"stopped_early", solution.stopped_early},
                     {"warnings", warnings},
                     {"script", name},
                     {"script_sha256", sha256(solution.script)}});
  record["elapsed"] = elapsed();
  return std::move(solution.script);
}

std::string Store::input_hash(const std::filesystem::path& file) {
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
