#pragma once

#include <mutex>

#include "goldsrc/search/explore/jump_graph.hpp"
#include "goldsrc/search/explore/maneuver.hpp"
#include "goldsrc/search/explore/mechanisms.hpp"
#include "goldsrc/search/model/transition.hpp"
#include "search/explore/model.hpp"

namespace strafeopt::goldsrc {

// Either game as exploration sees it: see search::ExplorableModel.
class CourseModel {
 public:
  using State = SearchState;
  using Move = Maneuver;

  explicit CourseModel(const Scenario& scenario);

  State start() const { return transition_.start(); }
  search::Descriptor descriptor(const State& state) const;
  std::uint64_t surface(const State& state) const;
  void aims(const State& state, Random& random, std::vector<search::Aim>& out) const;
  float cost_offset(const State& state, const search::Course& course, float speed_horizon) const;
  float seconds_away(const State& state) const;
  std::size_t heap_bytes(const State& state) const;
  double frame_seconds() const { return transition_.scenario.frame_ms * 0.001; }
  std::size_t footing_cells() const { return footing_.cell_count(); }
  bool has_speed_cap() const { return transition_.scenario.settings.bhop_cap; }
  const Footing& footing() const { return footing_; }

  // In proposals.cpp.
  Move propose(const State& state, const search::Aim& aim, Random& random) const;
  Move vary(Move move, Random& random) const;

  // Appends the move's commands to `commands`, if that is given.
  Outcome roll_out(State& state, const Move& move, std::vector<Command>* commands = nullptr) const;
  search::Approach approach(State& state, const Move& move, const search::Aim& aim) const;
  // Returns how many frames were stepped in vector lanes.
  std::uint64_t roll_out_all(const search::TrialSource<State, Move>& next_trials) const;
  std::vector<Command> commands(std::span<const Move> moves) const;

 private:
  std::uint32_t layer_of(const State& state, const Vec3& feet) const;
  Vec3 place_of_feet(const State& state) const;
  Outcome within_region(const State& state, Outcome outcome) const;

  Transition transition_;
  BatchRules flight_rules_;
  Footing footing_;
  Mechanisms mechanisms_;
  // To the goal's last box. It is made on first use.
  mutable std::optional<JumpGraph> jump_graph_;
  mutable std::once_flag has_jump_graph_;
};

inline Vec3 feet_of(const Player& player) { return player.position - Vec3{0, 0, half_height(player.hull())}; }

inline Medium medium_of(const Player& player) {
  return player.climbing           ? Medium::ladder
         : player.water_level >= 2 ? Medium::water
         : player.on_ground()      ? Medium::ground
                                   : Medium::air;
}

}  // namespace strafeopt::goldsrc
