#pragma once

#include <functional>

#include "search/plans.hpp"

namespace strafeopt::search {

// A further test for a finished run. One that passes beats any that does not.
template <class Control>
using Approval = std::function<bool(const std::vector<Control>&)>;

// The best of the runs offered to it.
template <class Control>
class Incumbent {
 public:
  explicit Incumbent(Approval<Control> approves) : approves_(std::move(approves)) {}

  const Attempt<Control>& run() const { return run_; }
  bool lacks_approval() const { return approves_ && !is_approved_; }

  // One with the same test, and no run yet.
  Incumbent blank() const { return Incumbent(approves_); }

  // Whether the attempt takes over.
  bool offer(const Attempt<Control>& attempt) {
    const bool is_better = attempt.beats(run_);
    const bool is_approved =
        approves_ && attempt.finished && (is_better || !is_approved_) && approves_(attempt.controls);
    if (is_approved == is_approved_ ? !is_better : !is_approved) return false;
    run_ = attempt;
    is_approved_ = is_approved;
    return true;
  }

 private:
  Approval<Control> approves_;
  Attempt<Control> run_;
  bool is_approved_ = false;
};

}  // namespace strafeopt::search
