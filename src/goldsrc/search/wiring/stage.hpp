#pragma once

#include <deque>
#include <queue>
#include <unordered_map>

#include "goldsrc/search/wiring/pilot.hpp"
#include "search/explore/trails.hpp"

namespace strafeopt::goldsrc {

// A real state, and what a stage's guide makes of it.
struct SearchNode {
  SearchState state;
  search::Trail<Maneuver> trail;
  Pilot::Bearing bearing;
  // Tells apart the states of a cell that can do different things.
  std::uint32_t state_class = 0;
};

// The states that share a plan, kept in cells. It hands out the cheapest by the guide, and each visit makes a
// cell and its district dearer, so that a false hollow of the guide fills up.
class Stage {
 public:
  Stage(Plan given, Guide given_guide, std::uint64_t given_status, int given_parent)
      : plan(std::move(given)), guide(std::move(given_guide)), status(given_status), parent(given_parent) {}

  // Returns whether it is the first in its cell.
  bool keep(SearchNode node, std::uint64_t cell, std::uint64_t district);
  // The cheapest or, if `is_novel`, one of the least visited district.
  const SearchNode& draw(bool is_novel, Random& random);
  const SearchNode& best() const { return best_; }
  std::size_t size() const { return size_; }
  // Lets go of all but the best state.
  void forget();

  Plan plan;
  Guide guide;
  // Of the entities that the plan watches.
  std::uint64_t status;
  // The stage from which it was first come to, or -1.
  int parent;
  // Expansions since it last got anywhere, long waits so far, and times that it was given up for another
  // plan.
  int idle = 0;
  int waits = 0;
  int stalls = 0;

 private:
  struct Cell {
    std::vector<SearchNode> nodes;
    float cost = 0;
    float visits = 0;
    int district = 0;
  };
  // A priority, and a cell.
  using Queue = std::priority_queue<std::pair<float, int>>;

  float priority_of(const Cell& cell, bool is_novel) const;

  std::deque<Cell> cells_;
  std::unordered_map<std::uint64_t, int> cell_index_;
  std::unordered_map<std::uint64_t, int> district_index_;
  std::vector<float> district_visits_;
  Queue cheapest_, least_visited_;
  SearchNode best_{.bearing = {-1, 1e9F}};
  std::uint64_t best_cell_ = 0;
  std::size_t size_ = 0;
};

}  // namespace strafeopt::goldsrc
