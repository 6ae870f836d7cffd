#pragma once

#include <cstddef>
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

// The share of this task of a Slurm job array, and within it of this rank under mpirun or srun.
Shard shard_from_environment();

// Whether the launcher will end the other ranks if this one exits with a failure, as Open MPI does unless
// told.
bool failure_ends_other_ranks();

// The cores that are this process's own, whatever launched it.
int usable_cores();

}  // namespace strafeopt::batch
