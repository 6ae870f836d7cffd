#pragma once

#include "formats/value.hpp"
#include "stance/audit.hpp"

namespace strafeopt::stance {

Scenario read_scenario(const Value& root);

// The input columns of a script or a trace.
std::vector<Input> parse_script(std::string_view text, const std::string& file);
std::string format_script(std::span<const Input> script);
// `states` begins with the start.
std::string format_trace(std::span<const Input> script, std::span<const Player> states);

// Whether a CSV holds positions, rather than inputs alone.
bool is_recording(std::string_view text, const std::string& file);
std::vector<Observation> parse_recording(std::string_view text, const std::string& file);

}  // namespace strafeopt::stance
