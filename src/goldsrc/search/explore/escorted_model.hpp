#pragma once

#include "goldsrc/game/simulator.hpp"
#include "goldsrc/search/explore/course_model.hpp"

namespace strafeopt::goldsrc {

// A course explored for a run that holds in other scenarios too. In each of them a twin plays the same
// commands, and a move is lost if any twin is lost or left far behind. So the search itself keeps clear of
// edges, and waits for a lift long enough. It costs a scalar frame for each twin.
class EscortedModel {
 public:
  struct Twin {
    SimState sim;
    Progress progress;
    bool has_arrived = false;
  };
  struct State {
    SearchState own;
    std::vector<Twin> twins;
  };
  using Move = Maneuver;

  // A twin may arrive up to `spare_frames` later, on the last command.
  EscortedModel(const CourseModel& model, std::vector<Scenario> others, int spare_frames)
      : model_(model), others_(std::move(others)), spare_frames_(spare_frames) {}

  State start() const;
  search::Descriptor descriptor(const State& state) const;
  Outcome roll_out(State& state, const Move& move) const;
  search::Approach approach(State& state, const Move& move, const search::Aim& aim) const;
  void roll_out_all(const search::TrialSource<State, Move>& next_trials) const;
  std::size_t heap_bytes(const State& state) const;

  std::uint64_t surface(const State& state) const { return model_.surface(state.own); }
  void aims(const State& state, Random& random, std::vector<search::Aim>& out) const {
    model_.aims(state.own, random, out);
  }
  Move propose(const State& state, const search::Aim& aim, Random& random) const {
    return model_.propose(state.own, aim, random);
  }
  Move vary(Move move, Random& random) const { return model_.vary(move, random); }
  float cost_offset(const State& state, const search::Course& course, float speed_horizon) const {
    return model_.cost_offset(state.own, course, speed_horizon);
  }
  float seconds_away(const State& state) const { return model_.seconds_away(state.own); }
  double frame_seconds() const { return model_.frame_seconds(); }
  std::size_t footing_cells() const { return model_.footing_cells(); }
  bool has_speed_cap() const { return model_.has_speed_cap(); }

 private:
  const CourseModel& model_;
  std::vector<Scenario> others_;
  int spare_frames_;
};

}  // namespace strafeopt::goldsrc
