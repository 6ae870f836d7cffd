#include "engine/goldsrc/inputs.hpp"

#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {

Playback play_inputs(const Scenario& scenario, std::string_view text, const std::string& file) {
  return {simulate(scenario.scene(), scenario.settings, scenario.start, parse_trace_commands(text, file)),
          {}};
}

}  // namespace strafeopt::goldsrc
