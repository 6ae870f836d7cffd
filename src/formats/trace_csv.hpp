#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {

// The state columns of a trace, in order.
inline constexpr std::array<std::string_view, 9> kTraceFields{"x",  "y",         "z",      "vx",         "vy",
                                                              "vz", "on_ground", "ducked", "water_level"};

using TraceState = std::array<float, kTraceFields.size()>;

TraceState trace_state(const Player& player);

struct TraceRow {
  Command command;
  TraceState state{};
};

// A further column of a moving world's trace: health, time, view_pitch, view_yaw, or part of a brush's pose.
struct WorldColumn {
  std::string name;
  // 0 for the first four.
  int slot = 0;
  int part = 0;

  double value(const Level& level, const Frame& frame) const;
  bool agrees(double recorded, double simulated) const;
};

struct WorldTrace {
  std::vector<WorldColumn> columns;
  std::vector<std::vector<double>> rows;
};

// Those of the level's further columns that the trace has.
WorldTrace parse_world_trace(const Level& level, std::string_view text, const std::string& file);
// With the further columns if the world moves, for each brush that does.
std::string format_trace(const World& world, std::span<const Frame> frames);

// The input columns alone; the others need not be there.
std::vector<Command> parse_trace_commands(std::string_view text, const std::string& file);
std::vector<TraceRow> parse_trace(std::string_view text, const std::string& file);
std::string format_trace(std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
