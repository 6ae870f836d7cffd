#pragma once

#include <functional>

#include "engine/batch/shard.hpp"
#include "engine/batch/store.hpp"

namespace strafeopt::batch {

struct Headway {
  std::size_t jobs = 0;
  std::size_t done = 0;
  // With the parts done of the running jobs.
  double share = 0;
};

// One process's share of a batch. It keeps a bit for each job; the rest stays on disk.
class Runner {
 public:
  // Finds out which jobs have a current record.
  Runner(const Plan& plan, Store& store, Shard shard);

  // Runs those that have none, or that failed, on this many threads in all, and returns how many it finished.
  // `on_progress` is called on the caller's thread.
  std::size_t run(int cores, const std::function<bool()>& should_stop,
                  const std::function<void(const Headway&)>& on_progress);

  // Finds that out again, for a folder that no lock has kept other batches out of.
  void check_records();

  // Whether every job of the other shards has a current record too.
  bool is_batch_done() const;

  // In the plan's order. `baseline` may be null.
  void each_result(const Store* baseline, const std::function<void(const JobResult&)>& visit) const;

 private:
  const Plan& plan_;
  Store& store_;
  Shard shard_;
  std::vector<bool> current_;
};

}  // namespace strafeopt::batch
