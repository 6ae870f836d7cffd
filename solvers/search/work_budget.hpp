#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "search/options.hpp"

namespace strafeopt::search {

// Counts the work of one search against its budget. The unit is one frame of Pace::frame_work 1, and the
// count never depends on the clock or the threads.
class alignas(64) WorkBudget {
 public:
  using Job = std::function<void(std::size_t index, WorkBudget& work_budget)>;

  WorkBudget(const Options& options, double budget);

  // Also reports progress and polls for a request to stop.
  void spend(double work, std::uint64_t frames);
  void count_states(std::size_t expanded) { states_ += expanded; }
  void note_cost(double cost);

  // Runs jobs that do not depend on each other, as many at once as the threads and the memory allow. Each has
  // a work budget of its own that starts from nothing, and its work is added to this one's.
  void side_by_side(std::size_t count, double bytes_each, const Job& job);

  // From now on, passes are kept under this name in the options' checkpoint, if there is one. See
  // search/journal.hpp.
  void keep_journal(const std::string& name);
  bool keeps_journal() const { return !journal_.empty(); }
  // Runs the next pass and keeps its bytes; or, if they were kept before, counts its work and returns them.
  std::string recall_or_run(const std::function<std::string()>& pass);
  // In place of passes, a search may keep one record that it replaces as it goes. The work goes with it.
  void save_state(std::string bytes);
  std::optional<std::string> recall_state();

  double budget() const { return budget_; }
  double spent() const { return spent_; }
  double left() const { return budget_ - spent_; }
  std::uint64_t frames() const { return frames_; }
  std::uint64_t states() const { return states_; }
  bool stopped() const;
  bool uses(Heuristic heuristic) const { return heuristic != left_out_; }
  // For a job's work budget, its share of them at the moment.
  int threads() const;
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  struct Watch;

  std::string next_key() { return journal_ + '/' + std::to_string(entries_++); }
  std::string totals(double spent_before) const;
  void take_totals(std::string_view bytes);
  void run_on_threads(std::span<WorkBudget> work_budgets, int workers, const Job& job);

  std::shared_ptr<Watch> watch_;
  double budget_;
  int threads_;
  std::size_t memory_bytes_;
  Heuristic left_out_;
  double spent_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t states_ = 0;
  // A pass's key is its work budget's place in the tree of jobs and its number there, which no thread can
  // change.
  std::string journal_;
  int entries_ = 0;
};

// Measures the work that expanding one state takes, from its making on.
class StateWork {
 public:
  explicit StateWork(const WorkBudget& work_budget)
      : work_budget_(work_budget), spent_(work_budget.spent()), states_(work_budget.states()) {}

  double average() const {
    return (work_budget_.spent() - spent_ + 1) / static_cast<double>(work_budget_.states() - states_ + 1);
  }

 private:
  const WorkBudget& work_budget_;
  double spent_;
  std::uint64_t states_;
};

}  // namespace strafeopt::search
