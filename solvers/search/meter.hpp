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
  void count_states(std::size_t expanded) { states_ += expanded; }
  void note_cost(double cost) { best_cost_ = std::min(cost, best_cost_.value_or(cost)); }

  double budget() const { return budget_; }
  double spent() const { return spent_; }
  double left() const { return budget_ - spent_; }
  std::uint64_t frames() const { return frames_; }
  std::uint64_t states() const { return states_; }
  bool stopped() const { return stopped_; }
  int threads() const { return threads_; }
  std::size_t memory_bytes() const { return options_.memory_bytes; }

 private:
  const Options& options_;
  double budget_;
  int threads_;
  double spent_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t states_ = 0;
  std::optional<double> best_cost_;
  bool stopped_ = false;
};

// Measures the work that expanding one state takes, from its making on.
class StateWork {
 public:
  explicit StateWork(const Meter& meter) : meter_(meter), spent_(meter.spent()), states_(meter.states()) {}

  double average() const {
    return (meter_.spent() - spent_ + 1) / static_cast<double>(meter_.states() - states_ + 1);
  }

 private:
  const Meter& meter_;
  double spent_;
  std::uint64_t states_;
};

}  // namespace strafeopt::search
