#include "engine/batch/best_scripts.hpp"

#include <algorithm>

#include "core/files.hpp"

namespace strafeopt::batch {
namespace {

bool has_worse_score(const JobResult& a, const JobResult& b) {
  return a.higher_is_better ? a.score < b.score : a.score > b.score;
}

// What the file holds is set aside unless it is one of the jobs' scripts: it may have been improved since.
void copy_best_script(const std::filesystem::path& folder, const JobResult& best,
                      const std::vector<JobResult>& rivals, const std::filesystem::path& file) {
  const std::string script = read_bytes(folder / best.script);
  std::error_code ignored;
  if (std::filesystem::exists(file, ignored)) {
    const std::string earlier = read_bytes(file);
    if (earlier == script) return;
    const auto has_it = [&](const JobResult& job) { return read_bytes(folder / job.script) == earlier; };
    if (std::ranges::none_of(rivals, has_it)) write_new(with_label(file, "old"), earlier);
  }
  std::filesystem::create_directories(file.parent_path(), ignored);
  write_atomically(file, script);
}

}  // namespace

std::vector<JobResult> write_best_scripts(const Plan& plan, const Runner& runner, const Store& store) {
  const std::size_t per_problem = plan.jobs_per_problem();
  if (per_problem == 1) return {};
  std::vector<JobResult> bests;
  std::vector<JobResult> rivals;
  std::size_t seen = 0;
  runner.each_result(nullptr, [&](const JobResult& result) {
    if (result.status == JobStatus::reached) rivals.push_back(result);
    if (++seen % per_problem != 0 || rivals.empty()) return;
    JobResult best = *std::max_element(rivals.begin(), rivals.end(), has_worse_score);
    const std::string name =
        (plan.size() == per_problem ? "best" : "best/" + plan.problem_name(plan.job(seen - 1))) +
        std::filesystem::path(best.script).extension().string();
    copy_best_script(store.folder(), best, rivals, store.folder() / name);
    best.script = name;
    bests.push_back(std::move(best));
    rivals.clear();
  });
  return bests;
}

}  // namespace strafeopt::batch
