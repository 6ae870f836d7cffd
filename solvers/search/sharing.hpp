#pragma once

#include <omp.h>

#include <atomic>
#include <cstddef>
#include <vector>

// Ways to share a loop among threads. Within jobs that run side by side (see Meter), the parts go to
// whichever threads have no job left.
namespace strafeopt::search {

// Calls `body(part)` once for each part, each on a thread of its own if there is one.
template <class Body>
void in_parts(int parts, const Body& body) {
  if (parts == 1) {
    body(0);
  } else if (omp_in_parallel() != 0) {
    // Clang counts a task loop without a sign, and warns of a signed bound.
    const auto count = static_cast<std::size_t>(parts);
#pragma omp taskloop grainsize(1) default(shared)
    for (std::size_t part = 0; part < count; ++part) body(static_cast<int>(part));
  } else {
#pragma omp parallel for num_threads(parts) schedule(static)
    for (int part = 0; part < parts; ++part) body(part);
  }
}

// The first of `count` items that falls to a part.
inline std::size_t start_of_part(std::size_t count, int part, int parts) { return count * part / parts; }

// Calls `body(index)` for items that take about equally long.
template <class Body>
void share_evenly(std::size_t count, int threads, const Body& body) {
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

}  // namespace strafeopt::search
