#include "formats/scenario.hpp"

namespace strafeopt::goldsrc {

std::optional<PlayerLimits> read_player_limits(const Value& table) {
  table.allow_keys({"human", "key_ms", "turn_degrees", "landing_margin", "timing_margin_ms"});
  PlayerLimits limits;
  limits.key_ms = table["key_ms"].integer_or(limits.key_ms, 0, 250);
  limits.turn_degrees_in_10_ms = table["turn_degrees"].number_or(limits.turn_degrees_in_10_ms, 0.5, 180);
  limits.landing_margin = table["landing_margin"].number_or(limits.landing_margin, 0, 16);
  limits.timing_margin_ms = table["timing_margin_ms"].integer_or(limits.timing_margin_ms, 0, 100);
  return table["human"].boolean_or(static_cast<bool>(table)) ? std::optional(limits) : std::nullopt;
}

}  // namespace strafeopt::goldsrc
