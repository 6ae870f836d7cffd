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

// A further column of a moving world's trace: health, time, view_pitch, view_yaw, armor, or part of a brush's
// pose. An empty cell is NaN.
struct WorldColumn {
  std::string name;
  // The N of "*N"; 0 for the first five.
  int model = 0;
  int part = 0;
  // In a run that follows level changes, the brush's map.
  std::string map;

  // `first` is the world in which the run began.
  double value(const World& first, const Frame& frame) const;
  bool agrees(double recorded, const World& first, const Frame& frame) const;
};

// The map's name, with `_` for whatever a CSV file or a spreadsheet would not take as text.
std::string map_in_trace(const Level& level);

struct WorldRow {
  std::vector<double> cells;
  // Empty if the trace does not say.
  std::string map;
};

struct WorldTrace {
  std::vector<WorldColumn> columns;
  std::vector<WorldRow> rows;
};

// Those of the further columns that the trace has.
WorldTrace parse_world_trace(const Level& level, std::string_view text, const std::string& file);
// With the further columns if the world moves, for each brush that does.
std::string format_trace(const World& world, std::span<const Frame> frames);

// The input columns alone; the others need not be there.
std::vector<Command> parse_trace_commands(std::string_view text, const std::string& file);
std::vector<TraceRow> parse_trace(std::string_view text, const std::string& file);
std::string format_trace(std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
