#pragma once

#include <span>

#include "stance/scenario.hpp"

namespace strafeopt::stance {

inline constexpr double kCapTolerance = 1.10;
inline constexpr std::int64_t kGraceMicroseconds = 500000;

// What a server knows of a player at one moment.
struct Observation {
  // Whole microseconds, so that 500 ms is exact however it is divided.
  std::int64_t time_us = 0;
  Vec3 position;
  Mode mode = Mode::out_of_combat;
  std::optional<Stance> stance;
  std::optional<double> rtt_ms;
  std::optional<bool> collided;
};

Observation observe(const Player& player);

// The movement from one observation to the next.
struct Reading {
  Vec3 velocity;
  double speed = 0;
  double slope = 0;
  // Before the tolerance.
  double cap = 0;
};

Reading measure(const Observation& from, const Observation& to);

// The speed-cap check, small enough to be part of a search's state.
struct Watch {
  std::int64_t over_us = 0;
  int flags = 0;

  // Whether this movement raises a flag.
  bool see(const Scenario& scenario, const Observation& from, const Observation& to);
};

struct Transition {
  Observation before;
  Observation after;
};

// What a game master gets with each flag.
struct Flag {
  Observation at;
  Reading reading;
  std::vector<Transition> transitions;
  std::vector<Observation> collisions;
};

struct Audit {
  std::size_t observations = 0;
  std::vector<Flag> flags;
  int flag_limit = 0;

  bool is_banned() const { return std::ssize(flags) >= flag_limit; }
};

// The observations' times must rise.
Audit audit(const Scenario& scenario, std::span<const Observation> observations);

}  // namespace strafeopt::stance
