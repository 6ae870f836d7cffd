#pragma once

#include <set>

#include "goldsrc/search/wiring/nav_graph.hpp"

namespace strafeopt::goldsrc {

// Finds the links from a berth, surveying columns as it goes.
class Linker {
 public:
  Linker(const Scenario& scenario, const Props& props, Columns& columns, std::vector<NavLink>& links);

  // Appends those from this berth.
  void link(int index);
  // The berth that holds a point, or the nearest below it, or one beside; -1 if there is none.
  int berth_near(const Vec3& point);

 private:
  int prop_in(const Berth& berth, Prop::Role role) const;
  // As the map begins.
  bool is_there(int prop) const;
  bool is_deadly(const Berth& berth) const;
  int base_of(int index) const;
  double fall_cost(double height, int into) const;
  void add_need(NavLink& link, Need::Kind kind, int prop) const;
  void need_to_pass(NavLink& link, const Berth& berth) const;
  NavLink& add(int to, NavLink::Kind kind, double seconds, bool needs_support = true);
  bool link_teleport();
  bool is_open_at(const Vec3& offset, double height);
  bool is_gap(int index, double height) const;
  bool link_beside(const Vec3& side);
  void link_up(int index, double rise, double seconds);
  int crate_for_step(double lacking) const;
  void cast_jumps(const Vec3& start, double rise, bool needs_edge);
  int berth_in_flight(const Vec3& point, double floor);
  void cast_jump(const Vec3& start, const Vec3& way, double rise, bool needs_edge);
  void link_rides();
  void link_launch();

  const Scenario& scenario_;
  const Level& level_;
  const Props& props_;
  Columns& columns_;
  std::vector<NavLink>& links_;
  double gravity_ = 0;
  double apex_ = 0;
  bool may_long_jump_ = false;
  std::set<int> launched_;
  // The berth in hand.
  int from_ = 0;
  Berth berth_;
  Vec3 point_;
};

}  // namespace strafeopt::goldsrc
