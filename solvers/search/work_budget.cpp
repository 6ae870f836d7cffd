#include "search/work_budget.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include <utility>
#include "search/journal.hpp"
#include "search/sharing.hpp"

namespace strafeopt::search {
namespace {

// A checkpoint takes one thread at a time, and several searches may share it.
std::mutex journal_mutex;

}  // namespace

// What a search's work budgets have in common: the caller's callbacks, and what those are told.
struct WorkBudget::Watch {
  Watch(const Options& given, double whole_budget) : options(given), budget(whole_budget) {}

  void report(double work) {
    if (!options.on_progress && !options.should_stop) return;
    const std::lock_guard lock(mutex);
    spent += work;
    if (options.on_progress && std::this_thread::get_id() == caller)
      options.on_progress(spent / budget, best_cost);
    if (!stopped && !is_recalling && options.should_stop && options.should_stop()) stopped = true;
  }

  const Options& options;
  const double budget;
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> stopped = false;
  // Recalling takes no time to speak of, and to stop in it would return less than was found before.
  std::atomic<bool> is_recalling = false;
  // While jobs run side by side: the threads that have one.
  std::atomic<int> busy = 0;
  alignas(64) std::mutex mutex;
  double spent = 0;
  std::optional<double> best_cost;
};

WorkBudget::WorkBudget(const Options& options, double budget)
    : watch_(std::make_shared<Watch>(options, budget)),
      budget_(budget),
      threads_(threads_for(options.threads)),
      memory_bytes_(options.memory_bytes),
      left_out_(options.left_out) {}

void WorkBudget::spend(double work, std::uint64_t frames) {
  spent_ += work;
  frames_ += frames;
  watch_->report(work);
}

void WorkBudget::note_cost(double cost) {
  const std::lock_guard lock(watch_->mutex);
  watch_->best_cost = std::min(cost, watch_->best_cost.value_or(cost));
}

bool WorkBudget::stopped() const { return watch_->stopped; }

int WorkBudget::threads() const {
  const int busy = std::max(1, watch_->busy.load(std::memory_order_relaxed));
  return (threads_ + busy - 1) / busy;
}

void WorkBudget::keep_journal(const std::string& name) {
  Checkpoint* const checkpoint = watch_->options.checkpoint;
  if (checkpoint == nullptr) return;
  const std::lock_guard lock(journal_mutex);
  journal_ = checkpoint->new_prefix(name);
  watch_->is_recalling = true;
}

std::string WorkBudget::recall_or_run(const std::function<std::string()>& pass) {
  Checkpoint& checkpoint = *watch_->options.checkpoint;
  const std::string key = next_key();
  const double spent_before = spent_;
  std::unique_lock lock(journal_mutex);
  const auto kept = checkpoint.load(key);
  lock.unlock();
  if (kept) {
    std::string_view bytes = *kept;
    // Totals and not differences, since a sum of doubles depends on its order.
    if (take_bytes<double>(bytes) == spent_before) {
      take_totals(bytes);
      return kept->substr(kTotalsBytes);
    }
  }
  watch_->is_recalling = false;
  std::string result = pass();
  if (stopped()) return result;
  lock.lock();
  checkpoint.save(key, totals(spent_before) + result);
  return result;
}

std::string WorkBudget::totals(double spent_before) const {
  return raw_bytes(spent_before, spent_, frames_, states_);
}

// From after the work before.
void WorkBudget::take_totals(std::string_view bytes) {
  const double spent_before = std::exchange(spent_, take_bytes<double>(bytes));
  frames_ = take_bytes<std::uint64_t>(bytes);
  states_ = take_bytes<std::uint64_t>(bytes);
  watch_->report(spent_ - spent_before);
}

void WorkBudget::save_state(std::string bytes) {
  bytes.insert(0, totals(0));
  const std::lock_guard lock(journal_mutex);
  watch_->options.checkpoint->save(journal_, bytes);
}

std::optional<std::string> WorkBudget::recall_state() {
  std::unique_lock lock(journal_mutex);
  auto kept = watch_->options.checkpoint->load(journal_);
  lock.unlock();
  if (kept) {
    take_totals(std::string_view(*kept).substr(sizeof(double)));
    kept->erase(0, kTotalsBytes);
  }
  watch_->is_recalling = false;
  return kept;
}

void WorkBudget::side_by_side(std::size_t count, double bytes_each, const Job& job) {
  if (count == 0) return;
  // The memory is divided alike on any number of threads, so that the beams are as wide.
  const auto at_once = static_cast<std::size_t>(std::clamp(
      static_cast<double>(memory_bytes_) / std::max(bytes_each, 1.0), 1.0, static_cast<double>(count)));
  WorkBudget fresh = *this;
  fresh.spent_ = 0;
  fresh.frames_ = fresh.states_ = 0;
  fresh.memory_bytes_ /= at_once;
  fresh.entries_ = 0;
  std::vector<WorkBudget> work_budgets(count, fresh);
  if (keeps_journal()) {
    for (WorkBudget& work_budget : work_budgets) work_budget.journal_ = next_key();
  }
  if (const int workers = static_cast<int>(std::min<std::size_t>(at_once, threads_)); workers > 1) {
    run_on_threads(work_budgets, workers, job);
  } else {
    const WatchedLoop loop(count);
    for (std::size_t index = 0; index < count; ++index) job(index, work_budgets[index]);
  }
  for (const WorkBudget& work_budget : work_budgets) {
    spent_ += work_budget.spent_;
    frames_ += work_budget.frames_;
    states_ += work_budget.states_;
  }
}

// A thread with no job takes parts of the others' loops.
void WorkBudget::run_on_threads(std::span<WorkBudget> work_budgets, int workers, const Job& job) {
  std::atomic<std::size_t> next = 0;
  watch_->busy = workers;
  in_parts(threads_, [&](int part) {
    if (part >= workers) return;
    try {
      for (std::size_t index = next++; index < work_budgets.size(); index = next++)
        job(index, work_budgets[index]);
    } catch (...) {
      watch_->stopped = true;
      throw;
    }
    --watch_->busy;
  });
  watch_->busy = 0;
}

}  // namespace strafeopt::search
