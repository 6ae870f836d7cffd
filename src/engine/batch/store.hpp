#pragma once

#include <map>
#include <mutex>

#include "engine/batch/plan.hpp"
#include "report/batch_results.hpp"
#include "search/options.hpp"

namespace strafeopt::batch {

// A batch's folder. A job's record is written after its script and holds the script's hash, so whenever the
// program dies, a record is either whole and true or absent. Members may be called from several threads.
class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path plan_file() const { return folder_ / "batch.json"; }
  std::filesystem::path csv_file() const { return folder_ / "results.csv"; }
  std::filesystem::path jobs_folder() const { return folder_ / "jobs"; }

  // Makes the folder, clears away what killed runs left, and keeps the plan for a merge.
  void open(const Plan& plan) const;
  Plan saved_plan() const;

  // Whether the job has a record, of success or failure, from this version, these options and these files.
  bool is_current(const Plan& plan, const Job& job);
  // What the job's record says, current or not.
  JobResult result(const Job& job) const;

  // Solves the job and records what came of it, unless `options.should_stop` cut it short: then false.
  // Throws only if the folder cannot be written.
  bool run(const Plan& plan, const Job& job, const search::Options& options);

 private:
  std::filesystem::path record_file(const Job& job) const { return jobs_folder() / (job.name + ".json"); }
  std::string solve(const Plan& plan, const Job& job, search::Options options, Json& record);
  // Empty for a file that cannot be read.
  std::string input_hash(const std::filesystem::path& file);

  std::filesystem::path folder_;
  std::mutex hashes_mutex_;
  std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::string>> hashes_;
};

}  // namespace strafeopt::batch
