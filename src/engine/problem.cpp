#include "engine/problem.hpp"

#include <array>

#include "core/files.hpp"
#include "engine/goldsrc/problem.hpp"
#include "engine/stance/problem.hpp"
#include "engine/topdown/problem.hpp"
#include "formats/scenario_template.hpp"
#include "formats/value.hpp"

namespace strafeopt {

#ifdef STRAFEOPT_NO_TOPDOWN
std::unique_ptr<Problem> topdown::make_problem(const Value& root, const std::filesystem::path& /*file*/) {
  root["model"].fail("this build leaves out the top-down model, which needs Box2D",
                     "use a build made with STRAFEOPT_TOPDOWN=ON, as on Linux");
}
#endif

std::unique_ptr<Problem> load_problem(const std::filesystem::path& scenario,
                                      const std::vector<std::string>& overrides) {
  const Value root = has_extension(scenario, ".bsp") ? goldsrc::map_scenario(scenario, overrides)
                                                     : Value::load_scenario(scenario, overrides);
  constexpr std::array kMakers{goldsrc::make_problem, stance::make_problem, topdown::make_problem};
  const std::size_t model = root["model"] ? root["model"].choice({"goldsrc", "stance", "topdown"}) : 0;
  return kMakers[model](root, scenario);
}

}  // namespace strafeopt
