#pragma once

#include <map>
#include <mutex>

#include "engine/batch/folder_lock.hpp"
#include "engine/batch/plan.hpp"
#include "engine/batch/plan_file.hpp"
#include "engine/batch/shard.hpp"
#include "engine/problem.hpp"
#include "report/batch_results.hpp"
#include "search/options.hpp"

namespace strafeopt::batch {

// A batch's folder. A job's record is written after its script and holds the script's hash, so whenever the
// program dies, a record is either whole and true or absent. Members may be called from several threads.
class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path plan_file() const { return folder_ / "batch.json"; }
  std::filesystem::path csv_file() const { return folder_ / "results.csv"; }
  std::filesystem::path jobs_folder() const { return folder_ / "jobs"; }

  void make_folder() const;
  // Makes the folder, clears away what killed runs left, and keeps the plan for a merge.
  void open(const Plan& plan) const;
  // The same, and keeps out other plans while the lock lasts. Throws InputError if one is running.
  FolderLock claim(const Plan& plan) const;
  // For a merge, which keeps no plan. From now on the records that count are those of the version that wrote
  // the folder, and they are believed about files that are not on this machine.
  FolderLock claim_to_merge(const Plan& plan);
  Plan saved_plan() const;
  // The array among whose tasks the plan is shared. Slurm takes tasks that are submitted again for an array
  // of their own, so the folder remembers the first. Call this once the folder is claimed.
  JobArray whole_array(const ArrayTask& task) const;

  // Whether the job has a record, of success or failure, from this version, these options and these files.
  bool is_current(const Plan& plan, const Job& job);
  // The job alone, as if it had no record.
  static JobResult blank_result(const Job& job);
  // What the job's record says, current or not.
  JobResult result(const Job& job) const;

  // Solves the job and records what came of it, unless `options.should_stop` cut it short: then false.
  // The next call then goes on from the job's checkpoint. Throws only if the folder cannot be written.
  bool run(const Plan& plan, const Job& job, const search::Options& options);

  // Writes the trace and the plot that the plan asks for, from the script of a job with a current record.
  void describe(const Plan& plan, const Job& job) const;

 private:
  std::filesystem::path array_file() const { return folder_ / "array.json"; }
  std::filesystem::path record_file(const Job& job) const { return jobs_folder() / (job.name + ".json"); }
  std::filesystem::path checkpoint_file(const Job& job) const {
    return jobs_folder() / (job.name + ".checkpoint");
  }
  std::optional<SavedPlan> read_plan() const;
  SavedPlan to_save(const Plan& plan) const;
  bool has_recorded_inputs(const Job& job, const Json& record) const;
  Solution solve_from_checkpoint(const Problem& problem, const Job& job, SolveOptions options) const;
  void write_script(const Job& job, const std::string& script, const Json& record) const;
  std::string solve(const Plan& plan, const Job& job, search::Options options, Json& record);
  // Empty for a file that cannot be read.
  std::string input_hash(const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  std::string version_ = STRAFEOPT_VERSION;
  // In a merge: the plan's hash of each scenario, by name.
  std::optional<std::map<std::string, std::string>> planned_hashes_;
  mutable std::mutex hashes_mutex_;
  mutable std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::string>> hashes_;
};

}  // namespace strafeopt::batch
