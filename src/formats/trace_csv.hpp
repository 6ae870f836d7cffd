#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "goldsrc/simulator.hpp"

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

// The input columns alone; the others need not be there.
std::vector<Command> parse_trace_commands(std::string_view text, const std::string& file);
std::vector<TraceRow> parse_trace(std::string_view text, const std::string& file);
std::string format_trace(std::span<const Frame> frames);

}  // namespace strafeopt::goldsrc
