#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/model.hpp"
#include "core/vec3.hpp"

namespace strafeopt::search {

// Where a state is, as exploration sees it.
struct Descriptor {
  Vec3f position;
  Vec3f velocity;
  // A hash of the small cell that the position lies in, of the medium and of the layer. The transition graph
  // has a node for each.
  std::uint64_t cell = 0;
  // The same for a cell a few times as wide.
  std::uint64_t district = 0;
  // What has been achieved that changes the way on: the stage, and such things as doors that were opened.
  std::uint32_t layer = 0;
  // Tells apart the states of a cell that can do different things: by heading, stance and the like.
  std::uint32_t state_class = 0;
  // The part of that which is not the player's own, such as where a lift is. While it changes, to wait is not
  // to be stuck.
  std::uint32_t context = 0;
  float speed = 0;
  // What can be spent and is not soon regained, such as health. A state with more can do all that one with
  // less can.
  float reserve = 0;
  // What wears off by itself but slows the next moves, as the distance that it is worth.
  float fatigue = 0;
  // In seconds: the cost so far.
  float time = 0;
  // How many of the goal's steps are done.
  std::uint16_t stage = 0;
  // States that differ in this, such as in their stance, make something else of the same move.
  std::uint8_t gait = 0;
  // Whether the clock has yet to start.
  bool is_free = false;
  // Whether its cell is one of so many, as in the air, that a neighbour's estimate must often stand in.
  bool is_sparse = false;
};

// Whether a move between these went further than any player could.
inline bool is_teleported(const Descriptor& from, const Descriptor& to) {
  const float seconds = to.is_free ? 2 : to.time - from.time;
  return length(to.position - from.position) > 2 * (from.speed + 500) * seconds + 100;
}

// A place that one move might lead to.
struct Aim {
  Vec3f point;
  // The cell that a state there would be in, and about how long the move would take.
  std::uint64_t cell = 0;
  float seconds = 0;
  // The direction in which the way goes on from there, if one is known.
  Vec3f onward;
  // Whether the move may be given up once it is sure to miss.
  bool is_strict = false;
  // See ExplorableModel::surface. A teleport has a key of its own.
  std::uint64_t surface = 0;
};

// How a move went that was aimed at a point.
struct Approach {
  Outcome outcome;
  // The least distance by which it missed the point, in the lengths of a step onto it.
  float miss = 0;
  // Whether it went through the aim, where that is no place to stand.
  bool has_passed = false;
};

// The fastest known way on from a cell.
struct Course {
  Vec3f from;
  // Horizontal, and of length 1 or 0.
  Vec3f direction;
  float speed = 0;
  // The least speed at which that way, or one nearly as fast, is known to go on.
  float needed_speed = 0;
};

// What a guide knows of the way on from a state.
struct CostToGo {
  // In seconds; infinite if it knows none.
  float to_go = INFINITY;
  Course course;
};

// A move to try, and the state that it begins in, which becomes the one that it ends in.
template <class State, class Move>
struct Trial {
  State state;
  Move move;
  Outcome outcome;
};

// Each call gives some trials that all begin in one state, until it gives none.
template <class State, class Move>
using TrialSource = std::function<std::span<Trial<State, Move>>()>;

// A game that can be explored by whole moves, such as a jump to a spot. A move steers by the state, so it
// still makes sense from a state nearby. Every member depends on its arguments alone.
template <class M>
concept ExplorableModel = std::copyable<typename M::State> &&
    std::is_trivially_copyable_v<typename M::Move> &&
    requires(const M model, typename M::State state, typename M::Move move, const Aim aim,
             const Course course, std::vector<Aim> aims, Random random,
             const TrialSource<typename M::State, typename M::Move> trials) {
  { model.start() } -> std::same_as<typename M::State>;
  { model.descriptor(state) } -> std::same_as<Descriptor>;
  // Appends a random sample of the places within a move.
  model.aims(state, random, aims);
  { model.propose(state, aim, random) } -> std::same_as<typename M::Move>;
  { model.vary(move, random) } -> std::same_as<typename M::Move>;
  // Runs the move to its end. The cost is set if the run has finished, in seconds.
  { model.roll_out(state, move) } -> std::same_as<Outcome>;
  // The same, watching how near it comes to an aim.
  { model.approach(state, move, aim) } -> std::same_as<Approach>;
  // A key that is the same for all places between which one can walk, in one layer; 0 for none.
  { model.surface(state) } -> std::same_as<std::uint64_t>;
  // The same for many, which may be stepped side by side.
  model.roll_out_all(trials);
  // The seconds that the state is behind one that is well set for the course. A lead in speed is expected to
  // last for the given number of seconds.
  { model.cost_offset(state, course, 1.0F) } -> std::same_as<float>;
  // A hopeful guess at how long the goal's next step would take.
  { model.seconds_away(state) } -> std::same_as<float>;
  // About what the state holds beyond its own size, less what it shares with others.
  { model.heap_bytes(state) } -> std::same_as<std::size_t>;
  // How long a frame is, in seconds, and how many cells there are to stand in.
  { model.frame_seconds() } -> std::same_as<double>;
  { model.footing_cells() } -> std::same_as<std::size_t>;
  // False if speed builds up from move to move without limit.
  { model.has_speed_cap() } -> std::same_as<bool>;
};

}  // namespace strafeopt::search
