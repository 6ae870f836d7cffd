#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace strafeopt::batch {

// One of several even shares of a batch's jobs.
struct Shard {
  // From 0.
  std::size_t index = 0;
  std::size_t count = 1;

  bool holds(std::size_t job) const;
};

// I/N, with I from 1 to N.
Shard parse_shard(const std::string& text);

// The evenly spaced IDs of a Slurm job array.
struct JobArray {
  std::size_t first = 0;
  std::size_t step = 1;
  std::size_t count = 1;

  bool has(std::size_t id) const;
  Shard shard_of(std::size_t id) const { return {(id - first) / step, count}; }
};

// What Slurm tells a task of itself, and of the tasks that were submitted with it.
struct ArrayTask {
  std::size_t id = 0;
  std::size_t lowest = 0;
  std::size_t highest = 0;
  std::size_t step = 1;
  std::size_t count = 0;

  // Whether they are some, and not all, of that array's.
  bool is_part_of(const JobArray& array) const;
  // Throws InputError unless they are evenly spaced.
  JobArray own_array() const;
};

std::optional<ArrayTask> array_task_from_environment();

// The share of this rank under mpirun or srun, within that of its task.
Shard shard_from_environment(const Shard& task);

// Whether the launcher will end the other ranks if this one exits with a failure, as Open MPI does unless
// told.
bool failure_ends_other_ranks();

// The cores that are this process's own, whatever launched it.
int usable_cores();

}  // namespace strafeopt::batch
