#pragma once

#include <span>

#include "formats/value.hpp"
#include "topdown/scenario.hpp"

namespace strafeopt::topdown {

Scenario read_scenario(const Value& root);

// The `keys` column of a script or a trace.
std::vector<Keys> parse_script(std::string_view text, const std::string& file);
std::string format_script(std::span<const Keys> script);
// `states` begins with the start.
std::string format_trace(const Scenario& scenario, std::span<const Keys> script,
                         std::span<const Snapshot> states);

}  // namespace strafeopt::topdown
