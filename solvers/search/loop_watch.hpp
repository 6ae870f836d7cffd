#pragma once

#include <algorithm>
#include <cstddef>

namespace strafeopt::search {

// For measurements on one thread alone: hears of each loop that threads would share, and of those within it.
class LoopWatcher {
 public:
  virtual ~LoopWatcher() = default;
  virtual void begin(std::size_t tasks) = 0;
  // The longest task's share of the loop's work; 0 if that is not known.
  virtual void end(double longest_share) = 0;
};

inline thread_local LoopWatcher* loop_watcher = nullptr;

// Tells the watcher, if there is one, of a loop that lasts as long as this does.
class WatchedLoop {
 public:
  explicit WatchedLoop(std::size_t tasks) {
    if (loop_watcher != nullptr) loop_watcher->begin(tasks);
  }
  WatchedLoop(const WatchedLoop&) = delete;
  WatchedLoop& operator=(const WatchedLoop&) = delete;
  ~WatchedLoop() {
    if (loop_watcher != nullptr) loop_watcher->end(longest_ / (all_ + 1));
  }

  void note_task(double work) {
    all_ += work;
    longest_ = std::max(longest_, work);
  }

 private:
  double all_ = 0;
  double longest_ = 0;
};

}  // namespace strafeopt::search
