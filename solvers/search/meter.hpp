#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "search/options.hpp"

namespace strafeopt::search {

// Counts the work of one search against its budget. The unit is one frame of Pace::frame_work 1, and the
// count never depends on the clock or the threads.
class Meter {
 public:
  Meter(const Options& options, double budget);

  // Also reports progress and polls for a request to stop.
  void spend(double work, std::uint64_t frames);
  void note_cost(double cost) { best_cost_ = std::min(cost, best_cost_.value_or(cost)); }

  double budget() const { return budget_; }
  double spent() const { return spent_; }
  double left() const { return budget_ - spent_; }
  std::uint64_t frames() const { return frames_; }
  bool stopped() const { return stopped_; }
  int threads() const { return threads_; }
  std::size_t memory_bytes() const { return options_.memory_bytes; }

 private:
  const Options& options_;
  double budget_;
  int threads_;
  double spent_ = 0;
  std::uint64_t frames_ = 0;
  std::optional<double> best_cost_;
  bool stopped_ = false;
};

}  // namespace strafeopt::search
