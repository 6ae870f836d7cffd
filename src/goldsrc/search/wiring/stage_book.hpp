#pragma once

#include <map>

#include "goldsrc/search/wiring/stage.hpp"
#include "search/options.hpp"

namespace strafeopt::goldsrc {

// Sorts states into stages, and has a plan made for each new one.
class StageBook {
 public:
  StageBook(const Level& level, Planner& planner, const search::Options& options)
      : level_(level), planner_(planner), options_(options) {}

  // A stage with the same steps and the same state of what they depend on will do, unless it has this
  // `edition` of the doubts to tell it apart.
  int stage_for(const SearchState& state, int parent, std::uint64_t edition);
  // The stage of a state that has come from one in `index`.
  int stage_after(int index, const SearchState& state);

  std::deque<Stage> stages;

 private:
  std::uint64_t status_in(const Plan& plan, const SearchState& state) const;

  const Level& level_;
  Planner& planner_;
  const search::Options& options_;
  std::map<std::uint64_t, int> stage_index_;
  // By a stage, and the status that its entities have come to.
  std::map<std::pair<int, std::uint64_t>, int> successors_;
};

}  // namespace strafeopt::goldsrc
