#include "engine/problem.hpp"

#include "engine/goldsrc/problem.hpp"
#include "formats/value.hpp"

namespace strafeopt {

std::unique_ptr<Problem> load_problem(const std::filesystem::path& scenario,
                                      const std::vector<std::string>& overrides) {
  const Value root = Value::load_scenario(scenario, overrides);
  if (root["model"]) root["model"].choice({"goldsrc"});
  return goldsrc::make_problem(root, scenario);
}

}  // namespace strafeopt
