#include "formats/scenario.hpp"

#include "core/text.hpp"
#include "target.hpp"

void strafeopt::goldsrc::fuzz_one(const std::string& bytes) {
  const Value root = Value::parse_scenario(decode_text(bytes), SCENARIO_FOLDER "/routes/fuzz.toml");
  // A made-up path must not lead to a device or to anyone's files.
  for (const Value& file : {root["world"]["map"], root["start"]["log"]}) {
    if (file && !file.path().string().starts_with(SCENARIO_FOLDER "/")) return;
  }
  const Scenario scenario = read_scenario(root);
  walk_a_little(scenario.scene(), scenario.settings, scenario.start);
}
