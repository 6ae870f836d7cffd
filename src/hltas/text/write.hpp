#pragma once

#include <span>

#include "goldsrc/task/scenario.hpp"
#include "hltas/play/client.hpp"
#include "hltas/text/header.hpp"

namespace strafeopt::goldsrc::hltas {

// Collects frames as lines, and merges equal neighbours.
class LineWriter {
 public:
  // No move has this size, so under it each is spelt out.
  static constexpr double kUnknownSpeedLimit = -kMaxMove - 1;

  // `client` is as the lines before these leave it, and `max_speed` is the speed limit there.
  LineWriter(const Client& client, double max_speed) : client_(client), max_speed_(max_speed) {}

  // Adds a frame with no auto-actions that plays as `sendable(command)`.
  void add(const Command& command);
  // Adds one frame of a line whose auto-actions chose this command.
  void add(const Command& command, const Bulk& bulk);
  // A line that is not a frame.
  void add_text(std::string_view line);
  // Console commands for the next frame alone.
  void run_once(std::string_view commands);
  // For the frames that follow: a weapon changes what a key gives.
  void set_speed_limit(double limit) { max_speed_ = limit; }
  std::string finish();

 private:
  void append(const Bulk& bulk, const std::string& commands);
  void flush();

  Client client_;
  double max_speed_;
  std::string text_;
  std::optional<Bulk> open_;
  std::string open_commands_;
  std::string once_;
};

// The command itself, unless no keys can send it. A move needs a key of its axis, and so that key's button;
// left and right together cancel; and buttons without a key in a script are dropped.
Command sendable(Command command);

// A line for the frames that pass unplayed after a level change.
std::string lost_frames_text(int count, const Player& player);

// A script that plays these commands from the scenario's start.
std::string write_script(const Scenario& scenario, std::span<const Command> commands);

}  // namespace strafeopt::goldsrc::hltas
