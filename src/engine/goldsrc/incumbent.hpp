#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "goldsrc/task/route.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// What the exact simulator makes of some commands, in the whole world.
struct Verified {
  // Up to the frame that ends the run.
  std::size_t frames = 0;
  // If that reaches the goal: a race's time in frames of the scenario's length, or an objective's cost.
  std::optional<double> cost;
};

// `path`, if given, gets the player's position after each frame.
Verified verify_run(const Scenario& scenario, std::span<const Command> commands,
                    std::vector<Vec3f>* path = nullptr);

// The commands with the last one held a little longer, for a player who is a hair or a few frames behind.
std::vector<Command> with_spare_frames(std::span<const Command> commands);

// Other scenarios in which a run should arrive too.
struct Checks {
  // Called at most once, and only if there is a run to check.
  std::function<std::vector<Scenario>()> scenarios;
  // Whether a run that passes beats any that does not. Otherwise it may be only a little slower.
  bool are_required = false;
  // As in search::Options.
  int threads = 1;
};

// The best run of a solve. Every phase offers it what it finds; it believes nothing but its own replay.
class Incumbent {
 public:
  // `on_best` hears of each run that takes the lead. Checks that are not required wait for `finish`.
  explicit Incumbent(const Scenario& scenario, RouteListener on_best = {}, Checks checks = {});

  // Whether the commands reach the goal, within a person's limits if the scenario has them.
  bool offer(std::span<const Command> commands);

  bool has_run() const { return !runs_.empty(); }
  // Whether or not it passes the checks. These two need a run.
  const std::vector<Command>& fastest() const { return runs_.front().commands; }
  double least_cost() const { return runs_.front().cost; }
  // The most that a run may cost and still win by passing the checks.
  double dearest_cost() const;
  // Of the cheapest run that passes, if one could win.
  std::optional<double> passing_cost();

  bool requires_checks() const { return checks_.are_required; }
  const std::vector<Scenario>& checks();
  // Whether a run that was offered passes them all.
  bool passes(std::span<const Command> commands);

  // Offers the route, and returns it with the winner's commands. A miss stays as it is only if no run
  // arrived.
  Route finish(Route route);

 private:
  struct Entry {
    std::vector<Command> commands;
    double cost = 0;
    bool is_checked = false;
    // With the spare frames that the checks need.
    std::optional<std::size_t> frames_to_pass;
  };

  bool passes(Entry& run);
  const Entry* first_to_pass();
  static std::vector<Command> commands_to_write(const Entry& run);
  void announce(const Entry& run);

  const Scenario& scenario_;
  RouteListener on_best_;
  Checks checks_;
  std::optional<std::vector<Scenario>> checked_in_;
  // The cheapest first. The others are kept in case it fails the checks.
  std::vector<Entry> runs_;
  std::vector<Command> announced_;
};

}  // namespace strafeopt::goldsrc
