#include "engine/stance/audit.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/stance.hpp"
#include "stance/simulator.hpp"

namespace strafeopt::stance {

Audit audit_file(const std::filesystem::path& scenario_file, const std::vector<std::string>& overrides,
                 const std::filesystem::path& inputs) {
  const Value root = Value::load_scenario(scenario_file, overrides);
  if (const Value model = root["model"]; !model || lower_case(trim(model.text())) != "stance") {
    model.fail("only the stance model has a speed-cap audit", "give a scenario with model = \"stance\"");
  }
  const Scenario scenario = read_scenario(root);
  const std::string text = read_text(inputs);
  if (is_recording(text, inputs.string())) return audit(scenario, parse_recording(text, inputs.string()));
  const auto states = play(scenario, parse_script(text, inputs.string()));
  std::vector<Observation> observations(states.size());
  std::transform(states.begin(), states.end(), observations.begin(), observe);
  return audit(scenario, observations);
}

}  // namespace strafeopt::stance
