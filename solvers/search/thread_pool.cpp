#include "search/thread_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace strafeopt::search {
namespace {

// Several times what a sleep and a wake cost, and a tenth of the scheduler's slice.
constexpr std::chrono::microseconds kLongestSpin{300};

// Whether `is_over` came true in that time.
template <class Test>
bool spin_until(const Test& is_over) {
  if (is_over()) return true;
  const auto end = std::chrono::steady_clock::now() + kLongestSpin;
  while (!is_over()) {
    if (std::chrono::steady_clock::now() > end) return false;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }
  return true;
}

struct SharedLoop {
  const std::function<void(int)>& body;
  const int parts;
  // The loop in one of whose parts this one runs.
  const SharedLoop* const outer;
  std::atomic<int> next = 0;
  // The threads in it, besides its caller.
  std::atomic<int> guests = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;

  bool lies_within(const SharedLoop* other) const {
    return outer == other || (outer != nullptr && outer->lies_within(other));
  }
};

thread_local const SharedLoop* current_loop = nullptr;

void take_parts(SharedLoop& loop, int first) {
  const SharedLoop* const before = std::exchange(current_loop, &loop);
  for (int part = first; part < loop.parts && !loop.has_failed; part = loop.next++) {
    try {
      loop.body(part);
    } catch (...) {
      if (!loop.has_failed.exchange(true)) loop.failure = std::current_exception();
    }
  }
  current_loop = before;
}

class ThreadPool {
 public:
  void run(SharedLoop& loop) {
    // The caller keeps the first part, whose data is likely to be in its cache.
    loop.next = 1;
    open(loop);
    take_parts(loop, 0);
    close(loop);
    help_until(&loop, [&] { return loop.guests == 0; });
    if (loop.outer == nullptr) wanted_ -= loop.parts - 1;
  }

 private:
  // The lock is held for nanoseconds, so to sleep on it at once would be a waste.
  std::unique_lock<std::mutex> locked() {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!spin_until([&] { return lock.try_lock(); })) lock.lock();
    return lock;
  }

  void open(SharedLoop& loop) {
    {
      const auto lock = locked();
      // Inner loops use the threads that their outermost one has left idle.
      // More threads than cores would only take turns to spin.
      if (loop.outer == nullptr) grow_to(std::min(wanted_ += loop.parts - 1, cores_ - 1));
      open_.push_back(&loop);
    }
    ++openings_;
    wake_sleepers();
  }

  void close(const SharedLoop& loop) {
    const auto lock = locked();
    std::erase(open_, &loop);
  }

  // A team cannot grow, so a larger one takes its place.
  void grow_to(int helpers) {
    if (helpers <= helpers_) return;
    helpers_ = helpers;
    helpers_.notify_all();
    news_.notify_all();
    std::thread([this, helpers] { run_team(helpers); }).detach();
  }

  // The team's first thread only sleeps. Its place, under OMP_PROC_BIND, is that of the loops' caller.
  void run_team(int helpers) {
#pragma omp parallel num_threads(helpers + 1)
    if (omp_get_thread_num() == 0) {
      helpers_.wait(helpers);
    } else {
      help_until(nullptr, [&] { return helpers_ != helpers; });
    }
  }

  // A sleeper is counted before it looks for the last time, so it is either seen here or sees the news.
  void wake_sleepers() {
    if (sleepers_ == 0) return;
    locked().unlock();
    news_.notify_all();
  }

  // Takes parts of the loops within `own`, or of any if that is null. A waiting caller takes no others, since
  // they could keep it long after its own loop has ended.
  template <class Test>
  void help_until(const SharedLoop* own, const Test& is_done) {
    while (!is_done()) {
      const unsigned seen = openings_;
      if (help_once(own)) continue;
      const auto has_news = [&] { return openings_ != seen || is_done(); };
      if (spin_until(has_news)) continue;
      auto lock = locked();
      ++sleepers_;
      news_.wait(lock, has_news);
      --sleepers_;
    }
  }

  bool help_once(const SharedLoop* own) {
    auto lock = locked();
    const auto found = std::find_if(open_.begin(), open_.end(), [&](const SharedLoop* loop) {
      return loop->next < loop->parts && loop->lies_within(own);
    });
    if (found == open_.end()) return false;
    SharedLoop& loop = **found;
    ++loop.guests;
    lock.unlock();
    take_parts(loop, loop.next++);
    if (--loop.guests == 0) wake_sleepers();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable news_;
  std::vector<SharedLoop*> open_;
  const int cores_ = available_cores();
  std::atomic<int> helpers_ = 0;
  std::atomic<int> wanted_ = 0;
  std::atomic<int> sleepers_ = 0;
  alignas(64) std::atomic<unsigned> openings_ = 0;
};

}  // namespace

void run_in_pool(int parts, const std::function<void(int)>& body) {
  if (parts < 1) return;
  // Never destroyed, since its threads sleep in it until the process ends.
  static auto* const pool = new ThreadPool;
  SharedLoop loop{body, parts, current_loop};
  pool->run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void wait_until_set(const std::atomic<bool>& flag) {
  const auto is_set = [&] { return flag.load(std::memory_order_acquire); };
  if (spin_until(is_set)) return;
  while (!is_set()) std::this_thread::sleep_for(kLongestSpin);
}

int available_cores() { return std::min(omp_get_num_procs(), omp_get_thread_limit()); }

int threads_for(int asked) { return asked > 0 ? asked : std::min(omp_get_max_threads(), available_cores()); }

}  // namespace strafeopt::search
