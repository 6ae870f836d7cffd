#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <utility>
#include <vector>

#include "search/loop_watch.hpp"
#include "search/thread_pool.hpp"

// Ways to share a loop among threads. Within jobs that run side by side (see WorkBudget), the parts go to
// whichever threads have no job left. What a body throws reaches the caller.
namespace strafeopt::search {

// Calls `body(part)` once for each part, each on a thread of its own if one is free.
template <class Body>
void in_parts(int parts, const Body& body) {
  if (parts == 1) {
    body(0);
  } else {
    run_in_pool(parts, std::cref(body));
  }
}

// The first of `count` items that falls to a part.
inline std::size_t start_of_part(std::size_t count, int part, int parts) { return count * part / parts; }

// Calls `body(index)` for items that take about equally long.
template <class Body>
void share_evenly(std::size_t count, int threads, const Body& body) {
  const WatchedLoop loop(count);
  in_parts(threads, [&](int part) {
    const std::size_t end = start_of_part(count, part + 1, threads);
    for (std::size_t index = start_of_part(count, part, threads); index < end; ++index) body(index);
  });
}

// The same for items of any length. A thread takes its even share first, which is likely to be in its cache,
// and then what the others have not got to.
template <class Body>
void share_as_needed(std::size_t count, int threads, const Body& body) {
  struct alignas(64) Queue {
    std::atomic<std::size_t> taken = 0;
  };
  if (threads == 1) return share_evenly(count, 1, body);
  std::vector<Queue> queues(threads);
  in_parts(threads, [&](int part) {
    for (int turn = 0; turn < threads; ++turn) {
      const int owner = (part + turn) % threads;
      const std::size_t first = start_of_part(count, owner, threads);
      const std::size_t size = start_of_part(count, owner + 1, threads) - first;
      auto& taken = queues[owner].taken;
      while (taken.load(std::memory_order_relaxed) < size) {
        if (const std::size_t next = taken.fetch_add(1, std::memory_order_relaxed); next < size)
          body(first + next);
      }
    }
  });
}

// The same for items that come longest first: each goes to the next thread that is free.
template <class Body>
void share_in_order(std::size_t count, int threads, const Body& body) {
  const WatchedLoop loop(count);
  alignas(64) std::atomic<std::size_t> next = 0;
  in_parts(threads, [&](int /*part*/) {
    for (std::size_t index = next++; index < count; index = next++) body(index);
  });
}

// Serial work that the items of a shared loop need only part of the way through. The first thread to come
// does it, while the others get going.
template <class Work>
class alignas(64) Errand {
 public:
  explicit Errand(Work work) : work_(std::move(work)) {}

  // Does the work, unless another thread has taken it on.
  void volunteer() {
    if (is_taken_.load(std::memory_order_relaxed) || is_taken_.exchange(true)) return;
    try {
      work_();
    } catch (...) {
      failure_ = std::current_exception();
    }
    is_done_.store(true, std::memory_order_release);
  }

  // The same, and returns only once it is done. Throws what the work threw.
  void await() {
    volunteer();
    if (!is_done_.load(std::memory_order_acquire)) wait_until_set(is_done_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Work work_;
  std::exception_ptr failure_;
  std::atomic<bool> is_taken_ = false;
  std::atomic<bool> is_done_ = false;
};

}  // namespace strafeopt::search
