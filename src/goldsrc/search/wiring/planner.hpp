#pragma once

#include "goldsrc/search/wiring/nav_graph.hpp"
#include "goldsrc/search/wiring/rules.hpp"

namespace strafeopt::goldsrc {

// What the player should do from some state on, to leave by the goal's exit.
struct Plan {
  // The buttons, triggers, breakables and items to go to, in order. An exit that is touched is the last.
  std::vector<Slot> steps;
  // All that it depends on. When one of these changes, it is time for another plan.
  std::vector<Slot> watched;
  std::vector<Barrier> barriers;
  // The links to its first step.
  std::vector<int> way;
  // If that step is to push a crate.
  std::optional<Haul> haul;
  bool is_found = false;
  // Whether it counts on something that is under way.
  bool waits = false;

  bool is_clear() const { return is_found && barriers.empty(); }
};

// By berth: a plan's cost from there, in seconds and kStepCost for each step, and the link to take.
struct Guide {
  static constexpr float kStepCost = 40;

  std::vector<float> cost;
  // Negative where a step is to be done: -1 less its entity's slot.
  std::vector<std::int32_t> next;
  // The plan's, and what it adds to every cost.
  std::optional<Haul> haul;
  float haul_seconds = 0;
};

// Reads a map's wiring and its geometry together, backwards from the exit.
class Planner {
 public:
  // Enough to prefer any barrier that has a name to a wall that has none.
  static constexpr float kHonestWallFactor = 100;

  // The scenario's goal is an exit, and it must outlive the planner. Plans may also begin at `entrances`.
  explicit Planner(const Scenario& scenario, std::vector<Vec3> entrances = {});

  const Props& props() const { return props_; }
  const NavGraph& graph() const { return *graph_; }
  // `wall_factor` multiplies the cost of the links that no known move makes. `guide` is filled unless
  // `is_known` says that it is not needed.
  Plan plan(const SimState& state, float wall_factor = 1, Guide* guide = nullptr,
            const std::function<bool(const Plan&)>& is_known = {});
  // Makes later plans think worse of the berths near this one, or of working that entity.
  void doubt_berth(int berth, double radius, float seconds);
  void doubt_entity(Slot slot, float seconds) { entity_penalties_[slot] += seconds; }
  bool is_doubted(int berth) const { return berth_penalties_[berth] > 0; }
  // The links followed so far.
  std::uint64_t work() const { return work_; }

 private:
  friend class PlanSearch;

  struct Post {
    int berth = 0;
    Slot slot = 0;
    // For having to jump to it, or worse.
    float cost = 0;
  };

  void survey(const NavGraph::Extent& extent);
  // The berths from which the player can work an entity, or is in a trigger_transition.
  std::vector<Post> posts_of(Slot slot, double slack = 0) const;
  // Those beside a crate, dearer with their distance from a spot.
  std::vector<Post> posts_round(Slot crate, const Box& box, const Vec3& spot) const;
  template <class Visit>
  void for_berths_over(const Box& range, Visit visit) const;

  const Scenario& scenario_;
  std::vector<Vec3> entrances_;
  Props props_;
  std::optional<NavGraph> graph_;
  // In order of berth.
  std::vector<Post> posts_;
  std::vector<float> berth_penalties_;
  std::vector<float> entity_penalties_;
  std::uint64_t work_ = 0;
};

}  // namespace strafeopt::goldsrc
