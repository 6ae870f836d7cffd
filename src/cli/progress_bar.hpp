#pragma once

#include <chrono>
#include <string>

namespace strafeopt::cli {

// A bar with the time left, on standard error. It draws only on a terminal, and wipes itself at the end.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share, const std::string& note);
  void wipe();

 private:
  bool on_terminal_;
  std::size_t drawn_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_drawn_at_ = -1;
};

}  // namespace strafeopt::cli
