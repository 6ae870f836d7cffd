#include "core/text.hpp"
#include "formats/trace_csv.hpp"
#include "target.hpp"

void strafeopt::goldsrc::fuzz_one(const std::string& bytes) {
  static const Scenario scenario = on_a_floor();
  const std::string text = decode_text(bytes);
  const auto commands = parse_trace_commands(text, "fuzz.csv");
  if (commands.empty()) return;
  const auto written =
      format_trace(simulate(*scenario.world, scenario.settings, scenario.start_state(), commands));
  try {
    parse_trace(written, "written.csv");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
  parse_trace(text, "fuzz.csv");
}
