#pragma once

#include <atomic>
#include <functional>

// The threads behind search/sharing.hpp: one OpenMP team, so OpenMP's variables size and place them. A layer
// of a beam lasts about 0.1 ms, so on a busy machine nobody may wait for a thread that is not running. A
// region for each loop would wait for its whole team, and spin while it did. So the team stays in one region,
// where a part goes to whichever thread comes first, the caller's included, and a thread that waits soon
// sleeps.
namespace strafeopt::search {

// Calls `body(part)` once for each part, on at most that many threads, and one to a core. If one throws, the
// parts that have not begun are dropped, and the caller gets the exception once the others have ended.
void run_in_pool(int parts, const std::function<void(int)>& body);

// For a wait that is nearly always a few microseconds, far less than it takes to sleep and wake.
void wait_until_set(const std::atomic<bool>& flag);

// As many as this process may run at once.
int available_cores();

// For Options::threads, where 0 leaves the number to OpenMP.
int threads_for(int asked);

}  // namespace strafeopt::search
