#include "engine/batch/runner.hpp"

#include <atomic>
#include <condition_variable>
#include <numeric>
#include <thread>

namespace strafeopt::batch {
namespace {

// Hands out jobs and the cores for them. Jobs run side by side on one core each, which wastes least; those
// that would not fill a last round go first and share all the cores among them.
class Dispatcher {
 public:
  using Work = std::function<bool(std::size_t job, const search::Options&)>;

  Dispatcher(std::vector<bool>& current, std::vector<bool> waiting, std::size_t cores)
      : current_(current), waiting_(std::move(waiting)), cores_(cores), free_cores_(cores) {
    headway_.jobs = std::count(waiting_.begin(), waiting_.end(), true);
    shares_.resize(std::min(cores, headway_.jobs));
  }

  std::size_t run(const Work& work, const std::function<bool()>& should_stop,
                  const std::function<void(const Headway&)>& on_progress) {
    should_stop_ = [&] { return broken_ || should_stop(); };
    working_ = shares_.size();
    std::vector<std::jthread> workers;
    workers.reserve(shares_.size());
    for (double& share : shares_) workers.emplace_back([this, &work, &share] { work_through(work, share); });
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(100), [&] { return working_ == 0; })) {
      headway_.share =
          std::accumulate(shares_.begin(), shares_.end(), static_cast<double>(headway_.done)) / headway_.jobs;
      on_progress(headway_);
    }
    if (error_) std::rethrow_exception(error_);
    return headway_.done;
  }

 private:
  std::size_t threads_for_next() const {
    const std::size_t odd_jobs = headway_.jobs % cores_;
    return started_ < odd_jobs ? (cores_ + started_) / odd_jobs : 1;
  }

  void work_through(const Work& work, double& share) {
    search::Options options{.should_stop = should_stop_};
    options.on_progress = [&](double done, std::optional<double> /*cost*/) {
      const std::lock_guard guard(mutex_);
      share = done;
    };
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return free_cores_ >= threads_for_next(); });
      if (started_ == headway_.jobs || should_stop_()) break;
      while (!waiting_[next_]) ++next_;
      const std::size_t job = next_++;
      options.threads = static_cast<int>(threads_for_next());
      free_cores_ -= options.threads;
      ++started_;
      lock.unlock();
      const bool finished = attempt(work, job, options);
      lock.lock();
      current_[job] = finished;
      headway_.done += finished ? 1 : 0;
      share = 0;
      free_cores_ += options.threads;
      changed_.notify_all();
    }
    --working_;
    changed_.notify_all();
  }

  // A folder that cannot be written would waste every later job too.
  bool attempt(const Work& work, std::size_t job, const search::Options& options) {
    try {
      return work(job, options);
    } catch (...) {
      if (!broken_.exchange(true)) error_ = std::current_exception();
      return false;
    }
  }

  std::vector<bool>& current_;
  std::vector<bool> waiting_;
  std::size_t cores_;
  std::size_t free_cores_;
  std::size_t next_ = 0;
  std::size_t started_ = 0;
  std::size_t working_ = 0;
  Headway headway_;
  std::vector<double> shares_;
  std::function<bool()> should_stop_;
  std::atomic<bool> broken_ = false;
  std::exception_ptr error_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

Runner::Runner(const Plan& plan, Store& store, Shard shard)
    : plan_(plan), store_(store), shard_(shard), current_(plan.size()) {
  check_records();
}

void Runner::check_records() {
  for (std::size_t i = 0; i < current_.size(); ++i)
    current_[i] = shard_.holds(i) && store_.is_current(plan_, plan_.job(i));
}

std::size_t Runner::run(int cores, const std::function<bool()>& should_stop,
                        const std::function<void(const Headway&)>& on_progress) {
  std::vector<bool> waiting(current_.size());
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    waiting[i] = shard_.holds(i) && !(current_[i] && store_.result(plan_.job(i)).is_finished());
  }
  const auto work = [&](std::size_t job, const search::Options& options) {
    return store_.run(plan_, plan_.job(job), options);
  };
  const std::size_t solved =
      Dispatcher(current_, std::move(waiting), cores).run(work, should_stop, on_progress);
  // These come from the scripts, so asking for them later solves nothing again.
  for (std::size_t i = 0; (plan_.trace || plan_.plot) && i < current_.size() && !should_stop(); ++i) {
    if (current_[i]) store_.describe(plan_, plan_.job(i));
  }
  return solved;
}

bool Runner::is_batch_done() const {
  // Shards work forwards, so a missing job is found soonest from the end.
  for (std::size_t i = current_.size(); i-- > 0;) {
    if (!(shard_.holds(i) ? current_[i] : store_.is_current(plan_, plan_.job(i)))) return false;
  }
  return true;
}

void Runner::each_result(const Store* baseline, const std::function<void(const JobResult&)>& visit) const {
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (!shard_.holds(i)) continue;
    const Job job = plan_.job(i);
    JobResult result = current_[i] ? store_.result(job) : Store::blank_result(job);
    if (baseline != nullptr) {
      const JobResult earlier = baseline->result(job);
      result.in_baseline = earlier.status != JobStatus::missing;
      result.baseline_score = earlier.score;
      result.baseline_seconds = earlier.seconds;
    }
    visit(result);
  }
}

}  // namespace strafeopt::batch
