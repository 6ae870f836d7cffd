#include "engine/batch/shard.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace strafeopt::batch {
namespace {

constexpr const char* kNameTheShard = "give the shard yourself with --shard I/N";

std::optional<std::size_t> parse_count(std::string_view text) {
  const double number = parse_number(text).value_or(-1);
  if (number < 0 || number > 1e9 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::size_t>(number);
}

std::optional<std::size_t> count_from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? std::nullopt : parse_count(text);
}

Shard rank_shard() {
  // Open MPI, MPICH and srun. A batch script has SLURM_PROCID too, but no step.
  constexpr const char* kNames[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                       {"PMI_RANK", "PMI_SIZE"},
                                       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  for (const auto& names : kNames) {
    const auto rank = count_from_environment(names[0]);
    const auto size = count_from_environment(names[1]);
    if (!rank || !size) continue;
    if (*rank >= *size)
      throw InputError({names[0]}, "the rank is not below the number of ranks", kNameTheShard);
    return {*rank, *size};
  }
  return {};
}

}  // namespace

// Each round of jobs is dealt from another shard onwards, or one shard could get all of the slowest solver's.
bool Shard::holds(std::size_t job) const { return (job + scramble(job / count) % count) % count == index; }

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  const std::size_t number = parse_count(parts.front()).value_or(0);
  const std::size_t count = parse_count(parts.back()).value_or(0);
  if (parts.size() != 2 || number < 1 || number > count)
    throw InputError({"--shard " + text}, "this is not I/N with I from 1 to N",
                     "write, for example, --shard 1/4");
  return {number - 1, count};
}

bool JobArray::has(std::size_t id) const {
  return step > 0 && id >= first && (id - first) % step == 0 && (id - first) / step < count;
}

bool ArrayTask::is_part_of(const JobArray& array) const {
  return count < array.count && array.has(lowest) && array.has(highest) && array.has(id);
}

JobArray ArrayTask::own_array() const {
  const JobArray array{lowest, step, count};
  if (!array.has(id) || lowest + (count - 1) * step != highest)
    throw InputError({"SLURM_ARRAY_TASK_ID"}, "the job array is not an evenly spaced range", kNameTheShard);
  return array;
}

std::optional<ArrayTask> array_task_from_environment() {
  const auto id = count_from_environment("SLURM_ARRAY_TASK_ID");
  if (!id) return std::nullopt;
  ArrayTask task{
      .id = *id,
      .lowest = count_from_environment("SLURM_ARRAY_TASK_MIN").value_or(0),
      .step = std::max<std::size_t>(1, count_from_environment("SLURM_ARRAY_TASK_STEP").value_or(1)),
      .count = count_from_environment("SLURM_ARRAY_TASK_COUNT").value_or(0)};
  task.highest =
      count_from_environment("SLURM_ARRAY_TASK_MAX").value_or(task.lowest + (task.count - 1) * task.step);
  return task;
}

Shard shard_from_environment(const Shard& task) {
  const Shard rank = rank_shard();
  return {task.index + task.count * rank.index, task.count * rank.count};
}

bool failure_ends_other_ranks() {
  return count_from_environment("OMPI_COMM_WORLD_SIZE").value_or(1) > 1 &&
         count_from_environment("OMPI_MCA_orte_abort_on_non_zero_status").value_or(1) != 0;
}

int usable_cores() {
  // This heeds the affinity mask and OMP_NUM_THREADS, but a launcher need not set either.
  std::size_t cores = std::min(omp_get_max_threads(), omp_get_num_procs());
  cores = std::min(cores, count_from_environment("SLURM_CPUS_PER_TASK").value_or(cores));
  const std::size_t node =
      count_from_environment("SLURM_CPUS_ON_NODE").value_or(std::thread::hardware_concurrency());
  const std::size_t neighbours = count_from_environment("OMPI_COMM_WORLD_LOCAL_SIZE")
                                     .value_or(count_from_environment("MPI_LOCALNRANKS").value_or(1));
  return static_cast<int>(
      std::max<std::size_t>(1, std::min(cores, node / std::max<std::size_t>(1, neighbours))));
}

}  // namespace strafeopt::batch
