#include <catch2/catch.hpp>

#include "formats/scenario.hpp"
#include "goldsrc/guide/heights.hpp"
#include "support/files.hpp"

namespace strafeopt::goldsrc {
namespace {

TEST_CASE("over a deep pit, a wary field keeps a short jump beside a long one") {
  const Scenario scenario = load_scenario(test::project_path("scenarios/routes/flat.toml"));
  const Heights heights(scenario, Daring::wary);
  const Span pit{.low = -2000, .high = 500};
  const Way long_jump{.flight = 400, .landing = 18};
  const Way short_jump{.flight = 16, .landing = 18};
  const auto bar = heights.bar_after(long_jump, pit);
  CHECK(bar > heights.requirement(short_jump));
  CHECK(bar < heights.requirement(long_jump));
  CHECK_FALSE(heights.bar_after({.is_sure = true}, pit));
}

}  // namespace
}  // namespace strafeopt::goldsrc
